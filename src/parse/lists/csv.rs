//! Parses CSV lists with the `csv` crate, after repairing quotes that would swallow rows.
//!
//! A CSV parser reads from a quote at the start of a cell to the next quote, however many rows
//! that crosses. So a line break counts as part of a cell only if the cell is closed properly.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::batch::{RecordVisitor, count_lines, is_code_fence};
use super::{ListSyntax, Record};
use crate::util::humanize::format_quantity;

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The delimiter of a list with one column, where a comma can only be part of a position.
const UNIT_SEPARATOR: u8 = 0x1F;

/// A header row that has a `position` column.
pub struct CsvHeader {
    delimiter: u8,
    names: Vec<String>,
    position_column: usize,
}

/// A row with a cell for each named column.
pub struct CsvRow<'a> {
    header: &'a CsvHeader,
    cells: &'a StringRecord,
}

impl<'a> CsvRow<'a> {
    /// Each column's name with this row's cell.
    pub fn cells(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let names = self.header.names.iter().map(String::as_str);
        names.zip(self.cells).filter(|(name, _)| !name.is_empty())
    }

    /// The cell in the column called `name`, in any letter case.
    pub fn get_cell(&self, name: &str) -> Option<&'a str> {
        self.cells().find(|(column, _)| column.eq_ignore_ascii_case(name)).map(|(_, cell)| cell)
    }
}

impl CsvHeader {
    /// Parses `line` with the first delimiter that gives a `position` column.
    pub fn parse(line: &str) -> Option<Self> {
        if !line.to_ascii_lowercase().contains("position") {
            return None;
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut line = format!("{}\n", line.trim_end_matches('\n')).into_bytes();
            find_record_end(&mut line, delimiter, true);
            let cells = create_reader(&line, delimiter).into_records().next()?.ok()?;
            let names = Vec::from_iter(cells.iter().map(|name| name.trim().to_owned()));
            let position_column =
                names.iter().position(|name| name.eq_ignore_ascii_case("position"))?;
            let delimiter = if names.len() == 1 { UNIT_SEPARATOR } else { delimiter };
            Some(Self { delimiter, names, position_column })
        })
    }

    /// Repairs the stray quotes in `lines`, stores the end of each complete record in `ends`, and
    /// returns the last. `is_final` means that no further line can close a quoted cell.
    pub fn find_record_ends(
        &self,
        lines: &mut [u8],
        is_final: bool,
        ends: &mut Vec<usize>,
    ) -> usize {
        ends.clear();
        let mut end = 0;
        // Only the first record has had all of `lines` in which to close its cell.
        while let Some(length) =
            find_record_end(&mut lines[end..], self.delimiter, is_final && end == 0)
        {
            end += length;
            ends.push(end);
        }
        end
    }

    /// Calls `visit` for each record of `text` that is not blank, with its line index from 0.
    pub fn for_each_record(
        &self,
        text: &str,
        syntax: ListSyntax,
        max_record_bytes: usize,
        visit: RecordVisitor,
    ) -> crate::error::Result<()> {
        let mut reader = create_reader(text.as_bytes(), self.delimiter);
        let (mut cells, mut start, mut line_index) = (StringRecord::new(), 0, 0);
        while reader.read_record(&mut cells).map_err(std::io::Error::from)? {
            let end = reader.position().byte() as usize;
            // The reader skips empty lines before a record.
            let source = text[start..end].trim_start_matches('\n');
            line_index += end - start - source.len();
            if cells.iter().any(|cell| !cell.trim().is_empty()) && !is_code_fence(source) {
                let record = match self.find_row_error(&cells, source, syntax, max_record_bytes) {
                    Some(message) => Record::Invalid(message),
                    None => Record::Csv(CsvRow { header: self, cells: &cells }),
                };
                visit(line_index, &record)?;
            }
            (start, line_index) = (end, line_index + count_lines(source.as_bytes()));
        }
        Ok(())
    }

    /// Says why the record that was parsed from `source` into `cells` cannot be used, if so.
    fn find_row_error(
        &self,
        cells: &StringRecord,
        source: &str,
        syntax: ListSyntax,
        max_record_bytes: usize,
    ) -> Option<String> {
        if source.trim_end_matches('\n').len() > max_record_bytes {
            return Some(format!("the row is too long: the limit is {max_record_bytes} bytes"));
        }
        // Spreadsheets add and drop empty cells after the last column.
        let column_count = self.names.iter().rposition(|name| !name.is_empty())? + 1;
        let mut extra_cells = cells.iter().skip(self.names.len());
        if cells.len() < column_count || extra_cells.any(|cell| !cell.trim().is_empty()) {
            let cell_count = format_quantity(cells.len() as u64, "cells");
            return Some(format!("the row has {cell_count}, and the header has {column_count}"));
        }
        let is_row = |line: &str| {
            let cells = || line.split(char::from(self.delimiter));
            let position = cells().nth(self.position_column).unwrap_or_default();
            cells().count() >= column_count && syntax.is_position(position.trim_matches('"'))
        };
        let (first_line, other_lines) = source.trim_end_matches('\n').split_once('\n')?;
        (is_row(first_line) && other_lines.lines().any(is_row)).then(|| {
            "a quoted cell continues over lines that are rows themselves: remove its stray `\"`"
                .into()
        })
    }
}

fn create_reader(bytes: &[u8], delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes)
}

/// Returns the length of the first record of `lines`, or `None` if it is not complete.
///
/// A quote that opens a cell is replaced with a space if the cell would cross a line break and
/// then end badly: with more text after its closing quote or, if `is_final`, with no such quote.
fn find_record_end(lines: &mut [u8], delimiter: u8, is_final: bool) -> Option<usize> {
    let skip_spaces = |lines: &[u8], start: usize| {
        start + lines[start..].iter().take_while(|&&byte| byte == b' ').count()
    };
    let mut cell_start = 0;
    loop {
        let mut unquoted_start = skip_spaces(lines, cell_start);
        if *lines.get(unquoted_start)? == b'"' {
            // The `csv` crate takes a quote as an opening one only if it is the cell's first byte.
            lines.swap(cell_start, unquoted_start);
            let quoted_end = find_closing_quote(lines, unquoted_start + 1).map(|quote| quote + 1);
            let is_valid = |&end: &usize| {
                [delimiter, b'\n'].contains(&lines[skip_spaces(lines, end)])
                    || memchr::memchr(b'\n', &lines[cell_start..end]).is_none()
            };
            match quoted_end.filter(is_valid) {
                Some(end) => unquoted_start = end,
                None if quoted_end.is_none() && !is_final => return None,
                None => lines[cell_start] = b' ',
            }
        }
        let cell_end =
            unquoted_start + memchr::memchr2(delimiter, b'\n', &lines[unquoted_start..])?;
        if lines[cell_end] == b'\n' {
            return Some(cell_end + 1);
        }
        cell_start = cell_end + 1;
    }
}

/// The index of the first quote from `start` on that is not doubled.
fn find_closing_quote(lines: &[u8], mut start: usize) -> Option<usize> {
    loop {
        let quote = start + memchr::memchr(b'"', &lines[start..])?;
        if lines.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        start = quote + 2;
    }
}
