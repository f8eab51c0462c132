//! Bitmaps with one bit per rank, in memory that suits random access.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;
use zerocopy::{FromBytes, IntoBytes};

use crate::error::{Error, Result};
use crate::index::{BLOCK_WORDS, UnvisitedBatch};

/// An atomic write costs about ten plain writes. Up to this many threads, it is faster to write
/// each batch under a lock, which is rarely contended.
const MAX_LOCKING_THREADS: usize = 4;

const ALIGNED: &str = "the storage is aligned and holds whole words";

/// An anonymous memory map, which the kernel zeroes lazily and can back with huge pages.
#[cfg(not(target_family = "wasm"))]
type Storage = memmap2::MmapMut;

#[cfg(not(target_family = "wasm"))]
fn allocate_zeroed(word_count: usize) -> std::io::Result<Storage> {
    let map = Storage::map_anon(word_count.saturating_mul(8))?;
    // Only a hint. With small pages, nearly every access to a large bitmap misses the TLB.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// WebAssembly has no memory maps.
#[cfg(target_family = "wasm")]
type Storage = Vec<u64>;

#[cfg(target_family = "wasm")]
fn allocate_zeroed(word_count: usize) -> std::io::Result<Storage> {
    let mut words = Vec::new();
    words.try_reserve_exact(word_count)?;
    words.resize(word_count, 0);
    Ok(words)
}

pub struct Bitmap(Storage);

impl Bitmap {
    pub fn new(word_count: usize) -> Result<Self> {
        allocate_zeroed(word_count).map(Self).map_err(|cause| {
            Error::TooLarge(format!(
                "could not allocate {} bytes of memory: {cause}",
                word_count as u64 * 8
            ))
        })
    }

    pub fn words(&self) -> &[u64] {
        <[u64]>::ref_from_bytes(self.0.as_bytes()).expect(ALIGNED)
    }

    /// Iterates in parallel over the words of each block.
    pub fn par_blocks_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [u64]> {
        <[u64]>::mut_from_bytes(self.0.as_mut_bytes()).expect(ALIGNED).par_chunks_mut(BLOCK_WORDS)
    }
}

/// The ranks that have been marked, with a dirty flag for each block that has changed in this
/// level.
pub struct ReachedBitmap {
    bitmap: Bitmap,
    dirty: Vec<AtomicBool>,
    write_lock: Mutex<()>,
}

impl ReachedBitmap {
    pub fn new(word_count: usize) -> Result<Self> {
        let dirty = (0..word_count.div_ceil(BLOCK_WORDS)).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { bitmap: Bitmap::new(word_count)?, dirty, write_lock: Mutex::new(()) })
    }

    /// Iterates in parallel over the words and the dirty flag of each block.
    pub fn par_blocks_mut(
        &mut self,
    ) -> impl IndexedParallelIterator<Item = (&mut [u64], &mut bool)> {
        self.bitmap.par_blocks_mut().zip(self.dirty.par_iter_mut().map(AtomicBool::get_mut))
    }

    /// Returns a handle through which any number of threads can set bits.
    pub fn get_writer(&mut self) -> BitmapWriter<'_> {
        let words = <[AtomicU64]>::mut_from_bytes(self.bitmap.0.as_mut_bytes()).expect(ALIGNED);
        let write_lock =
            (rayon::current_num_threads() <= MAX_LOCKING_THREADS).then_some(&self.write_lock);
        BitmapWriter { words, dirty: &self.dirty, write_lock }
    }
}

/// A shared handle for setting bits in a [`ReachedBitmap`].
#[derive(Clone, Copy)]
pub struct BitmapWriter<'a> {
    pub words: &'a [AtomicU64],
    dirty: &'a [AtomicBool],
    /// Held while a batch is written. With `None`, each write is atomic instead.
    write_lock: Option<&'a Mutex<()>>,
}

impl BitmapWriter<'_> {
    /// Sets the bits of `batch`, and the dirty flags of their blocks.
    pub fn set_batch(self, batch: UnvisitedBatch<'_>) {
        match self.write_lock {
            Some(write_lock) => {
                let _guard = write_lock.lock();
                self.set_with(batch, |word, bits| word.store(word.load(Relaxed) | bits, Relaxed));
            }
            None => self.set_with(batch, |word, bits| _ = word.fetch_or(bits, Relaxed)),
        }
    }

    fn set_with(self, batch: UnvisitedBatch<'_>, write: impl Fn(&AtomicU64, u64)) {
        let set = |word: u64, bits: u64| {
            write(&self.words[word as usize], bits);
            let dirty = &self.dirty[word as usize / BLOCK_WORDS];
            // Reading first avoids contention for the flag's cache line.
            if !dirty.load(Relaxed) {
                dirty.store(true, Relaxed);
            }
        };
        match batch {
            UnvisitedBatch::Ranks(ranks) => {
                ranks.iter().for_each(|rank| set(rank / 64, 1 << (rank % 64)))
            }
            UnvisitedBatch::Words(marks) => marks.iter().for_each(|&[word, bits]| set(word, bits)),
        }
    }
}
