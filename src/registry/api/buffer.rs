//! Writes an export to memory, up to a limit.

use std::io::{self, Write};

use crate::dataset::{Format, Written};
use crate::error::{Error, Result};
use crate::registry::AnyInstances;
use crate::util::humanize;

impl AnyInstances {
    /// Returns the bytes that [`write`](Self::write) gives, or [`Error::TooLarge`] as soon as there
    /// are more than `max_bytes`.
    pub fn write_to_memory(&self, format: Format, max_bytes: usize) -> Result<(Vec<u8>, Written)> {
        let mut buffer = BoundedBuffer { bytes: Vec::new(), max_bytes, has_overflowed: false };
        let written = self.write(format, &mut buffer);
        if buffer.has_overflowed {
            let limit = humanize::format_bytes(max_bytes as u64);
            return Err(Error::TooLarge(format!("the export is over {limit}: ask for fewer rows")));
        }
        Ok((buffer.bytes, written?))
    }
}

/// A writer that fails instead of growing past `max_bytes`.
struct BoundedBuffer {
    bytes: Vec<u8>,
    max_bytes: usize,
    has_overflowed: bool,
}

impl Write for BoundedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.has_overflowed |= self.bytes.len() + bytes.len() > self.max_bytes;
        if self.has_overflowed {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
