//! Any text, as a position of each puzzle.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hostile::check_position_parsers(&String::from_utf8_lossy(bytes));
});
