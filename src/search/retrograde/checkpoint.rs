//! The finished levels of a large search, on disk.
//!
//! The file has one record per nonempty block of each level, and an empty record after each level.
//! A record's checksum is seeded with its offset and a fingerprint of the search, so reading stops
//! at a record that is truncated, corrupt or from another search, and the search resumes after the
//! last complete level. Every run writes the same bytes, so concurrent runs can share the file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{Error, Result, WithPath};
use crate::index::{BLOCK_WORDS, Frontier};
use crate::util::bits::{Cpu, nonzero_words_mask, set_bits};
use crate::util::parallel;

/// A record's header has its checksum, its block index and its length in bytes.
const HEADER_BYTES: usize = 8 + 4 + 4;
const END_OF_LEVEL: u32 = u32::MAX;
/// The header is followed by one bit per word of the block, which is set if the word is nonzero.
const WORD_MASK_BYTES: usize = BLOCK_WORDS / 8;
const MAX_RECORD_BYTES: usize = HEADER_BYTES + WORD_MASK_BYTES + 9 * BLOCK_WORDS;
/// The top bit of each byte of a word.
const TOP_BITS: u64 = 0x8080_8080_8080_8080;

pub struct Checkpoint {
    file: Mutex<File>,
    path: PathBuf,
    fingerprint: u64,
    /// For each block, its records by ascending depth.
    records: Vec<Vec<Record>>,
    /// The offset at which each level ends.
    level_ends: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Record {
    offset: u64,
    bytes: u32,
    depth: u32,
}

impl Checkpoint {
    /// Opens or creates the file. Searches with the same `fingerprint` must find the same levels.
    pub fn open(path: &Path, fingerprint: u64) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = Mutex::new(file.with_path(path)?);
        Ok(Self {
            file,
            path: path.into(),
            fingerprint,
            records: Vec::new(),
            level_ends: Vec::new(),
        })
    }

    /// Indexes the records up to the first invalid one. Returns the number of complete levels.
    pub(super) fn load_levels(&mut self, blocks: usize) -> u32 {
        self.records = vec![Vec::new(); blocks];
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        let (mut reader, mut offset) = (BufReader::with_capacity(1 << 20, file), 0);
        let mut buffer = vec![0; MAX_RECORD_BYTES];
        while reader.read_exact(&mut buffer[..HEADER_BYTES]).is_ok() {
            let field = |index: usize| u32::from_le_bytes(buffer.as_chunks().0[index]);
            let (block, bytes) = (field(2), field(3));
            let Some(body) = buffer.get_mut(HEADER_BYTES..bytes as usize) else { break };
            let is_complete = reader.read_exact(body).is_ok();
            if !is_complete
                || !has_valid_checksum(&buffer[..bytes as usize], self.fingerprint ^ offset)
            {
                break;
            }
            let record = Record { offset, bytes, depth: self.level_ends.len() as u32 };
            offset += u64::from(bytes);
            match self.records.get_mut(block as usize) {
                Some(records) => records.push(record),
                None => self.level_ends.push(offset),
            }
        }
        self.level_ends.len() as u32
    }

    /// Discards all but the first `levels` levels.
    pub(super) fn truncate_levels(&mut self, levels: u32) {
        self.level_ends.truncate(levels as usize);
        self.records.iter_mut().for_each(|records| records.retain(|record| record.depth < levels));
    }

    /// Appends the level at `depth`. `frontiers` are its nonempty blocks, and `blocks` their
    /// indexes.
    pub(super) fn append_level(
        &mut self,
        depth: u32,
        blocks: &[usize],
        frontiers: &[Frontier],
    ) -> Result<()> {
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut offset = self.level_ends.last().copied().unwrap_or(0);
        file.seek(SeekFrom::Start(offset)).with_path(&self.path)?;
        let (mut out, cpu) = (io::BufWriter::with_capacity(1 << 18, file), Cpu::get());
        let mut append = |block: u32, record: &mut [u8]| {
            let bytes = record.len() as u32;
            record[8..HEADER_BYTES]
                .copy_from_slice([block, bytes].map(u32::to_le_bytes).as_flattened());
            let checksum = xxh3_64_with_seed(&record[8..], self.fingerprint ^ offset);
            record[..8].copy_from_slice(&checksum.to_le_bytes());
            if let Some(records) = self.records.get_mut(block as usize) {
                records.push(Record { offset, bytes, depth });
            }
            offset += u64::from(bytes);
            out.write_all(record)
        };
        for (blocks, frontiers) in blocks.chunks(256).zip(frontiers.chunks(256)) {
            let records = parallel::map(frontiers, |level| encode_record(level.words, cpu));
            for (&block, mut record) in blocks.iter().zip(records) {
                append(block as u32, &mut record).with_path(&self.path)?;
            }
        }
        append(END_OF_LEVEL, &mut [0; HEADER_BYTES]).with_path(&self.path)?;
        self.level_ends.push(offset);
        out.flush().with_path(&self.path)
    }

