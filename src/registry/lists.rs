//! Lists of positions of any built-in puzzle.

use super::{AnyPosition, AnyTablebase};
use crate::error::Result;
use crate::model::Puzzle;
use crate::parse::lists::{self, ListSyntax, PositionList};
use crate::solver::Tablebase;

impl AnyTablebase {
    /// Parses one position in any form, or a list: a position on each line, JSON Lines, or CSV with
    /// a `position` column. It fails at the first bad row, or a row in another metric.
    ///
    /// ```
    /// use puzzlebase::{AnyTablebase, PositionList};
    ///
    /// let tables = AnyTablebase::open("bloxorz", "tables")?;
    /// let list = tables.parse_list("note,position\nshort,SooT\nlong,SoooooT\n")?;
    /// assert_eq!(list, PositionList::Rows(vec![tables.parse("SooT")?, tables.parse("SoooooT")?]));
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    pub fn parse_list(&self, text: &str) -> Result<PositionList<AnyPosition>> {
        lists::parse_list(text, self.list_syntax(), self.metric(), &|text| self.parse(text))
    }

    /// The puzzle's notation, as the list parser needs it.
    pub(crate) fn list_syntax(&self) -> ListSyntax {
        fn get_syntax<P: Puzzle>(_: &Tablebase<P>) -> ListSyntax {
            ListSyntax::new::<P>()
        }
        dispatch!(Self, self, tables => get_syntax(tables))
    }
}
