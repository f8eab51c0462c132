//! A board with a typo is rejected, or parsed as exactly what was typed.

use std::collections::BTreeMap;

use fastrand::Rng;
use puzzlebase::{Bloxorz, Klotski, Lunar, Puzzle};

type Rows = Vec<Vec<char>>;

/// The text with one character dropped, doubled, added, changed or swapped with the next.
fn add_typo(rng: &mut Rng, text: &str) -> String {
    let mut text = Vec::from_iter(text.chars());
    let index = rng.usize(..text.len() - 1);
    let key = rng.char(' '..='~');
    let key = if rng.bool() { key } else { rng.choice(b" \n/.0#").copied().unwrap().into() };
    match rng.u8(..5) {
        0 => drop(text.remove(index)),
        1 => text.insert(index, text[index]),
        2 => text.insert(index, key),
        3 => text[index] = key,
        _ => text.swap(index, index + 1),
    }
    String::from_iter(text)
}

fn split_rows(text: &str) -> Rows {
    let lines = text.split(['/', '\n']).filter(|row| !row.trim().is_empty());
    lines.map(|row| row.chars().collect()).collect()
}

/// Checks typos of `boards`. `normalize` maps rows to what a person sees in them. A stray blank may
/// be a cell, or nothing.
fn check_typos<P: Puzzle>(boards: &[&str], normalize: fn(Rows) -> Rows) {
    let (mut rng, mut parsed_count, mut rejected_count) = (Rng::with_seed(8), 0, 0);
    let mut misread = BTreeMap::new();
    for _ in 0..20_000 {
        let board = rng.choice(boards).unwrap().replace('/', rng.choice(["/", "\n"]).unwrap());
        let text = add_typo(&mut rng, &board);
        let Ok(position) = P::parse(&text) else {
            rejected_count += 1;
            continue;
        };
        // A `;` with nothing after it says nothing, and a first `'` is how our CSV guards a cell.
        let typed = text.strip_prefix('\'').unwrap_or(&text).replace(";\n", "\n");
        let expected =
            [normalize(split_rows(&typed)), normalize(split_rows(&typed.replace(' ', "")))];
        let line = position.to_string();
        let board = line.split(':').next().unwrap();
        if !expected.contains(&normalize(split_rows(board))) {
            misread.insert(text, line);
        }
        parsed_count += 1;
    }
    assert!(misread.is_empty(), "{misread:#?}");
    assert!(
        parsed_count > 1000 && rejected_count > 1000,
        "{parsed_count} were parsed, and {rejected_count} rejected"
    );
}

fn map_cells(rows: Rows, normalize: impl Fn(char) -> char) -> Rows {
    rows.into_iter().map(|row| row.into_iter().map(&normalize).collect()).collect()
}

#[test]
fn klotski_typos_are_not_misread() {
    let boards =
        ["BAAC/BAAC/DEEF/DGHF/I..J", "aa.b/aa.b/ccde/fgde/fghh", "2113/2113/4556/4896/a00b"];
    check_typos::<Klotski>(&boards, |rows| {
        let has_empty = rows.concat().iter().any(|&c| ".@_- ".contains(c));
        map_cells(rows, |c| if ".@_- ".contains(c) || c == '0' && !has_empty { '.' } else { c })
    });
}

#[test]
fn lunar_typos_are_not_misread() {
    let boards =
        ["2.3.4/...../5..../...../6...1", "#.2.#/1...3/#.4.#", "A-B--/-----/--C-X/-----/D----"];
    check_typos::<Lunar>(&boards, |rows| {
        let mut rows = map_cells(rows, |c| match c.to_ascii_uppercase() {
            '.' | '-' | '0' | '+' => '.',
            '1' | 'X' | 'Y' | 'Z' => '1',
            '#' => '#',
            _ => '2',
        });
        // A red on the centre has left, unless it is the last.
        let middle = rows.len() / 2;
        rows[middle].get_mut(2).into_iter().filter(|c| **c == '1').for_each(|c| *c = '.');
        rows
    });
    // Among colours, only `r` is red. It is written `1`, and two are `X` and `Y`.
    check_typos::<Lunar>(&["o-g-p/-----/y----/-----/b---r"], |rows| {
        let has_cell = |c| rows.concat().contains(&c);
        let red = if has_cell('1') {
            "1"
        } else if has_cell('X') {
            "XY"
        } else {
            "rR"
        };
        let classify_robot = |c| if red.contains(c) { '1' } else { '2' };
        map_cells(rows, |c| {
            if ".-0+".contains(c) {
                '.'
            } else if c == '#' {
                c
            } else {
                classify_robot(c)
            }
        })
    });
}

#[test]
fn bloxorz_typos_are_not_misread() {
    let boards = ["ooo---/oSoooo/-ooo~o/---oTo", "ooo/oSooo/ooooooo/--ooTo", "o/So/oooT"];
    check_typos::<Bloxorz>(&boards, |rows| {
        let mut rows = map_cells(rows, |c| if c == '0' { 'o' } else { c });
        for row in &mut rows {
            // A `#` at the very end is an empty comment.
            while row.pop_if(|c| "-#".contains(*c)).is_some() {}
        }
        rows.retain(|row| !row.is_empty());
        rows
    });
}
