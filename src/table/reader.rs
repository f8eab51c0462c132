//! Reads a table from a memory map or a buffer. Each section's checksum is verified on first use.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::SystemTime;

use bytes::Bytes;
use memmap2::Mmap;

use super::header::{self, Header, PreambleError, Section, TableMetadata};
use super::{CensusEntry, census};
use crate::error::{Error, Result, WithPath};
use crate::index::{BLOCK_WORDS, block_word_range};
use crate::util::bits::{Words, prefetch};
use crate::util::parallel;

/// The bytes of a table, with its decoded header.
pub struct TableFile {
    path: PathBuf,
    bytes: Bytes,
    header: Header,
    checksum: u64,
    is_partial: bool,
    /// `None` for a table that is kept in memory alone.
    mapped: Option<MappedFile>,
    /// Set once the file has been found modified.
    stale: AtomicBool,
}

/// The file under a memory map, and its state when it was opened.
struct MappedFile {
    file: File,
    stamp: FileStamp,
    map: SharedMap,
}

#[derive(Clone)]
struct SharedMap(Arc<Mmap>);

impl AsRef<[u8]> for SharedMap {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// A file's length, and when it was last written.
type FileStamp = (u64, Option<SystemTime>);

fn read_stamp(file: &File) -> io::Result<FileStamp> {
    file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

impl TableFile {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        let file = File::open(path).with_path(path)?;
        let stamp = read_stamp(&file).with_path(path)?;
        // SAFETY: a table is read-only once it has its name, and a new one replaces it by a rename,
        // which leaves this map on the old contents. `has_changed` catches whoever forces a write.
        let map = SharedMap(Arc::new(unsafe { Mmap::map(&file) }.with_path(path)?));
        let mapped = MappedFile { file, stamp, map: map.clone() };
        Self::parse_header(path.to_owned(), Bytes::from_owner(map), Some(mapped))
    }

    /// A table that has no file. `path` names it in messages.
    pub fn from_bytes(path: PathBuf, bytes: Bytes) -> Result<Arc<Self>> {
        Self::parse_header(path, bytes, None)
    }

    fn parse_header(path: PathBuf, bytes: Bytes, mapped: Option<MappedFile>) -> Result<Arc<Self>> {
        let (section, version) = match header::read_preamble(&bytes) {
            Ok(found) => found,
            Err(PreambleError::Newer(version)) => return Err(Error::Newer { path, version }),
            Err(PreambleError::Damaged(reason)) => return Err(Error::Damaged { path, reason }),
        };
        let Some(header) = find_intact_range(&bytes, section)
            .and_then(|range| Header::from_bytes(&bytes[range], version))
        else {
            return Err(Error::Damaged { path, reason: "its header is corrupt".into() });
        };
        let has_partial_name =
            path.file_name().is_some_and(|it| it.as_encoded_bytes().contains(&b'+'));
        Ok(Arc::new(Self {
            is_partial: header.metadata.is_partial || has_partial_name,
            path,
            bytes,
            header,
            checksum: section.checksum,
            mapped,
            stale: false.into(),
        }))
    }

    /// Whether the file has been modified since it was opened. It makes a system call.
    pub fn has_changed(&self) -> bool {
        let Some(MappedFile { file, stamp: opened, .. }) = &self.mapped else {
            return self.is_stale();
        };
        // On a network file system, the call fails for a file that another machine has deleted.
        if !read_stamp(file).is_ok_and(|now| now == *opened) {
            self.stale.store(true, Relaxed);
        }
        self.is_stale()
    }

    /// Unmaps the pages that have been read, so that one pass over a file keeps little of it in
    /// this process's memory. It does nothing on systems other than Unix.
    pub fn release_pages(&self) {
        let Some(MappedFile { map: SharedMap(_map), .. }) = &self.mapped else { return };
        // SAFETY: the map is read-only and shared, so a later read gets the same bytes again.
        #[cfg(unix)]
        let _ = unsafe { _map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    /// Runs `work`, and fails if any of `files` is found modified before or after it.
    pub fn run_guarded<'a, T>(
        files: impl Iterator<Item = &'a Self> + Clone,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        files.clone().try_for_each(Self::check_unchanged)?;
        let outcome = work();
        files.into_iter().try_for_each(Self::check_unchanged).and(outcome)
    }

    pub fn check_unchanged(&self) -> Result<()> {
        if self.has_changed() { Err(Error::Changed { path: self.path.clone() }) } else { Ok(()) }
    }

    /// Whether [`has_changed`](Self::has_changed) has already found a modification.
    #[inline(always)]
    pub fn is_stale(&self) -> bool {
        self.stale.load(Relaxed)
    }

    /// Whether it holds only what one position can reach. Formats 1 and 2 say so only in the name.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn metadata(&self) -> &TableMetadata {
        &self.header.metadata
    }

    pub fn byte_count(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// The header's checksum. The header holds the other checksums, so this covers everything.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    pub fn slice_count(&self) -> usize {
        self.header.slices.len()
    }

    #[cold]
    pub fn damage_error(&self, reason: impl Into<String>) -> Error {
        Error::Damaged { path: self.path.clone(), reason: reason.into() }
    }

    fn read_section(&self, section: Section, section_name: &str, slice: usize) -> Result<Words> {
        let range = find_intact_range(&self.bytes, section).ok_or_else(|| {
            self.damage_error(format!("the {section_name} of slice {slice} fails its checksum"))
        })?;
        Ok(Words::from_bytes(self.bytes.slice(range)))
    }

    pub fn read_index(&self, slice: usize) -> Result<Words> {
        self.read_section(self.header.slices[slice].index, "index", slice)
    }

    pub fn read_census(&self, slice: usize) -> Result<Vec<CensusEntry>> {
        let header = &self.header.slices[slice];
        let words = self.read_section(header.census, "census", slice)?;
        census::decode_census(&words, header.size, self.count_blocks(slice))
            .ok_or_else(|| self.damage_error(format!("the census of slice {slice} is malformed")))
    }

    fn count_blocks(&self, slice: usize) -> u64 {
        self.header.slices[slice].size.div_ceil(64 * BLOCK_WORDS as u64)
    }

    pub fn open_codes(self: &Arc<Self>, slice: usize) -> Result<Codes> {
        let header = &self.header.slices[slice];
        let directory = self.read_section(header.directory, "directory", slice)?;
        if directory.len() as u64 != 2 * self.count_blocks(slice) {
            return Err(
                self.damage_error(format!("the directory of slice {slice} has the wrong size"))
            );
        }
        let verified_entries = (0..self.count_blocks(slice)).map(|_| AtomicU64::new(0)).collect();
        let bytes = self.bytes.clone();
        Ok(Codes {
            file: self.clone(),
            bytes,
            slice,
            size: header.size,
            directory,
            verified_entries,
        })
    }

    /// Checks every checksum now.
    pub fn verify_checksums(self: &Arc<Self>) -> Result<()> {
        (0..self.slice_count()).try_for_each(|slice| {
            self.read_index(slice)?;
            self.read_census(slice)?;
            let codes = self.open_codes(slice)?;
            parallel::try_map(0..codes.block_count(), |block| codes.read_block(block).map(drop))
                .map(drop)
        })
    }
}

/// A section's byte range, if it is inside the file and matches its checksum.
fn find_intact_range(file: &[u8], section: Section) -> Option<Range<usize>> {
    let start = usize::try_from(section.offset).ok()?;
    let range = start..start.checked_add(usize::try_from(section.bytes).ok()?)?;
    (header::compute_checksum(section.offset, file.get(range.clone())?) == section.checksum)
        .then_some(range)
}

/// The stored codes of one slice.
pub struct Codes {
    file: Arc<TableFile>,
    bytes: Bytes,
    slice: usize,
    size: u64,
    directory: Words,
    /// Each block's directory entry once the block has been checked, and 0 before.
    verified_entries: Box<[AtomicU64]>,
}

impl Codes {
    /// How many ranks the slice spans.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn block_count(&self) -> u64 {
        self.verified_entries.len() as u64
    }

