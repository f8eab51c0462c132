//! The positions that a query about a whole space covers.

use std::sync::Arc;

use super::Slice;
use super::builder::BuildMode;
use super::planner::{Planner, TableRequest};
use crate::error::{Error, Result, position_error};
use crate::index::Parts;
use crate::model::{Metric, Purpose, Puzzle, Rules, Scope, TableParts};

/// The positions that a query about a whole space covers.
#[derive(Clone, Debug)]
pub enum Selection<P> {
    /// The space that some options select.
    Scope(Scope),
    /// All the positions with this one's board, pieces and goal. If no machine could hold their
    /// table, it covers the positions that this one can reach, and the result says so.
    Like(P),
    /// The positions that this one can reach.
    Reachable(P),
}

impl<P> Default for Selection<P> {
    /// The puzzle's standard space.
    fn default() -> Self {
        Self::Scope(Scope::default())
    }
}

impl<P> Selection<P> {
    /// Selects by `position` if there is one, and otherwise by `scope`. Giving both is an error.
    pub fn new(position: Option<P>, scope: Scope) -> Result<Self> {
        let Some(position) = position else { return Ok(Self::Scope(scope)) };
        scope.reject_other_options("a position, which has its own board and pieces", &[])?;
        Ok(Self::Like(position))
    }

    /// Narrows it to the positions that its position can reach. Fails if it has no position.
    pub fn into_reachable(self) -> Result<Self> {
        match self {
            Self::Like(position) | Self::Reachable(position) => Ok(Self::Reachable(position)),
            Self::Scope(_) => Err(Error::option("reachable", "needs a position to start from")),
        }
    }

    /// The position that selects the space, if there is one.
    pub fn position(&self) -> Option<&P> {
        match self {
            Self::Like(position) | Self::Reachable(position) => Some(position),
            Self::Scope(_) => None,
        }
    }

    /// Converts its position to another type.
    pub(crate) fn try_map<Q>(&self, convert: impl FnOnce(&P) -> Result<Q>) -> Result<Selection<Q>> {
        match self {
            Self::Scope(scope) => Ok(Selection::Scope(scope.clone())),
            Self::Like(position) => convert(position).map(Selection::Like),
            Self::Reachable(position) => convert(position).map(Selection::Reachable),
        }
    }
}

impl<P: Puzzle> Selection<P> {
    /// Lists the tables that this selection covers, without opening them.
    pub(super) fn list_tables(
        &self,
        metric: Metric,
        purpose: Purpose,
    ) -> Result<Vec<TableParts<P::Rules>>> {
        let get_table = |position: &P| position.rules(metric).map(TableParts::whole);
        let scope = match self {
            Self::Scope(scope) => scope,
            Self::Like(position) | Self::Reachable(position) => {
                return Ok(vec![get_table(position)?]);
            }
        };
        scope.reject_other_options(P::NAME, P::OPTIONS)?;
        let tables = P::tables(scope, metric, purpose)?;
        if tables.is_empty() {
            return P::built_in().map(|named| get_table(&P::read(named.text)?)).collect();
        }
        Ok(tables)
    }

    /// The request for one of its tables.
    pub(super) fn create_request(&self, rules: P::Rules, mode: BuildMode) -> TableRequest<'_, P> {
        let is_reachable_only = matches!(self, Self::Reachable(_));
        let request = TableRequest::new_implicit(Arc::new(rules), self.position());
        TableRequest { is_reachable_only, mode, ..request }
    }

    /// Opens the slices that it covers. For [`Selection::Reachable`] that is one slice, which holds
    /// at least the reachable positions.
    pub(super) fn open_slices(
        &self,
        planner: &Planner<P>,
        purpose: Purpose,
    ) -> Result<Vec<SliceParts<P::Rules>>> {
        let mut slices = Vec::new();
        for TableParts { rules, parts, description } in
            self.list_tables(planner.tablebase.metric(), purpose)?
        {
            let table = planner.provide_table(&self.create_request(rules, BuildMode::Implicit))?;
            if let Some(position) = self.position() {
                let (slice, _) = table.locate_state(position.state())?.ok_or_else(|| {
                    position_error!(
                        "no start leads to this position, so no table holds it: {position}"
                    )
                })?;
                let about = match table.file.is_partial() {
                    true => "that the given one can reach",
                    false => "like the one given",
                };
                let (slice, parts) = (slice.clone(), position.selected_parts(purpose));
                return Ok(vec![SliceParts { slice, parts, description: about.into() }]);
            }
            for slice in table.open_slices()? {
                let (slice, parts) = (slice.clone(), parts.clone());
                slices.push(SliceParts { slice, parts, description: description.clone() });
            }
        }
        Ok(slices)
    }
}

/// An open slice, and the parts of it that a selection covers.
pub(crate) struct SliceParts<R: Rules> {
    pub slice: Arc<Slice<R>>,
    pub parts: Parts,
    /// Describes the selection, such as "with 2 empty cells".
    pub description: String,
}
