//! The bytes of a catalog file, which docs/catalogs.md describes, and its writer.

use std::io::{self, BufWriter, Write};

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use super::layout::Layout;
use super::results::{ComponentCounts, Row};
use super::space::CatalogSpace;

pub(super) const EXTENSION: &str = "pzc";
pub(super) const MAGIC: &[u8; 8] = b"PUZZLECT";
pub(super) const VERSION: u64 = 1;

/// The magic number and the version.
pub(super) const PREAMBLE_BYTES: usize = 16;
pub(super) const ROW_BYTES: usize = 24;
/// A row's layout and component size, which its checksum follows.
const ROW_DATA_BYTES: usize = 20;

/// The rows that have one count of pieces and one distance. They are consecutive.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Bucket {
    pub piece_count: u32,
    pub distance: u32,
    pub row_count: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub space: CatalogSpace,
    /// Empty in a complete catalog. In a checkpoint, it names the tasks that the file covers.
    pub part: String,
    /// Indexed by the count of pieces.
    pub counts: Vec<ComponentCounts>,
    /// In the order of their rows.
    pub buckets: Vec<Bucket>,
    pub rows_checksum: u64,
}

/// The limit keeps a corrupt length from allocating any amount of memory.
pub(super) fn get_header_encoding() -> impl Config {
    config::legacy().with_limit::<{ 1 << 20 }>()
}

/// The seed makes an intact row fail at any other index.
fn hash_row(index: u64, data: &[u8]) -> [u8; 4] {
    (xxh3_64_with_seed(data, index) as u32).to_le_bytes()
}

fn encode_row(index: u64, row: &Row) -> [u8; ROW_BYTES] {
    let mut bytes = [0; ROW_BYTES];
    let (data, checksum) = bytes.split_at_mut(ROW_DATA_BYTES);
    data[..16].copy_from_slice(&row.layout.0.to_le_bytes());
    data[16..].copy_from_slice(&row.component_size.to_le_bytes());
    checksum.copy_from_slice(&hash_row(index, data));
    bytes
}

/// The layout and component size of row `index`, unless `bytes` fail their checksum.
pub(super) fn decode_row(index: u64, bytes: &[u8; ROW_BYTES]) -> Option<(Layout, u32)> {
    let (data, checksum) = bytes.split_at(ROW_DATA_BYTES);
    let layout = Layout(u128::from_le_bytes(*data.first_chunk()?));
    let component_size = u32::from_le_bytes(*data.last_chunk()?);
    (checksum == hash_row(index, data)).then_some((layout, component_size))
}

/// Writes a catalog from front to back. The header is last, so an unfinished file never opens.
pub(super) struct Writer<'a> {
    output: BufWriter<&'a mut dyn Write>,
    buckets: Vec<Bucket>,
    row_count: u64,
    rows_hasher: Xxh3Default,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a mut dyn Write) -> io::Result<Self> {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        output.write_all(MAGIC)?;
        output.write_all(&VERSION.to_le_bytes())?;
        Ok(Self { output, buckets: Vec::new(), row_count: 0, rows_hasher: Xxh3Default::new() })
    }

    /// Sorts and appends `rows`, which must belong to later buckets than those written before.
    pub fn write_rows(&mut self, rows: &mut [Row]) -> io::Result<()> {
        rows.sort_unstable();
        let get_key = |row: &Row| (row.piece_count, row.distance);
        for bucket in rows.chunk_by(|first, second| get_key(first) == get_key(second)) {
            let (piece_count, distance) = get_key(&bucket[0]);
            self.buckets.push(Bucket { piece_count, distance, row_count: bucket.len() as u64 });
            for row in bucket {
                let bytes = encode_row(self.row_count, row);
                self.rows_hasher.update(&bytes);
                self.output.write_all(&bytes)?;
                self.row_count += 1;
            }
        }
        Ok(())
    }

    pub fn finish_file(
        mut self,
        space: &CatalogSpace,
        part: &str,
        counts: Vec<ComponentCounts>,
    ) -> io::Result<()> {
        let (buckets, rows_checksum) = (self.buckets, self.rows_hasher.digest());
        let header =
            Header { space: space.clone(), part: part.into(), counts, buckets, rows_checksum };
        let bytes = bincode::serde::encode_to_vec(header, get_header_encoding())
            .expect("plain data always encodes");
        self.output.write_all(&bytes)?;
        self.output.write_all(&(bytes.len() as u64).to_le_bytes())?;
        self.output.write_all(&xxh3_64_with_seed(&bytes, VERSION).to_le_bytes())?;
        self.output.flush()
    }
}
