//! The preamble that starts a file, and the header that ends it.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: &[u8; 8] = b"PUZZLEDB";
/// A table has the oldest version that can describe it. Version 2 adds the name of the index, and
/// version 3 adds the coverage.
const NEWEST_VERSION: u32 = 3;

/// The coverage word of a table that holds only the states reachable from one start.
const PARTIAL_COVERAGE: [u8; 8] = 1u64.to_le_bytes();
pub const PREAMBLE_BYTES: usize = 40;

/// The limit keeps a corrupt length from making the decoder allocate without bound.
fn get_encoding() -> impl Config {
    config::legacy().with_limit::<{ 1 << 20 }>()
}

/// What a table holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableMetadata {
    pub puzzle: String,
    pub metric: String,
    /// The name of the rules.
    pub name: String,
    /// A position of the table in one-line form, from which its rules can be read back.
    pub sample: String,
    /// The name of the index, which is kept at the end of the header.
    #[serde(skip)]
    pub index: String,
    /// Whether it holds only the states that are reachable from one start.
    #[serde(skip)]
    pub is_partial: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub metadata: TableMetadata,
    pub slices: Vec<SliceHeader>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SliceHeader {
    /// How many ranks the slice spans.
    pub size: u64,
    pub index: Section,
    pub directory: Section,
    pub census: Section,
}

/// A checksummed range of the file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Section {
    pub offset: u64,
    pub bytes: u64,
    pub checksum: u64,
}

/// The checksum is seeded with the offset, so that intact bytes at the wrong offset fail too.
pub fn compute_checksum(offset: u64, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, offset)
}

impl Header {
    pub fn version(&self) -> u32 {
        match &self.metadata {
            TableMetadata { is_partial: true, .. } => 3,
            TableMetadata { index, .. } if !index.is_empty() => 2,
            _ => 1,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fields = bincode::serde::encode_to_vec(self, get_encoding());
        let mut bytes = fields.expect("plain data always encodes");
        if self.metadata.is_partial {
            bytes.extend(PARTIAL_COVERAGE);
        }
        bytes.extend(self.metadata.index.bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8], version: u32) -> Option<Self> {
        let (mut header, decoded_length): (Self, _) =
            bincode::serde::decode_from_slice(bytes, get_encoding()).ok()?;
        let mut rest = &bytes[decoded_length..];
        if version == 3 {
            rest = rest.strip_prefix(&PARTIAL_COVERAGE)?;
            header.metadata.is_partial = true;
        }
        header.metadata.index = str::from_utf8(rest).ok()?.into();
        (header.version() == version).then_some(header)
    }
}

/// Why a preamble cannot be used.
pub enum PreambleError {
    Damaged(String),
    Newer(u32),
}

pub fn write_preamble(header: Section, version: u32) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(version.to_le_bytes());
    bytes.extend((header.bytes as u32).to_le_bytes());
    bytes.extend(header.offset.to_le_bytes());
    bytes.extend(header.checksum.to_le_bytes());
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// Finds the header of a whole file, and its version.
pub fn read_preamble(file: &[u8]) -> Result<(Section, u32), PreambleError> {
    let fail = |reason: String| Err(PreambleError::Damaged(reason));
    if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return fail("it does not start like a puzzlebase table".into());
    }
    let Some(&[_, sizes, offset, checksum, preamble_checksum]) =
        file.as_chunks::<8>().0.first_chunk()
    else {
        return fail(format!(
            "it has only {}",
            crate::util::humanize::format_quantity(file.len() as u64, "bytes")
        ));
    };
    let [sizes, offset, checksum, preamble_checksum] =
        [sizes, offset, checksum, preamble_checksum].map(u64::from_le_bytes);
    let (version, bytes) = (sizes as u32, sizes >> 32);
    match (preamble_checksum == xxh3_64(&file[..PREAMBLE_BYTES - 8]), version) {
        (true, 1..=NEWEST_VERSION) => {}
        (true, later) if later > NEWEST_VERSION => return Err(PreambleError::Newer(later)),
        (false, 1..=NEWEST_VERSION) => return fail("its preamble fails its checksum".into()),
        (_, other) => {
            return fail(format!(
                "it claims format version {other} but its preamble is corrupt \
                 (if a newer release wrote it, upgrade puzzlebase)"
            ));
        }
    }
    let expected = offset.saturating_add(bytes);
    if expected != file.len() as u64 {
        return fail(format!("it has {} bytes, not {expected}", file.len()));
    }
    Ok((Section { offset, bytes, checksum }, version))
}
