//! Writes a table from front to back with ordinary I/O, so that a full disk is an error, where a
//! write through a map would be a crash.

use std::io::{self, BufWriter, Seek, Write};

use super::census;
use super::header::{self, Header, PREAMBLE_BYTES, Section, SliceHeader, TableMetadata};
use crate::index::{CodeCount, PackedBlock, block_word_range};
use crate::util::bits::Words;

/// Takes each slice's blocks, then the end of that slice, and last the end of the table. The
/// preamble goes in last, so an unfinished file is never mistaken for a table.
pub struct Writer<W: Write + Seek> {
    out: BufWriter<W>,
    offset: u64,
    blocks: Vec<(Section, Vec<CodeCount>)>,
    slices: Vec<SliceHeader>,
}

impl<W: Write + Seek> Writer<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let out = BufWriter::with_capacity(1 << 16, out);
        let mut writer = Self { out, offset: 0, blocks: Vec::new(), slices: Vec::new() };
        writer.write_section(&[0; PREAMBLE_BYTES])?;
        Ok(writer)
    }

    fn write_section(&mut self, bytes: &[u8]) -> io::Result<Section> {
        let offset = self.offset;
        self.out.write_all(bytes)?;
        self.offset += bytes.len() as u64;
        Ok(Section {
            offset,
            bytes: bytes.len() as u64,
            checksum: header::compute_checksum(offset, bytes),
        })
    }

    fn write_words(&mut self, words: Vec<u64>) -> io::Result<Section> {
        self.write_section(Words::from(words).as_bytes())
    }

    pub fn write_block(&mut self, block: PackedBlock) -> io::Result<()> {
        let section = self.write_words(block.words)?;
        self.blocks.push((section, block.code_counts));
        Ok(())
    }

    /// Writes the directory, census and index of the slice whose blocks were just written. `size`
    /// is its number of ranks.
    pub fn end_slice(&mut self, size: u64, index: &Words) -> io::Result<()> {
        let (sections, code_counts): (Vec<_>, Vec<_>) = self.blocks.drain(..).unzip();
        let encode_entry = |(block, section): (u64, Section)| {
            let width = section.bytes / 8 / block_word_range(block, size).count() as u64;
            [section.offset << 8 | width, section.checksum]
        };
        let directory = self.write_words((0..).zip(sections).flat_map(encode_entry).collect())?;
        let census = self.write_words(census::encode_census(&census::build_census(code_counts)))?;
        let index = self.write_section(index.as_bytes())?;
        self.slices.push(SliceHeader { size, index, directory, census });
        Ok(())
    }

    /// Writes the header and the preamble.
    pub fn finish_file(mut self, metadata: TableMetadata) -> io::Result<()> {
        let slices = std::mem::take(&mut self.slices);
        let header = Header { metadata, slices };
        let section = self.write_section(&header.to_bytes())?;
        self.out.rewind()?;
        self.out.write_all(&header::write_preamble(section, header.version()))?;
        self.out.flush()
    }
}
