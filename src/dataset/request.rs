//! The parameters of an export, and their validation.

use std::ops::RangeInclusive;

use super::{Field, Split, SplitBy};
use crate::error::{Error, Result, require_option};
use crate::solver::Selection;

/// A set of instances to sample. The default is 100 of them, evenly from easiest to hardest.
///
/// An instance is a position that can be given to a player. Its mirror images and rotations are
/// the same instance.
///
/// ```
/// use puzzlebase::{Amount, Cube, Export, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let mut request = Export { amount: Amount::Spread(50), seed: 7, ..Export::default() };
/// request.set("split", "train=0.8,test=0.2")?;
/// request.set("side", "test")?;
/// let held_out = Tablebase::<Cube>::open(directory).export(&request)?.to_vec()?;
/// assert_eq!(held_out.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export<P> {
    /// The space to sample from.
    pub selection: Selection<P>,
    /// Positions to export in place of a sample: all of them, unchanged and in order. With
    /// [`Amount::Reachable`], every position that they can reach.
    pub positions: Option<Vec<P>>,
    /// The number of rows, and their distribution over the distances.
    pub amount: Amount,
    /// Only instances at these distances.
    pub distance: Option<RangeInclusive<u32>>,
    /// The same seed gives the same set, on any machine and thread count.
    pub seed: u64,
    /// Only the hardest instance of each family, among those that pass the other filters.
    pub distinct: bool,
    /// Only instances in which removing any piece but a goal piece changes the distance.
    pub minimal: bool,
    /// Only instances with exactly one optimal solution.
    pub unique: bool,
    /// Unsolvable positions instead.
    pub unsolvable: bool,
    /// Levels for a game: minimal, from alternating families, and none on another's solution.
    pub pack: bool,
    /// Only instances whose main piece starts at this row and column. With [`Amount::Reachable`],
    /// the cell to start from.
    pub start: Option<(usize, usize)>,
    /// The names and shares of the splits.
    pub split: Option<Split>,
    /// The unit that is assigned to a split.
    pub split_by: SplitBy,
    /// Only the rows of the split with this name.
    pub side: Option<String>,
    /// The columns.
    pub fields: Vec<Field>,
}

/// A request without its positions, for code that is not generic over the puzzle.
pub(super) type Options = Export<()>;

impl<P> Default for Export<P> {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            positions: None,
            amount: Amount::Default,
            distance: None,
            seed: 0,
            distinct: false,
            minimal: false,
            unique: false,
            unsolvable: false,
            pack: false,
            start: None,
            split: None,
            split_by: SplitBy::Family,
            side: None,
            fields: Field::ALL[..5].to_vec(),
        }
    }
}

/// How many instances to sample. If there are fewer, the set has all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Amount {
    /// Not specified: `Spread(100)`, or the whole of a list of positions.
    #[default]
    Default,
    /// This many, as evenly as possible over the distances.
    Spread(u64),
    /// This many, uniformly from all instances, so that most are easy.
    Uniform(u64),
    /// This many at each distance.
    PerDistance(u64),
    /// This many with the greatest distances, farthest first.
    Hardest(u64),
    /// Every instance.
    All,
    /// Every position that the selection's position can reach, instance or not.
    Reachable,
}

impl Amount {
    /// The row count if no option specifies one.
    pub(super) const DEFAULT_COUNT: u64 = 100;

    /// The name of the option that selects this variant, or `None` for the default.
    pub(super) fn option_name(self) -> Option<&'static str> {
        match self {
            Self::Default => None,
            Self::Spread(_) => Some("count"),
            Self::Uniform(_) => Some("uniform"),
            Self::PerDistance(_) => Some("per_distance"),
            Self::Hardest(_) => Some("hardest"),
            Self::All => Some("all"),
            Self::Reachable => Some("reachable"),
        }
    }
}

