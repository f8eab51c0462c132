//! Exports the rows of a catalog.

use std::ops::Range;

use super::InstanceList;
use crate::catalog::Catalog;
use crate::dataset::Export;
use crate::error::Result;
use crate::model::Puzzle;
use crate::solver::{Selection, Tablebase};

/// Opens the catalog that `request` selects, if any. `start` is part of a catalog's space.
pub fn open_catalog<P: Puzzle>(
    tablebase: &Tablebase<P>,
    request: &Export<P>,
) -> Result<Option<Catalog<P>>> {
    let Selection::Scope(scope) = &request.selection else { return Ok(None) };
    let scope = match request.start {
        Some((row, column)) => scope.clone().with("start", format!("{row},{column}")),
        None => scope.clone(),
    };
    tablebase.open_catalog(&Selection::Scope(scope))
}

impl<P: Puzzle> InstanceList<P> for Catalog<P> {
    fn origin(&self) -> String {
        self.describe()
    }

    fn provenance(&self) -> String {
        let (name, checksum) = self.identify_file();
        format!("{name}, checksum {checksum:016x}")
    }

    fn row_ranges(&self) -> Result<Vec<(u32, Range<u64>)>> {
        Ok(self.list_row_ranges().collect())
    }

    fn get(&self, index: u64) -> Result<(P, u64)> {
        self.get_instance(index)
    }
}
