//! Any text, as a list of positions.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for puzzle in &puzzlebase::PUZZLES {
        hostile::check_list_parser(puzzle.name, &String::from_utf8_lossy(bytes));
    }
});