impl<P> Export<P> {
    /// Copies the options into a request for other positions.
    pub(super) fn with_positions<Q>(
        &self,
        selection: Selection<Q>,
        positions: Option<Vec<Q>>,
    ) -> Export<Q> {
        Export {
            selection,
            positions,
            amount: self.amount,
            distance: self.distance.clone(),
            seed: self.seed,
            distinct: self.distinct,
            minimal: self.minimal,
            unique: self.unique,
            unsolvable: self.unsolvable,
            pack: self.pack,
            start: self.start,
            split: self.split.clone(),
            split_by: self.split_by,
            side: self.side.clone(),
            fields: self.fields.clone(),
        }
    }

    /// Replaces [`Amount::Reachable`] with [`Amount::All`] of a [`Selection::Reachable`], which is
    /// what `reachable` means in statistics. Any other request is unchanged.
    pub(crate) fn resolve_reachable(self) -> Result<Self> {
        if self.amount != Amount::Reachable {
            return Ok(self);
        }
        Ok(Self { selection: self.selection.into_reachable()?, amount: Amount::All, ..self })
    }

    /// Converts the request's positions to another type.
    pub(crate) fn try_map<Q>(&self, convert: impl Fn(&P) -> Result<Q>) -> Result<Export<Q>> {
        let positions = self.positions.as_ref().map(|all| all.iter().map(&convert).collect());
        Ok(self.with_positions(self.selection.try_map(&convert)?, positions.transpose()?))
    }

    /// Whether all the splits are requested, so that the rows go to several files.
    pub(super) fn has_several_files(&self) -> bool {
        self.split.is_some() && self.side.is_none()
    }
}

impl Options {
    /// Fails if the options contradict each other.
    pub(super) fn validate(&self) -> Result<()> {
        const FILTERS: &[&str] =
            &["distance", "distinct", "minimal", "unique", "unsolvable", "pack"];
        require_option!("fields", !self.fields.is_empty(), "needs at least one field");
        for (index, field) in self.fields.iter().enumerate() {
            require_option!("fields", !self.fields[..index].contains(field), "has `{field}` twice");
        }
        self.find_requested_split()?;
        if self.split.is_none() {
            require_option!("split_by", self.split_by == SplitBy::Family, "needs a split");
        }
        if self.unsolvable {
            let names = ["distance", "hardest", "unique", "pack"];
            self.reject_options(
                &names,
                "unsolvable positions, which have no distance or solution",
            )?;
        }
        if self.pack {
            self.reject_options(&["uniform"], "a pack, whose difficulty rises evenly")?;
        }
        if self.amount == Amount::Reachable {
            let subject = "reachable positions, which are all exported";
            self.reject_options(FILTERS, subject)?;
            if self.split_by == SplitBy::Family {
                self.reject_options(
                    &["split"],
                    "reachable positions, unless they are split by instance",
                )?;
            }
        }
        if self.positions.is_some() {
            let subject = "a list of positions, which is exported whole";
            self.reject_options(FILTERS, subject)?;
            self.reject_options(
                &["start", "split", "uniform", "count", "per_distance", "hardest"],
                subject,
            )?;
            if let Selection::Scope(scope) = &self.selection {
                scope.reject_other_options(subject, &[])?;
            }
        }
        Ok(())
    }

    /// Returns the index of the split that `side` names, if it is set.
    pub(super) fn find_requested_split(&self) -> Result<Option<usize>> {
        match (&self.split, &self.side) {
            (_, None) => Ok(None),
            (Some(split), Some(name)) => split.find_index(name).map(Some),
            (None, Some(_)) => Err(Error::option("side", "needs a split")),
        }
    }

    /// Fails if any option in `names` is set. `subject` is what it does not apply to.
    pub(super) fn reject_options(&self, names: &[&str], subject: &str) -> Result<()> {
        let settings = self.list_settings();
        match names.iter().find(|&&name| settings.iter().any(|setting| setting.name == name)) {
            Some(name) => Err(Error::option(name, format!("does not apply to {subject}"))),
            None => Ok(()),
        }
    }

    /// Whether positions at `distance` pass the filters. `None` is unsolvable.
    pub(super) fn accepts_distance(&self, distance: Option<u32>) -> bool {
        let Some(distance) = distance else { return self.unsolvable };
        let is_in_range = self.distance.as_ref().is_none_or(|range| range.contains(&distance));
        !self.unsolvable && distance > 0 && is_in_range
    }
}