    /// Sets the bits of `block` at `depth` in `words`. Returns whether there are any.
    pub(super) fn read_level(&self, block: usize, depth: u32, words: &mut [u64]) -> Result<bool> {
        let records = &self.records[block];
        match records.binary_search_by_key(&depth, |record| record.depth) {
            Ok(index) => self.read_record(records[index], words).map(|()| true),
            Err(_) => Ok(false),
        }
    }

    /// Calls `visit` with the depth and bitmap of each nonempty level of `block`, which has `words`
    /// words.
    pub(super) fn for_each_level(
        &self,
        block: usize,
        words: usize,
        mut visit: impl FnMut(u32, &[u64]),
    ) -> Result<()> {
        let mut level = vec![0; words];
        for &record in &self.records[block] {
            level.fill(0);
            self.read_record(record, &mut level)?;
            visit(record.depth, &level);
        }
        Ok(())
    }

    /// Reads and checks one record, and sets its bits in `words`.
    fn read_record(&self, Record { offset, bytes, .. }: Record, words: &mut [u64]) -> Result<()> {
        // `decode_record` reads whole words, so the buffer has one word of padding.
        let mut buffer = vec![0; bytes as usize + 8];
        let record = &mut buffer[..bytes as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(record))
            .with_path(&self.path)?;
        drop(file);
        if !has_valid_checksum(record, self.fingerprint ^ offset) {
            return Err(Error::Changed { path: self.path.clone() });
        }
        decode_record(&buffer, words, Cpu::get());
        Ok(())
    }
}

fn has_valid_checksum(record: &[u8], seed: u64) -> bool {
    let (checksum, rest) = record.split_at(8);
    checksum == xxh3_64_with_seed(rest, seed).to_le_bytes()
}

/// Compresses `words` into a record with a zeroed header. Zero bytes, the majority, are omitted:
/// the word `00 00 21 00 00 00 00 04` becomes the mask `0b0010_0001` and then the bytes `04 21`.
fn encode_record(words: &[u64], cpu: Cpu) -> Vec<u8> {
    let (mut record, mut len) = (vec![0; MAX_RECORD_BYTES], HEADER_BYTES + WORD_MASK_BYTES);
    cpu.dispatch_kernel(
        #[inline(always)]
        || {
            for (group, words) in words.chunks(64).enumerate() {
                let used = nonzero_words_mask(words);
                record[HEADER_BYTES + 8 * group..][..8].copy_from_slice(&used.to_le_bytes());
                for word in set_bits(used).map(|index| words[index]) {
                    // Adding 0x7F to a byte's low seven bits carries into its top if any is set.
                    let carried = (word & !TOP_BITS) + !TOP_BITS;
                    let top_bits = (carried | word) & TOP_BITS;
                    let bytes = cpu.gather(word, (top_bits >> 7) * 0xFF);
                    record[len] = cpu.gather(top_bits, TOP_BITS) as u8;
                    record[len + 1..][..8].copy_from_slice(&bytes.to_le_bytes());
                    len += 1 + top_bits.count_ones() as usize;
                }
            }
        },
    );
    record.truncate(len);
    record
}

/// Sets the bits of an [`encode_record`] record in `words`.
fn decode_record(record: &[u8], words: &mut [u64], cpu: Cpu) {
    let word_at =
        |index: usize| record[index..].first_chunk().copied().map_or(0, u64::from_le_bytes);
    let mut next = HEADER_BYTES + WORD_MASK_BYTES;
    cpu.dispatch_kernel(
        #[inline(always)]
        || {
            for (group, words) in words.chunks_mut(64).enumerate() {
                for index in set_bits(word_at(HEADER_BYTES + 8 * group)) {
                    let mask = record[next];
                    let bytes = cpu.scatter(mask.into(), TOP_BITS >> 7) * 0xFF;
                    words[index] |= cpu.scatter(word_at(next + 1), bytes);
                    next += 1 + mask.count_ones() as usize;
                }
            }
        },
    );
}
