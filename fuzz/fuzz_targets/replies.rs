//! Any text, as a model's reply: without labels, with colour names, and with signed moves.
#![no_main]

use std::sync::LazyLock;

use hostile::{FIXTURES, check_reply_parser};
use puzzlebase::{Bloxorz, Lunar, RushHour, Tablebase};

static BLOXORZ: LazyLock<Tablebase<Bloxorz>> = LazyLock::new(Tablebase::in_memory);
static LUNAR: LazyLock<Tablebase<Lunar>> = LazyLock::new(Tablebase::in_memory);
static RUSH_HOUR: LazyLock<Tablebase<RushHour>> = LazyLock::new(Tablebase::in_memory);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reply = String::from_utf8_lossy(bytes);
    check_reply_parser(&BLOXORZ, &FIXTURES[0].1.parse().unwrap(), &reply);
    check_reply_parser(&LUNAR, &FIXTURES[5].1.parse().unwrap(), &reply);
    check_reply_parser(&RUSH_HOUR, &"..../AAB./..B./....".parse().unwrap(), &reply);
});
