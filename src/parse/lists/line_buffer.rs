//! Buffers the complete lines of a stream, in bounded memory.

use std::io::{self, Read};

/// The most bytes that one read requests.
const READ_BYTES: usize = 1 << 21;

/// A read buffer that converts every line ending to `\n`, and truncates overlong lines.
///
/// ```text
/// 0          start             lines_end         end
/// | consumed | complete lines  | partial line    | free
/// ```
pub struct LineBuffer<R> {
    source: R,
    bytes: Vec<u8>,
    start: usize,
    lines_end: usize,
    end: usize,
    /// A longer line may be cut to one byte more than this, so that it is still too long.
    max_line_bytes: usize,
    is_at_end: bool,
    /// Whether the last byte read was `\r`, so that a following `\n` is part of its line ending.
    is_after_carriage_return: bool,
}

impl<R: Read> LineBuffer<R> {
    pub fn new(source: R, max_line_bytes: usize) -> Self {
        Self {
            source,
            // Capacity for a read after a short partial line, so that most lists never grow it.
            bytes: vec![0; 2 * READ_BYTES],
            start: 0,
            lines_end: 0,
            end: 0,
            max_line_bytes,
            is_at_end: false,
            is_after_carriage_return: false,
        }
    }

    /// The complete lines that have been read and not consumed, each with its `\n`.
    pub fn lines(&self) -> &[u8] {
        &self.bytes[self.start..self.lines_end]
    }

    pub fn lines_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..self.lines_end]
    }

    /// Whether the source has ended. The last line is then complete, even if it had no `\n`.
    pub fn is_at_end(&self) -> bool {
        self.is_at_end
    }

    pub fn has_partial_line(&self) -> bool {
        self.end > self.lines_end
    }

    /// Removes and returns the first `length` bytes of [`lines`](Self::lines).
    pub fn consume_bytes(&mut self, length: usize) -> &[u8] {
        self.start += length;
        &self.bytes[self.start - length..self.start]
    }

    /// Reads from the source once, which blocks until it has some bytes or ends.
    pub fn read_more(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            (self.lines_end, self.end) = (self.lines_end - self.start, self.end - self.start);
            self.start = 0;
        }
        let old_end = self.end;
        self.bytes.resize(self.bytes.len().max(old_end + READ_BYTES), 0);
        let read_count = self.source.read(&mut self.bytes[old_end..old_end + READ_BYTES])?;
        self.end += self.normalize_line_endings(old_end, read_count);
        self.is_at_end = read_count == 0;
        if self.is_at_end && self.has_partial_line() {
            self.bytes[self.end] = b'\n';
            self.end += 1;
        }

        let first_line_end = memchr::memchr(b'\n', &self.bytes[old_end..self.end])
            .map_or(self.end, |offset| old_end + offset);
        let kept_end = first_line_end.min(self.lines_end + self.max_line_bytes + 1);
        if kept_end < first_line_end {
            self.bytes.copy_within(first_line_end..self.end, kept_end);
            self.end -= first_line_end - kept_end;
        }
        if let Some(offset) = memchr::memrchr(b'\n', &self.bytes[kept_end..self.end]) {
            self.lines_end = kept_end + offset + 1;
        }
        Ok(())
    }

    /// Converts CRLF and CR to LF in the `length` bytes at `offset`, and returns their new length.
    fn normalize_line_endings(&mut self, offset: usize, length: usize) -> usize {
        let bytes = &mut self.bytes[offset..offset + length];
        if !self.is_after_carriage_return && memchr::memchr(b'\r', bytes).is_none() {
            return length;
        }
        let mut new_length = 0;
        for index in 0..length {
            let byte = bytes[index];
            bytes[new_length] = if byte == b'\r' { b'\n' } else { byte };
            new_length += usize::from(!(self.is_after_carriage_return && byte == b'\n'));
            self.is_after_carriage_return = byte == b'\r';
        }
        new_length
    }
}