    #[inline(always)]
    pub fn get(&self, rank: u64) -> Result<u32> {
        if rank >= self.size {
            return Err(self.file.damage_error("it is smaller than its puzzle"));
        }
        Ok(self.read_block(rank / 64 / BLOCK_WORDS as u64)?.get_code(rank))
    }

    /// Starts to load the bit planes of `rank` into the cache, if its block has been verified.
    #[inline(always)]
    pub fn prefetch_code(&self, rank: u64) {
        if let Some(entry) = self.verified_entries.get(rank as usize / 64 / BLOCK_WORDS) {
            let view = self.create_view(entry.load(Relaxed));
            let planes = view.words.as_ptr().wrapping_add(view.get_first_index(rank / 64));
            // The eight words that `get_code` reads usually span two cache lines.
            prefetch(planes);
            prefetch(planes.wrapping_add(7));
        }
    }

    /// A block, whose checksum is verified on first use.
    #[inline(always)]
    pub fn read_block(&self, block: u64) -> Result<BlockView<'_>> {
        let entry = match self.verified_entries[block as usize].load(Relaxed) {
            0 => self.verify_block(block)?,
            entry => entry,
        };
        Ok(self.create_view(entry))
    }

    /// The block with this verified directory `entry`. An entry of 0 gives a block with no planes.
    #[inline(always)]
    fn create_view(&self, entry: u64) -> BlockView<'_> {
        let words = self.bytes[(entry >> 8) as usize..].as_chunks().0;
        BlockView { words, width: entry as u8 as usize }
    }

    /// Verifies the checksum of `block`, and gives its directory entry.
    #[cold]
    fn verify_block(&self, block: u64) -> Result<u64> {
        let read_field = |index| self.directory.get(2 * block as usize + index).unwrap_or(0);
        let (entry, width) = (read_field(0), read_field(0) & 0xFF);
        let bytes = 8 * width * block_word_range(block, self.size).count() as u64;
        let section = Section { offset: entry >> 8, bytes, checksum: read_field(1) };
        if width > u32::BITS.into() || find_intact_range(&self.bytes, section).is_none() {
            let location = format!("block {block} of slice {}", self.slice);
            return Err(self.file.damage_error(format!("{location} fails its checksum")));
        }
        self.verified_entries[block as usize].store(entry, Relaxed);
        Ok(entry)
    }
}

