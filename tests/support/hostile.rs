//! Properties that hold for any input. The fuzzers and the seeded tests both check them.

use std::path::Path;

use puzzlebase::{
    Amount, AnyTablebase, Bloxorz, Cube, Error, Export, Field, Klotski, Lunar, NPuzzle,
    PositionList, Puzzle, RushHour, Selection, Status, Tablebase,
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Checks that for each puzzle `text` is an input error, or a position that round-trips and draws.
pub fn check_position_parsers(text: &str) {
    fn check_parser<P: Puzzle>(text: &str) {
        match P::parse(text) {
            Err(error) => assert!(matches!(error, Error::Position(_)), "{text:?}: {error}"),
            Ok(position) => {
                let line = position.to_string();
                assert_eq!(P::parse(&line).ok().as_ref(), Some(&position), "{text:?}");
                assert!(!position.draw(None).figures.is_empty());
                let _ = position.rules(P::METRICS[0].0);
            }
        }
    }
    check_parser::<Klotski>(text);
    check_parser::<RushHour>(text);
    check_parser::<NPuzzle>(text);
    check_parser::<Lunar>(text);
    check_parser::<Cube>(text);
    check_parser::<Bloxorz>(text);
}

/// Checks that `reply` gets a consistent score, and that the reply parser agrees with the move
/// parser on any text that is nothing but legal moves.
pub fn check_reply_parser<P: Puzzle>(tables: &Tablebase<P>, position: &P, reply: &str) {
    let score = tables.score(position, reply).unwrap();
    let is_rejected = matches!(score.status, Status::Illegal | Status::Unreadable);
    assert_eq!(score.reason.is_some(), is_rejected, "{reply:?}");
    assert_eq!(score.length, score.distances.len(), "{reply:?}");
    assert!((0.0..=1.0).contains(&score.reward), "{reply:?}");
    let mut game = tables.game(position.clone()).unwrap();
    // These characters can select a part of the reply as its answer.
    if game.play_text(reply).is_ok() && !reply.contains(['<', '`', '(', '[']) {
        assert!(!is_rejected && score.distances == game.distances(), "{reply:?}: {score:?}");
    }
}

/// Checks that `text` is an input error or a list, and that a list of bare positions has
/// a row for each line that is not blank.
pub fn check_list_parser(puzzle: &str, text: &str) {
    match AnyTablebase::open(puzzle, "").unwrap().parse_list(text) {
        Err(error) => assert!(matches!(error, Error::Position(_)), "{text:?}: {error}"),
        Ok(PositionList::Rows(rows))
            if !text.to_lowercase().contains("position") && !text.contains("```") =>
        {
            let is_blank =
                |line: &&str| line.chars().all(|c| c.is_whitespace() || ",;".contains(c));
            let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']);
            assert_eq!(rows.len(), lines.filter(|line| !is_blank(line)).count(), "{text:?}");
        }
        Ok(_) => {}
    }
}

/// Small tables in format version 1, each with one of its positions and that position's distance.
pub const FIXTURES: [(&str, &str, u32); 6] = [
    ("bloxorz", "teamwork", 33),
    ("cube", "c3x3:F90,5", 11),
    ("cube", "t1x2:0198,5", 7),
    ("klotski", ".BC/AAD/.ED:.../.../.AA", 9),
    ("lunar", "1.23./....4/.5...", 7),
    ("lunar", "XY..2/...../3..4.", 8),
];

/// Returns the distance, the histogram and some exported rows of the table of `position`, as text.
pub fn query_all(directory: &Path, puzzle: &str, position: &str) -> Result<String, Error> {
    let tables = AnyTablebase::open(puzzle, directory)?;
    let position = tables.parse(position)?;
    let distance = tables.solve(&position)?.distance;
    let selection = Selection::Like(position);
    let histogram = tables.stats(&selection)?.histogram;
    let (amount, fields, mut rows) = (Amount::Spread(6), Field::ALL.into(), Vec::new());
    let request = Export { selection, amount, fields, ..Export::default() };
    tables.export(&request)?.write(puzzlebase::Format::Jsonl, &mut rows)?;
    Ok(format!("{distance:?} {histogram:?} {}", String::from_utf8_lossy(&rows)))
}

pub fn verify_table(table: &Path, puzzle: &str) -> Result<(), Error> {
    AnyTablebase::open(puzzle, "")?.verify_file(table).map(drop)
}

/// A table file, read and changed by `docs/format.md` alone.
pub struct RawTable(pub Vec<u8>);

impl RawTable {
    pub fn read_word(&self, offset: usize) -> Option<usize> {
        Some(u64::from_le_bytes(*self.0.get(offset..)?.first_chunk()?) as usize)
    }

    /// Stores at `checksum_offset` the checksum of the `length` bytes at `offset`.
    fn write_checksum(
        &mut self,
        checksum_offset: usize,
        offset: usize,
        length: usize,
    ) -> Option<()> {
        let sum =
            xxh3_64_with_seed(self.0.get(offset..offset.checked_add(length)?)?, offset as u64);
        self.0.get_mut(checksum_offset..checksum_offset + 8)?.copy_from_slice(&sum.to_le_bytes());
        Some(())
    }

    /// The offset of each slice's entry in the header.
    pub fn list_slice_offsets(&self) -> Option<impl Iterator<Item = usize> + use<>> {
        let mut offset = self.read_word(16)?;
        for _string in 0..4 {
            offset = offset.checked_add(self.read_word(offset)?)?.checked_add(8)?;
        }
        Some((0..self.read_word(offset)?.min(64)).map(move |slice| offset + 8 + 80 * slice))
    }

    /// Makes every checksum that can be found agree with the bytes, as a faulty writer would.
    pub fn update_checksums(&mut self) -> Option<()> {
        for slice in self.list_slice_offsets()? {
            let (words, directory) =
                (self.read_word(slice)?.div_ceil(64), self.read_word(slice + 32)?);
            for block in 0..words.div_ceil(1024).min(self.0.len()) {
                let entry = directory.checked_add(16 * block)?;
                let (location, words) = (self.read_word(entry)?, (words - 1024 * block).min(1024));
                self.write_checksum(entry + 8, location >> 8, 8 * words * (location & 0xFF));
            }
            for section in [slice + 8, slice + 32, slice + 56] {
                self.write_checksum(
                    section + 16,
                    self.read_word(section)?,
                    self.read_word(section + 8)?,
                );
            }
        }
        self.write_checksum(24, self.read_word(16)?, self.read_word(8)? >> 32);
        let preamble_checksum = xxh3_64(&self.0[..32]);
        self.0.get_mut(32..40)?.copy_from_slice(&preamble_checksum.to_le_bytes());
        Some(())
    }
}
