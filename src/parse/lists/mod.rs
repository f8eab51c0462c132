//! Parses lists of positions: one on each line, JSON Lines, or CSV with a `position` column.
//!
//! A [`ListReader`] streams a list as [`Batch`]es of whole records, which can be split among
//! threads. Every record that is not blank is reported, as a value or as an error.

// Only the command streams lists. Other front ends call `parse_list`.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod batch;
mod csv;
mod json;
mod line_buffer;
mod reader;
mod record;

#[cfg(feature = "cli")]
pub(crate) use batch::Batch;
pub(crate) use reader::ListReader;
pub(crate) use record::Record;
#[cfg(feature = "cli")]
pub(crate) use record::Row;

use crate::error::{Result, position_error, require};
use crate::model::text::find_similar_name;
use crate::model::{MAX_POSITION_BYTES, Metric, Puzzle};

/// The parts of a puzzle's notation that the list parser needs, with the puzzle's type erased.
#[derive(Clone, Copy)]
pub(crate) struct ListSyntax {
    /// Parses a position, and returns its one-line form.
    canonicalize: fn(&str) -> Result<String>,
    /// Whether a text is a built-in name, perhaps misspelled.
    resembles_name: fn(&str) -> bool,
    /// See [`Notation::find_line_ambiguity`](crate::model::Notation::find_line_ambiguity).
    find_line_ambiguity: fn(&str) -> Option<&'static str>,
}

impl ListSyntax {
    pub fn new<P: Puzzle>() -> Self {
        Self {
            canonicalize: |text| P::parse(text).map(|position| position.to_string()),
            resembles_name: |text| find_similar_name(P::BUILT_IN, text).is_some(),
            find_line_ambiguity: P::find_line_ambiguity,
        }
    }

    /// Whether `line` is a position that a list can have on a line.
    fn is_position(self, line: &str) -> bool {
        (self.find_line_ambiguity)(line).is_none() && (self.canonicalize)(line).is_ok()
    }

    /// Whether `text` is one position that needs several of its lines.
    fn is_multiline_position(self, text: &str) -> bool {
        let Ok(whole) = (self.canonicalize)(text) else { return false };
        !text.lines().any(|line| (self.canonicalize)(line).is_ok_and(|alone| alone == whole))
    }

    /// Whether `line` may have been meant as a row of a list, and so cannot be dropped as a title:
    /// it is one word, or it resembles a built-in name.
    fn is_possible_row(self, line: &str) -> bool {
        let line = line.trim();
        let is_word = line.starts_with(char::is_alphanumeric) && !line.contains(' ');
        is_word || (self.resembles_name)(line)
    }
}

/// The positions in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PositionList<P> {
    /// The text is one position, in any of its forms.
    Single(P),
    /// The text is a list, with these rows. A JSON Lines or CSV list may have only one.
    Rows(Vec<P>),
}

/// Parses a whole list with `parse`, and fails at the first bad row. A row that names a metric
/// must name `metric`.
pub(crate) fn parse_list<P>(
    text: &str,
    syntax: ListSyntax,
    metric: Metric,
    parse: &dyn Fn(&str) -> Result<P>,
) -> Result<PositionList<P>> {
    let parse_record = |record: &Record| {
        let row = record.to_row()?;
        let row_metric = row.metric.as_deref().unwrap_or(metric.name()).trim();
        require!(
            row_metric.eq_ignore_ascii_case(metric.name()),
            "the row's metric is `{row_metric:.20}`, and the requested metric is {metric}"
        );
        parse(&row.position)
    };
    let text = text.trim_start_matches('\u{FEFF}');
    let mut reader = ListReader::new(text.as_bytes(), syntax, MAX_POSITION_BYTES);
    let (mut positions, mut first_error) = (Vec::new(), None);
    let (mut bad_row_count, mut has_bad_name, mut is_structured) = (0, false, false);
    while let Some(batch) = reader.read_batch().map_err(|cause| position_error!("{cause}"))? {
        batch.for_each_record(&mut |line_number, record| {
            is_structured |= matches!(record, Record::Json(_) | Record::Csv(_));
            match parse_record(record) {
                Ok(position) => positions.push(position),
                Err(error) => {
                    bad_row_count += 1;
                    has_bad_name |=
                        record.as_line().is_some_and(|line| syntax.is_possible_row(line));
                    first_error
                        .get_or_insert_with(|| position_error!("line {line_number}: {error}"));
                }
            }
            Ok(())
        })?;
    }
    let is_list = is_structured || reader.is_csv();
    let Some(row_error) = first_error else {
        require!(!positions.is_empty(), "there is no position: the list is empty");
        return Ok(match positions.len() {
            1 if !is_list => PositionList::Single(positions.remove(0)),
            _ => PositionList::Rows(positions),
        });
    };
    let starts_with_name = text.trim_start().lines().next().is_some_and(syntax.resembles_name);
    match positions.len() {
        _ if is_list => Err(row_error),
        // No line is a position, so the error of the whole text is the relevant one.
        0 if bad_row_count == 1 || !starts_with_name => parse(text).map(PositionList::Single),
        // The bad lines may be a title or a code fence around one position.
        1 if !has_bad_name => parse(text).map(PositionList::Single).map_err(|_| row_error),
        _ => Err(row_error),
    }
}