/// A block that has passed its checksum.
#[derive(Clone, Copy)]
pub struct BlockView<'a> {
    words: &'a [[u8; 8]],
    width: usize,
}

impl BlockView<'_> {
    /// The index in `words` of the lowest bit plane of one word of ranks.
    #[inline(always)]
    fn get_first_index(&self, word: u64) -> usize {
        word as usize % BLOCK_WORDS * self.width
    }

    /// The bit planes of the codes of one word's 64 ranks, lowest first.
    #[inline(always)]
    pub fn read_planes(&self, word: u64) -> impl DoubleEndedIterator<Item = u64> {
        let first = self.get_first_index(word);
        self.words[first..first + self.width].iter().map(|&bytes| u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn get_code(&self, rank: u64) -> u32 {
        let read_bit = |plane: u64| (plane >> (rank % 64)) as u32 & 1;
        let first = self.get_first_index(rank / 64);
        match self.words[first..].first_chunk::<8>().filter(|_| self.width <= 8) {
            // Widths vary from block to block, so a loop over just the width is often mispredicted.
            Some(eight) => {
                let planes = eight.iter().rev().map(|&bytes| u64::from_le_bytes(bytes));
                planes.fold(0, |code, plane| code << 1 | read_bit(plane)) & ((1 << self.width) - 1)
            }
            None => {
                self.read_planes(rank / 64).rev().fold(0, |code, plane| code << 1 | read_bit(plane))
            }
        }
    }

    /// The mask of the word's ranks that have `code`. Each plane is kept where the code has a 1,
    /// and inverted where it has a 0.
    #[inline(always)]
    pub fn match_code(&self, word: u64, code: u32) -> u64 {
        let (mut bits, mut rest) = (u64::MAX, u64::from(code));
        for plane in self.read_planes(word) {
            bits &= plane ^ (rest & 1).wrapping_sub(1);
            rest >>= 1;
        }
        if rest == 0 { bits } else { 0 }
    }
}
