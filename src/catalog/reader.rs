//! Reads a catalog file. The header is checked on opening, and each row when it is read.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use memmap2::Mmap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::format::{
    Bucket, Header, MAGIC, PREAMBLE_BYTES, ROW_BYTES, VERSION, decode_row, get_header_encoding,
};
use super::results::Row;
use crate::error::{Error, Result, WithPath};

pub(super) struct CatalogFile {
    /// If it has no file, this only names it in messages.
    pub path: PathBuf,
    pub bytes: Bytes,
    pub header: Header,
    /// The header's checksum, which covers the rows' too.
    pub checksum: u64,
    rows: Bytes,
    /// The index of each bucket's first row.
    bucket_starts: Vec<u64>,
}

impl CatalogFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_path(path)?;
        // SAFETY: a catalog is read-only once it has its name, and a new one replaces it by a
        // rename, which leaves this map on the old contents.
        let map = unsafe { Mmap::map(&file) }.with_path(path)?;
        Self::from_bytes(path.to_owned(), Bytes::from_owner(map))
    }

    pub fn from_bytes(path: PathBuf, bytes: Bytes) -> Result<Self> {
        let damaged = |reason: &str| Error::Damaged { path: path.clone(), reason: reason.into() };
        if !bytes.starts_with(MAGIC) {
            return Err(damaged("it does not start like a puzzlebase catalog"));
        }
        let Sections { version, rows, header, checksum } = split_sections(&bytes)
            .filter(|found| xxh3_64_with_seed(found.header, found.version) == found.checksum)
            .ok_or_else(|| damaged("it is truncated, or its header fails its checksum"))?;
        if version > VERSION {
            return Err(Error::Newer { path, version: version.try_into().unwrap_or(u32::MAX) });
        }
        let row_count = (rows.len() / ROW_BYTES) as u64;
        let header = bincode::serde::decode_from_slice(header, get_header_encoding())
            .ok()
            .map(|(header, _)| header)
            .filter(|header| version == VERSION && is_consistent(header, row_count))
            .filter(|_| rows.len().is_multiple_of(ROW_BYTES))
            .ok_or_else(|| damaged("its header does not describe its rows"))?;
        let bucket_starts = header.buckets.iter().scan(0, |next_row, bucket| {
            Some(std::mem::replace(next_row, *next_row + bucket.row_count))
        });
        let (rows, bucket_starts) = (bytes.slice_ref(rows), bucket_starts.collect());
        Ok(Self { path, bytes, header, checksum, rows, bucket_starts })
    }

    pub fn damage_error(&self, reason: impl Into<String>) -> Error {
        Error::Damaged { path: self.path.clone(), reason: reason.into() }
    }

    /// Fails unless it is a complete catalog, under the file name of its space.
    pub fn check_name(&self) -> Result<()> {
        let name = self.header.space.name();
        if !self.header.part.is_empty() {
            return Err(self.damage_error(format!("it holds only a part of the catalog {name}")));
        }
        match self.path.file_stem().is_some_and(|stem| *stem == *name) {
            true => Ok(()),
            false => {
                Err(self.damage_error(format!("it holds the catalog {name} under another name")))
            }
        }
    }

    /// Checks all the rows against their checksum in the header.
    pub fn check_rows(&self) -> Result<()> {
        match xxh3_64(&self.rows) == self.header.rows_checksum {
            true => Ok(()),
            false => Err(self.damage_error("its rows fail their checksum")),
        }
    }

    /// Each bucket, with the indexes of its rows.
    pub fn list_buckets(&self) -> impl Iterator<Item = (Bucket, Range<u64>)> {
        let buckets = self.header.buckets.iter().zip(&self.bucket_starts);
        buckets.map(|(&bucket, &start)| (bucket, start..start + bucket.row_count))
    }

    /// Reads a row of one of the [buckets](Self::list_buckets).
    pub fn get_row(&self, index: u64) -> Result<Row> {
        let bucket_index = self.bucket_starts.partition_point(|&start| start <= index) - 1;
        let Bucket { piece_count, distance, .. } = self.header.buckets[bucket_index];
        let (layout, component_size) = decode_row(index, &self.rows.as_chunks().0[index as usize])
            .ok_or_else(|| self.damage_error(format!("row {index} fails its checksum")))?;
        Ok(Row { piece_count, distance, layout, component_size })
    }
}

struct Sections<'a> {
    version: u64,
    rows: &'a [u8],
    header: &'a [u8],
    checksum: u64,
}

fn split_sections(file: &[u8]) -> Option<Sections<'_>> {
    let (preamble, rest) = file.split_at_checked(PREAMBLE_BYTES)?;
    let (rest, &checksum) = rest.split_last_chunk()?;
    let (rest, &header_length) = rest.split_last_chunk()?;
    let header_length = u64::from_le_bytes(header_length).try_into().ok()?;
    let (rows, header) = rest.split_at(rest.len().checked_sub(header_length)?);
    let version = u64::from_le_bytes(*preamble.last_chunk()?);
    Some(Sections { version, rows, header, checksum: u64::from_le_bytes(checksum) })
}

/// Whether `header` has a valid space, and sorted buckets of `row_count` rows in all, none of which
/// is farther than the farthest component of its count of pieces.
fn is_consistent(header: &Header, row_count: u64) -> bool {
    let Header { space, counts, buckets, .. } = header;
    let is_valid = |bucket: &Bucket| {
        let distance_count = counts.get(bucket.piece_count as usize).map(|it| it.histogram.len());
        space.piece_counts.contains(&bucket.piece_count)
            && (1..distance_count.unwrap_or(0)).contains(&(bucket.distance as usize))
            && bucket.row_count > 0
    };
    let get_key = |bucket: &Bucket| (bucket.piece_count, bucket.distance);
    space.clone().normalize().is_ok_and(|normalized| normalized == *space)
        && buckets.iter().all(is_valid)
        && buckets.is_sorted_by(|first, second| get_key(first) < get_key(second))
        && buckets.iter().map(|bucket| u128::from(bucket.row_count)).sum::<u128>()
            == u128::from(row_count)
}
