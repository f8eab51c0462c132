//! Randomly mutated positions, replies and lists: the fuzzers' properties, with fixed seeds.

use fastrand::Rng;

use super::list_samples;
use crate::common::open_tables;
use crate::hostile;

/// What a mutation may insert.
const FRAGMENTS: [&str; 48] = [
    ".",
    "/",
    ":",
    ";",
    ",",
    "#",
    "@",
    "-",
    "~",
    "+",
    " ",
    "\t",
    "\n",
    "\r",
    "\"",
    "0",
    "1",
    "9",
    "A",
    "E",
    "X",
    "S",
    "T",
    "a",
    "o",
    "x",
    "曹",
    "\u{FEFF}",
    "(",
    ")",
    "→",
    "↑",
    "：",
    "<",
    ">",
    "|",
    "*",
    "\\",
    "{",
    "}",
    "```",
    "<answer>",
    "</think>",
    "answer is ",
    "\\boxed{",
    "\n\n",
    "position",
    "'",
];

/// Returns `text` with a few characters deleted, inserted, replaced or repeated.
fn mutate_text(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=chars.len());
        let end = (start + rng.usize(..3)).min(chars.len());
        let replacement = match rng.u8(..5) {
            0 => chars[start..chars.len().min(start + 12)].to_vec(),
            _ => rng.choice(FRAGMENTS).unwrap().chars().collect(),
        };
        chars.splice(start..end, replacement);
    }
    chars.into_iter().collect()
}

#[test]
fn mutated_positions_round_trip_or_are_rejected() {
    let (mut rng, samples) = (Rng::with_seed(6), list_samples());
    for _ in 0..20_000 {
        let sample = rng.choice(&samples).unwrap();
        hostile::check_position_parsers(&mutate_text(&mut rng, sample));
    }
}

#[test]
fn mutated_replies_are_scored() {
    fn check_mutations<P: puzzlebase::Puzzle>(position: &str, replies: [&str; 2]) {
        let (mut rng, tables, position) =
            (Rng::with_seed(7), open_tables(), P::parse(position).unwrap());
        for reply in replies.iter().cycle().take(4000) {
            hostile::check_reply_parser(&tables, &position, &mutate_text(&mut rng, reply));
        }
    }
    check_mutations::<puzzlebase::Klotski>("classic", ["1. I:R, #D DOWN 2) G:DR", "I:→ (a) G ↓"]);
    check_mutations::<puzzlebase::RushHour>("..../AAB./..B./....", ["BB+1 A+2", "B down 1. A-1"]);
    check_mutations::<puzzlebase::Lunar>(
        "challenge-1",
        ["Red - Up, 1:L 1:DL", "<think>No.</think> Answer: 1:U\n1:L (2 slides)\n\nDone."],
    );
    check_mutations::<puzzlebase::Bloxorz>("splitter", ["Right -> RDSU switch down", "→ x 2 ↓"]);
}

#[test]
fn mutated_lists_are_parsed_or_rejected() {
    let samples = [
        "Title\nposition,note\nSooT,\"a,\nb\"\n\"SoT\",5\" wide\n",
        "position\nSooT\n\"So\noT\"\n",
        "{\"position\": \"SooT\", \"metric\": \"rolls\"}\n{\"position\": \"So\\u0054\"}\n",
        "level-1\nSooT\n",
    ];
    let mut rng = Rng::with_seed(9);
    for sample in samples.iter().cycle().take(2000) {
        hostile::check_list_parser("bloxorz", &mutate_text(&mut rng, sample));
    }
}
