//! The formats with a line for each row: JSON Lines and CSV.

use std::io::{self, Write};

use num_bigint::BigUint;

use crate::dataset::Field;
use crate::dataset::row::{Record, Value};
use crate::model::{Metric, Move, Mover};

/// The initial buffer size for each row.
const TYPICAL_ROW_BYTES: usize = 128;

/// Encodes records as lines of text.
pub struct TextEncoder<'a> {
    pub fields: &'a [Field],
    pub metric: Metric,
    /// pandas, polars and Arrow infer a column's type from its first rows. So if any solution count
    /// [exceeds an `i64`](exceeds_i64), all are written as reals with every digit: 296 is `2.96e2`.
    pub writes_counts_as_reals: bool,
}

impl TextEncoder<'_> {
    pub fn encode_json_lines(&self, records: &[Record]) -> io::Result<Vec<u8>> {
        let mut out = Vec::with_capacity(TYPICAL_ROW_BYTES * records.len());
        for record in records {
            for (index, &field) in self.fields.iter().enumerate() {
                out.extend(if index == 0 { b"{\"" } else { b",\"" });
                out.extend(field.name().as_bytes());
                out.extend(b"\":");
                match record.get_value(field, self.metric) {
                    Value::Null => out.extend(b"null"),
                    Value::Id(id) => {
                        out.push(b'"');
                        out.extend(id.to_ascii());
                        out.push(b'"');
                    }
                    Value::Text(text) => serde_json::to_writer(&mut out, text)?,
                    Value::Distance(distance) => serde_json::to_writer(&mut out, &distance)?,
                    Value::Size(size) => serde_json::to_writer(&mut out, &size)?,
                    Value::SolutionCount(count) => self.push_solution_count(&mut out, count)?,
                    Value::Moves(moves) => push_json_moves(&mut out, moves)?,
                    Value::Positions(positions) => serde_json::to_writer(&mut out, positions)?,
                }
            }
            out.extend(b"}\n");
        }
        Ok(out)
    }

    pub fn format_csv_header(&self) -> String {
        Vec::from_iter(self.fields.iter().map(|field| field.name())).join(",") + "\n"
    }

    pub fn encode_csv(&self, records: &[Record]) -> io::Result<Vec<u8>> {
        let mut out =
            csv::Writer::from_writer(Vec::with_capacity(TYPICAL_ROW_BYTES * records.len()));
        let mut cell = Vec::new();
        for record in records {
            for &field in self.fields {
                cell.clear();
                let value = record.get_value(field, self.metric);
                match value {
                    Value::Null => {}
                    Value::Id(id) => cell.extend(id.to_ascii()),
                    Value::Text(text) => cell.extend(text.as_bytes()),
                    Value::Distance(distance) => write!(cell, "{distance}")?,
                    Value::Size(size) => write!(cell, "{size}")?,
                    Value::SolutionCount(count) => self.push_solution_count(&mut cell, count)?,
                    Value::Moves(moves) => {
                        for &played in moves {
                            push_move_token(&mut cell, played);
                            cell.push(b' ');
                        }
                        cell.pop();
                    }
                    // A position may contain spaces, commas and semicolons, so the list is JSON.
                    Value::Positions(positions) => serde_json::to_writer(&mut cell, positions)?,
                }
                if matches!(value, Value::Text(_) | Value::Moves(_))
                    && needs_spreadsheet_escape(&cell)
                {
                    cell.insert(0, b'\'');
                }
                out.write_field(&cell)?;
            }
            out.write_record(None::<&[u8]>)?;
        }
        out.into_inner().map_err(|error| error.into_error())
    }

    fn push_solution_count(&self, out: &mut Vec<u8>, count: &BigUint) -> io::Result<()> {
        let digits = count.to_string();
        match digits.split_at(1) {
            _ if !self.writes_counts_as_reals => write!(out, "{digits}"),
            (only, "") => write!(out, "{only}.0"),
            (first, rest) => write!(out, "{first}.{rest}e{}", rest.len()),
        }
    }
}

/// Whether `count` is too large for the integer columns of pandas, polars and Arrow.
pub fn exceeds_i64(count: &BigUint) -> bool {
    count.bits() > 63
}

/// Appends a move's token as UTF-8.
pub fn push_move_token(out: &mut Vec<u8>, played: Move) {
    played.token_chars().for_each(|character| match u8::try_from(character) {
        Ok(byte) if byte.is_ascii() => out.push(byte),
        _ => out.extend(character.encode_utf8(&mut [0; 4]).bytes()),
    });
}

/// Appends a JSON array. Solutions are most of a set's bytes, so it bypasses serde unless a label
/// may need escaping.
fn push_json_moves(out: &mut Vec<u8>, moves: &[Move]) -> io::Result<()> {
    let may_need_escaping = |played: &Move| matches!(played.mover, Mover::Label(label) if !label.is_ascii_alphanumeric());
    if moves.is_empty() || moves.iter().any(may_need_escaping) {
        return Ok(serde_json::to_writer(out, moves)?);
    }
    for (index, &played) in moves.iter().enumerate() {
        out.extend(if index == 0 { b"[\"" } else { b",\"" });
        push_move_token(out, played);
        out.push(b'"');
    }
    out.push(b']');
    Ok(())
}

/// Whether a spreadsheet would read `text` as a formula or a number. A leading `'` keeps it text,
/// and the position parsers skip that.
fn needs_spreadsheet_escape(text: &[u8]) -> bool {
    let is_numeric = text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.');
    text.first().is_some_and(|first| is_numeric || b"=+-@\t\r".contains(first))
}
