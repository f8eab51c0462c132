//! Detects a list's format, and streams its records in batches.

use std::io::{self, Read};

use super::ListSyntax;
use super::batch::{Batch, count_lines};
use super::csv::CsvHeader;
use super::line_buffer::LineBuffer;

/// How much of the start of a list decides its format.
const PREFIX_BYTES: usize = 1 << 14;
/// The most title lines above a CSV header.
const MAX_TITLE_LINES: usize = 10;

/// How a list's text divides into records.
pub enum ListFormat {
    /// Each line is a position or a JSON object.
    Lines,
    /// The text is one position on several lines.
    MultilinePosition,
    Csv(CsvHeader),
}

/// Reads a list from a stream of UTF-8.
pub struct ListReader<R> {
    buffer: LineBuffer<R>,
    syntax: ListSyntax,
    max_record_bytes: usize,
    /// `None` until the first batch is read.
    format: Option<ListFormat>,
    /// The number, from 1, of the first line that has not been consumed.
    line_number: usize,
    /// For CSV, the offset of the end of each record of the current batch.
    record_ends: Vec<usize>,
}

impl<R: Read> ListReader<R> {
    /// A record of more than `max_record_bytes` is an error of its own, and is not kept whole.
    pub fn new(source: R, syntax: ListSyntax, max_record_bytes: usize) -> Self {
        let buffer = LineBuffer::new(source, max_record_bytes);
        Self { buffer, syntax, max_record_bytes, format: None, line_number: 1, record_ends: vec![] }
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.format, Some(ListFormat::Csv(_)))
    }

    /// Returns all the complete records that have arrived, or `None` at the end of the list. It
    /// blocks only while there is none, so a list can be answered interactively through a pipe.
    pub fn read_batch(&mut self) -> io::Result<Option<Batch<'_>>> {
        let format = match self.format.take() {
            None => self.detect_format()?,
            Some(ListFormat::MultilinePosition) => ListFormat::Lines,
            Some(format) => format,
        };
        let format = self.format.insert(format);
        let length = loop {
            let length = match format {
                ListFormat::Csv(header) => {
                    let is_final = self.buffer.is_at_end()
                        || self.buffer.lines().len() > self.max_record_bytes;
                    header.find_record_ends(
                        self.buffer.lines_mut(),
                        is_final,
                        &mut self.record_ends,
                    )
                }
                _ => self.buffer.lines().len(),
            };
            match length {
                0 if self.buffer.is_at_end() => return Ok(None),
                0 => self.buffer.read_more()?,
                _ => break length,
            }
        };
        let (bytes, first_line_number) = (self.buffer.consume_bytes(length), self.line_number);
        self.line_number += count_lines(bytes);
        let batch =
            Batch::new(bytes, first_line_number, format, self.syntax, self.max_record_bytes);
        Ok(Some(batch.with_record_ends(&self.record_ends)))
    }

    /// Reads until the input pauses after a line, and consumes any CSV header with its title.
    fn detect_format(&mut self) -> io::Result<ListFormat> {
        while !self.buffer.is_at_end() && self.buffer.lines().len() < PREFIX_BYTES {
            // A decoder passes on the first bytes separately, after it looks for a byte-order mark.
            if !self.buffer.has_partial_line() && self.buffer.lines().trim_ascii().len() > 1 {
                break;
            }
            self.buffer.read_more()?;
        }
        let lines = self.buffer.lines();
        if lines.trim_ascii_start().starts_with(b"{") {
            return Ok(ListFormat::Lines);
        }
        let array_items = lines.trim_ascii_start().strip_prefix(b"[");
        if array_items.is_some_and(|items| items.trim_ascii_start().starts_with(b"{")) {
            let problem = "the list is a JSON array: give each object a line of its own, with no \
                           brackets or commas between them (JSON Lines)";
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        let prefix = &lines[..lines.len().min(PREFIX_BYTES)];
        let mut header_end = 0;
        for line in prefix.split_inclusive(|&byte| byte == b'\n').take(MAX_TITLE_LINES + 1) {
            header_end += line.len();
            let line = String::from_utf8_lossy(line);
            if self.syntax.is_position(&line) {
                break;
            }
            if let Some(header) = CsvHeader::parse(&line) {
                self.line_number += count_lines(self.buffer.consume_bytes(header_end));
                return Ok(ListFormat::Csv(header));
            }
        }
        let is_one_position = lines.len() == prefix.len()
            && self.syntax.is_multiline_position(&String::from_utf8_lossy(lines));
        Ok(if is_one_position { ListFormat::MultilinePosition } else { ListFormat::Lines })
    }
}
