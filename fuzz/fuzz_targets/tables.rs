//! Overwrites bytes of a table with each kind of index, and corrects its checksums so that it is
//! read in full. Any error is acceptable, and a panic is not.
#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use hostile::{FIXTURES, RawTable, query_all, verify_table};
use puzzlebase::{AnyTablebase, Selection};
use tempfile::TempDir;

/// Sliding blocks with a counted index: reduced by symmetry, with every rule, and with loose goals.
const COUNTED_POSITIONS: [&str; 3] = [
    "AABC/AAD./E.../....:..../.AA./.AA./....",
    "AAB./CCB./..D.:..AA/..../....;rails;door 0,3;alike AC",
    "AABB/CDD./....:..../..AA/...C",
];

static SEED_TABLES: LazyLock<Vec<SeedTable>> = LazyLock::new(|| {
    let fixtures = FIXTURES.map(|(puzzle, position, _)| SeedTable::from_position(puzzle, position));
    let counted = COUNTED_POSITIONS.map(|position| SeedTable::from_position("klotski", position));
    // A split block has enough states on this floor for an index of strips.
    let floor = "/oooooooooooooooooooooooo".repeat(11);
    let level = format!("SooCoooooooooooooooooooT{floor};C: split 1,0 11,23");
    let strips = SeedTable::from_position("bloxorz", &level);
    fixtures.into_iter().chain(counted).chain([strips]).collect()
});

/// An intact table, which is the only one in its directory.
struct SeedTable {
    puzzle: &'static str,
    position: String,
    directory: TempDir,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl SeedTable {
    fn from_position(puzzle: &'static str, position: &str) -> Self {
        let directory = TempDir::new().unwrap();
        let tables = AnyTablebase::open(puzzle, directory.path()).unwrap();
        let selection = Selection::Like(tables.parse(position).unwrap());
        let path = tables.generate(&selection).unwrap().remove(0).path;
        let bytes = fs::read(&path).unwrap();
        Self { puzzle, position: position.into(), directory, path, bytes }
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u32, u8)>)| {
    let (table_index, edits) = input;
    if edits.is_empty() {
        return;
    }
    let seed = &SEED_TABLES[usize::from(table_index) % SEED_TABLES.len()];
    let mut table = RawTable(seed.bytes.clone());
    for (offset_from_end, byte) in edits {
        // The header and the index are at the end of the file.
        table.0[seed.bytes.len() - 1 - offset_from_end as usize % seed.bytes.len()] = byte;
    }
    table.update_checksums();
    // Tables are read-only.
    fs::remove_file(&seed.path).unwrap();
    fs::write(&seed.path, &table.0).unwrap();
    let _ = query_all(seed.directory.path(), seed.puzzle, &seed.position);
    let _ = verify_table(&seed.path, seed.puzzle);
});
