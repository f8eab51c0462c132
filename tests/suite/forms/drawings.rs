//! Boards inside quotes, arrays and frames, and as `solve` draws them.

use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, Puzzle};

use super::{BLOXORZ, KLOTSKI, LUNAR, assert_parses_as, assert_rejected, draw_solution};

/// A board's rows as programs and pictures hold them.
fn list_wrapped_variants(line: &str) -> Vec<String> {
    let rows = Vec::from_iter(line.split('/'));
    let join_rows = |before: &str, after: &str, between: &str| {
        Vec::from_iter(rows.iter().map(|row| format!("{before}{row}{after}"))).join(between)
    };
    let join_cells = |gap: &str| {
        let row = |row: &&str| Vec::from_iter(row.chars().map(String::from)).join(gap);
        Vec::from_iter(rows.iter().map(row))
    };
    let edge = "-".repeat(rows[0].len());
    vec![
        format!("'{line}'"),
        format!("“{line}”"),
        join_rows("", "", " / "),
        format!("\"{}\"", join_rows("", "\\n", "")),
        format!("String board = {};", join_rows("\"", "\"", " +\n    ")),
        format!("[\n{}\n]", join_rows("  \"", "\"", ",\n")),
        format!("board = [{}]", join_rows("'", "'", ", ")),
        format!("[['{}']]", join_cells("', '").join("'],\n ['")),
        format!("'''\n{}'''", join_rows("    ", "\n", "")),
        format!("| {} |", join_cells(" | ").join(" |\n| ").replacen('\n', "\n|---|---|\n", 1)),
        format!("+{edge}+\n{}+{edge}+", join_rows("|", "|\n", "")),
        format!("Framed\n┌─┐\n│ {} │\n└─┘", join_cells(" ").join(" │\n│ ")),
        format!("+-+\n| {} |\n+-+", join_cells(" | ").join(" |\n+-+\n| ")),
    ]
}

#[test]
fn quotes_arrays_and_frames_are_removed() {
    fn check_wrappers<P: Puzzle>(typed: &str, line: &str) {
        list_wrapped_variants(typed).iter().for_each(|text| assert_parses_as::<P>(text, line));
    }
    check_wrappers::<Klotski>(KLOTSKI[0], KLOTSKI[0]);
    check_wrappers::<Lunar>(LUNAR[0], LUNAR[0]);
    check_wrappers::<Lunar>("20304/00000/50000/00000/60001", LUNAR[0]);
    check_wrappers::<Bloxorz>(BLOXORZ[0], BLOXORZ[0]);
    assert_parses_as::<Klotski>(
        "+--+\n| AA |\n| AA |\n|    |\n|    |\n|B   |\n+-  -+",
        ".AA./.AA./..../..../B...",
    );
}

#[test]
fn our_drawings_read_back() {
    fn check_drawings<P: Puzzle>(position: &str) {
        let boards = draw_solution::<P>(position);
        assert!(boards.len() > 1);
        boards.iter().for_each(|(line, board)| assert_parses_as::<P>(board, line));
    }
    check_drawings::<Klotski>("classic");
    check_drawings::<Lunar>("challenge-39");
    check_drawings::<Lunar>("#...#/...../1..2./...../#..4#");
    ["c4x4:C710,10", "c3x3:F90,5", "t1x2#1", "t2x1#5"].into_iter().for_each(check_drawings::<Cube>);
    let level = draw_solution::<Bloxorz>("fragile");
    assert_parses_as::<Bloxorz>(&level[0].1, &level[0].0);
    assert_rejected::<Bloxorz>(&[
        (&level[1].1, "under a lying block"),
        (&draw_solution::<Bloxorz>("soft-switch")[0].1, "what its switches"),
        (&draw_solution::<Bloxorz>("splitter")[0].1, "what its switches"),
    ]);
    assert_rejected::<Klotski>(&[(
        "A A B B\nA A C C\nD E F F\n_ G H H\nI J . K",
        "not the usual one",
    )]);
}
