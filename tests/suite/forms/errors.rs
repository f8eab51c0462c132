//! Invalid, ambiguous and oversized positions are rejected with their cause.

use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, MAX_POSITION_BYTES};

use super::{CUBE, assert_rejected};

#[test]
fn a_text_with_two_interpretations_is_rejected_with_both() {
    assert_rejected::<Klotski>(&[
        (" A.\nB.\n:\n ..\n.A", "`.A./B..:.../.A.` or `A./B.:../.A`"),
        ("1122/1133/4455/7766/0000", "or `1122/1133/4455/7766/....`"),
    ]);
    assert_rejected::<Lunar>(&[
        ("000\n012\n000", "`.../.12/...` or `...../.12../...../...../.....`"),
        ("Card one\n\n 1 2", "`.1.2./...../...../...../.....` or `...../.1.2./"),
    ]);
}

#[test]
fn a_bad_position_is_rejected_with_its_cell_and_cause() {
    assert_rejected::<Klotski>(&[
        ("2442/2442/0330/2112/2112", "do not touch"),
        ("BAAC/BAAC/DEEF/DGH/I..J", "row 3"),
        ("BAAC/BAAC/DEEF/DGHF/I.?J", "row 4, column 2"),
        ("BA.C/BA.C/DEEF/DGHF/I..J", "0 2x2 pieces"),
        ("B\n1 0\nV\n2 1", "line 4: the vertical piece at column 2, row 1 overlaps"),
        ("B\n3 0", "off the 4x5 board"),
        ("AA./AA./...", "give the goal"),
        ("AA./.../...:A../A../...", "another in the goal"),
        ("FFFFFFFFF", "not a common code"),
        ("KLMN\nBAAC\nBAAC\nDEEF\nDGHF\nI..J", "4x6"),
        ("2113\n2113\n4556\n4776\n700", "row 4"),
        ("Smal 0 4\nBig 1 0", "A position looks like `BAAC/"),
        ("BAAC/BAAC/DEEF/DGHF/IooJ", "unless `o` stands for one"),
        ("BAACBAACDEEFDGHFI.J", "20 or 36 cells"),
        ("11<>/11<2/^..v/v<>2/<>22", "'<' at row 1, column 2"),
        ("+-  -+\n|BAAC|\n|BAAC|\n|DEEF|\n|DGHF|\n|I..J|\n+----+", "row 0"),
        ("BAAC/BAAC/DEEF/DGHF/I..J\nBAAC/BAAC/DEEF/DGHF/I.J.", "a list of positions"),
        ("clasic", "Did you mean `classic`"),
        ("", "empty"),
    ]);
    assert_rejected::<Lunar>(&[
        ("2 3 4\n\n5    6\n\n    1", "beyond the fifth column"),
        ("2.3.4/...../5..../...../6....", "no red"),
        ("1.../..../..2./....", "odd"),
        ("1.1.1/..2../1....", "limit is 3"),
        ("1..../..#../..2..", "centre"),
        ("2\t3\n1", "any number of cells"),
        ("0000/0120/0000/0000", "odd"),
        ("10100/00000/00200/00000/00010", "several `1`s"),
        ("g...r/...../y..q./...../o....", "`Q` is no colour"),
        ("g...x/...../y..../...../o....", "`X` is no colour"),
        ("1...2", "a board has rows"),
    ]);
    assert_rejected::<Cube>(&[
        ("c4x4:C710,16", "from 0 to 15"),
        ("c4x4:C710,x", "not a cell"),
        ("c4x4:C71,1", "4 hex digits"),
        ("c4x4:C7G0,1", "not a hex digit"),
        ("c3x3:FF8,0+40", "6 faces"),
        ("c2x3:FC,0", "needs more"),
        ("i3x3#1", "3.2e19 states"),
        (&CUBE[3].replace("Cube", "Flip"), "not Cube"),
        (&CUBE[3].replace("STATEPOS:1:1", "STATEPOS:1:9"), "STATEPOS"),
    ]);
    assert_rejected::<Bloxorz>(&[
        ("ooo/oSo", "no hole"),
        ("So#oo\nooooT", "'#' at row 0, column 2"),
        ("Sooo\n oooo\n  oooT", "write `-` for void"),
        ("ABC\nSoooT", "`A` at row 0, column 0"),
        ("OOO\nSoooT", "`O` at row 0, column 0"),
        ("oSo/oSo/oTo", "more than one start"),
        ("oSa/oTo", "`a` at row 0, column 2"),
        ("oSA/oTo;A: soft on b", "not a bridge"),
        ("oSA/oTo;A: split 0,0 1,0", "side by side"),
        ("oSA/oT-;A: split 0,0 1,2", "on void"),
    ]);
}

#[test]
fn input_past_a_limit_is_rejected() {
    assert_rejected::<Klotski>(&[
        (&".".repeat(MAX_POSITION_BYTES + 1), "too long"),
        (&["A..........."; 12].join("/"), "128 cells"),
    ]);
    assert_rejected::<Lunar>(&[(&["1........"; 9].join("/"), "64 cells")]);
    assert_rejected::<Lunar>(&[(
        &format!("1.{}{}/.", "/.".repeat(900), " ".repeat(1_000_000)),
        "far larger",
    )]);
    assert_rejected::<Klotski>(&[(
        &vec!["A".to_owned() + &"[".repeat(999); 1000].join("/"),
        "'['",
    )]);
    assert_rejected::<Cube>(&[("c99999999999x99999999999:0,0", "64 cells")]);
    assert_rejected::<Bloxorz>(&[(&format!("ST{}", "o".repeat(99)), "limit is 100")]);
    #[cfg(unix)]
    crate::common::run("solve lunar /dev/zero").assert_exit_status(2, &["too long"]);
}
