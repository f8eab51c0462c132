//! Reads arbitrary bytes as a catalog. Their checksums are recomputed, so that they reach the
//! decoders. A catalog of a 3x3 or 4x4 board makes a good seed for the corpus.
#![no_main]

use puzzlebase::{
    Amount, BuildPolicy, Export, Field, Klotski, Puzzle, RushHour, Scope, Selection, Tablebase,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const PREAMBLE_BYTES: usize = 16;

/// Recomputes the checksums of the header and of each row. Fails if there is no room for a header.
fn update_checksums(file: &mut [u8]) -> Option<()> {
    let (rest, checksum) = file.get_mut(PREAMBLE_BYTES..)?.split_last_chunk_mut()?;
    let (rest, header_length) = rest.split_last_chunk_mut()?;
    let header_length = usize::try_from(u64::from_le_bytes(*header_length)).ok()?;
    let (rows, header) = rest.split_at_mut(rest.len().checked_sub(header_length)?);
    *checksum = xxh3_64_with_seed(header, 1).to_le_bytes();
    for (index, row) in (0..).zip(rows.chunks_exact_mut(24)) {
        let (data, checksum) = row.split_at_mut(20);
        checksum.copy_from_slice(&xxh3_64_with_seed(data, index).to_le_bytes()[..4]);
    }
    Some(())
}

/// Any error is acceptable, and a panic is not.
fn read_catalog<P: Puzzle>(file: &[u8], scope: Scope) -> puzzlebase::Result<()> {
    let tables = Tablebase::<P>::in_memory().with_build_policy(BuildPolicy::Never);
    tables.add_table(file.to_vec())?;
    let selection = Selection::Scope(scope);
    tables.stats(&selection)?;
    let fields = vec![Field::Position, Field::Distance];
    let request = Export { selection, amount: Amount::All, fields, ..Export::default() };
    tables.export(&request)?.to_vec()?;
    tables.verify(&request.selection).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    update_checksums(&mut file);
    let blocks = Scope::default().with("size", "3x3").with("shapes", "polyominoes");
    let _ = read_catalog::<Klotski>(&file, blocks);
    let _ = read_catalog::<RushHour>(&file, Scope::default().with("size", "4x4"));
});
