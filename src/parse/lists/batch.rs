//! A run of whole records, which one thread can parse without the rest of the list.

use std::cell::OnceCell;

use super::json::JsonObject;
use super::reader::ListFormat;
use super::{ListSyntax, Record};
use crate::error::Result;

/// Receives each record with the number, from 1, of its first line.
pub type RecordVisitor<'a> = &'a mut dyn FnMut(usize, &Record) -> Result<()>;

/// Consecutive records of a list, each with its final `\n`.
#[derive(Clone)]
pub struct Batch<'a> {
    bytes: &'a [u8],
    first_line_number: usize,
    format: &'a ListFormat,
    syntax: ListSyntax,
    max_record_bytes: usize,
    /// For CSV, the end of each record, as an offset from `bytes` plus `offset`.
    record_ends: &'a [usize],
    offset: usize,
    /// The text with invalid UTF-8 replaced, if `bytes` has any.
    repaired_text: OnceCell<String>,
}

/// Lines that are not blank, with the number of each.
pub struct NumberedLines<'a> {
    pub lines: Vec<&'a str>,
    pub line_numbers: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        bytes: &'a [u8],
        first_line_number: usize,
        format: &'a ListFormat,
        syntax: ListSyntax,
        max_record_bytes: usize,
    ) -> Self {
        Self {
            bytes,
            first_line_number,
            format,
            syntax,
            max_record_bytes,
            record_ends: &[],
            offset: 0,
            repaired_text: OnceCell::new(),
        }
    }

    pub(super) fn with_record_ends(self, record_ends: &'a [usize]) -> Self {
        Self { record_ends, ..self }
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// Removes and returns the fewest leading records that have at least `min_bytes`, or all of
    /// them. Returns `None` if the batch is empty.
    pub fn split_off_front(&mut self, min_bytes: usize) -> Option<Self> {
        let last_index = min_bytes.saturating_sub(1).min(self.bytes.len().checked_sub(1)?);
        let length = match self.format {
            ListFormat::Lines => last_index + memchr::memchr(b'\n', &self.bytes[last_index..])? + 1,
            ListFormat::MultilinePosition => self.bytes.len(),
            ListFormat::Csv(_) => {
                let index =
                    self.record_ends.partition_point(|&end| end <= self.offset + last_index);
                self.record_ends[index] - self.offset
            }
        };
        self.repaired_text.take();
        let front = Self { bytes: &self.bytes[..length], ..self.clone() };
        self.bytes = &self.bytes[length..];
        self.offset += length;
        self.first_line_number += count_lines(front.bytes);
        Some(front)
    }

    /// Returns the batch's lines if each can only be a position. This is the fast path: it does no
    /// work for a line but to find its end.
    pub fn to_bare_lines(&self) -> Option<NumberedLines<'_>> {
        let lines = matches!(self.format, ListFormat::Lines).then(|| self.split_lines())?;
        let is_bare = |line: &&str| {
            !is_json_object(line) && (self.syntax.find_line_ambiguity)(line).is_none()
        };
        lines.lines.iter().all(is_bare).then_some(lines)
    }

    /// Calls `visit` for each record that is not blank, until it fails.
    pub fn for_each_record(&self, visit: RecordVisitor) -> Result<()> {
        match self.format {
            ListFormat::MultilinePosition => {
                visit(self.first_line_number, &Record::Position(self.get_text()))
            }
            ListFormat::Csv(header) => header.for_each_record(
                self.get_text(),
                self.syntax,
                self.max_record_bytes,
                &mut |line_index, record| visit(self.first_line_number + line_index, record),
            ),
            ListFormat::Lines => {
                let NumberedLines { lines, line_numbers } = self.split_lines();
                let mut numbered = line_numbers.into_iter().zip(lines);
                numbered.try_for_each(|(number, line)| visit(number, &self.parse_line(line)))
            }
        }
    }

    fn parse_line<'t>(&self, line: &'t str) -> Record<'t> {
        if is_json_object(line) {
            return Record::Json(JsonObject::parse(line, self.max_record_bytes));
        }
        match (self.syntax.find_line_ambiguity)(line) {
            None => Record::Position(line),
            Some(ambiguity) => Record::Invalid(format!("`{}` {ambiguity}", line.trim())),
        }
    }

    fn get_text(&self) -> &str {
        str::from_utf8(self.bytes).unwrap_or_else(|_| {
            self.repaired_text.get_or_init(|| String::from_utf8_lossy(self.bytes).into_owned())
        })
    }

    fn split_lines(&self) -> NumberedLines<'_> {
        let text = self.get_text();
        // Few one-line positions are shorter than 12 bytes.
        let capacity = (text.len() / 12).min(1 << 12);
        let mut lines = Vec::with_capacity(capacity);
        let mut line_numbers = Vec::with_capacity(capacity);
        let (mut start, mut line_number) = (0, self.first_line_number);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            let line = &text[start..end];
            if !is_blank(line) {
                lines.push(line);
                line_numbers.push(line_number);
            }
            (start, line_number) = (end + 1, line_number + 1);
        }
        NumberedLines { lines, line_numbers }
    }
}

pub fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Whether `line` has no data. A spreadsheet saves an empty row as its delimiters.
#[inline(always)]
fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';')) || is_code_fence(line)
}

/// Whether `line` opens or closes a Markdown code fence.
#[inline(always)]
pub fn is_code_fence(line: &str) -> bool {
    let is_language = |name: &str| name.trim_end().bytes().all(|byte| byte.is_ascii_lowercase());
    line.strip_prefix("```").is_some_and(is_language)
}

#[inline(always)]
fn is_json_object(line: &str) -> bool {
    line.trim_ascii_start().starts_with('{')
}
