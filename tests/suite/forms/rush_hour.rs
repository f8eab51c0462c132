//! Rush Hour's text forms, as `rush-hour` and as `klotski`.

use puzzlebase::{Klotski, Metric, Puzzle, RushHour};

use super::{RUSH_HOUR, assert_parses_as, assert_rejected, draw_solution, list_saved_variants};
use crate::common::open_tables;

/// The red car is `P`, and `A` is another car.
const BOARD: &str = "AA..C./..D.C./PPD..E/..D..E/....FF/......";
const CAR_LIST: &str = "car,orientation,col,row,length\nA,H,1,1,2\nC,V,5,1,2\nD,V,3,2,3\n\
                        P,H,1,3,2\nE,V,6,3,2\nF,H,5,5,2\n";

#[test]
fn the_red_car_is_the_horizontal_car_in_the_exit_row() {
    // D goes down, E goes up, and the red car leaves.
    for red in ["P", "X", "R", "7", "*"] {
        let text = BOARD.replace('P', red);
        assert_eq!(
            open_tables().distance(&RushHour::parse(&text).unwrap()).unwrap(),
            Some(3),
            "{text}"
        );
        assert_eq!(
            open_tables().distance(&Klotski::parse(&text).unwrap()).unwrap(),
            Some(3),
            "{text}"
        );
    }
    let shared_row = "AA..../....../BB.XX./....../....../......";
    assert!(Klotski::parse(shared_row).unwrap().to_string().contains("/....XX/"));
    assert_rejected::<RushHour>(&[
        (&shared_row.replace('X', "C"), "red car is ambiguous"),
        (&shared_row.replace('B', "R"), "red car is ambiguous"),
        ("AA..../....../....../....../....../......", "no red car"),
        (&BOARD.replace("FF", "F."), "`F` is not a car"),
        ("AA../..../....", "square"),
    ]);
}

#[test]
fn every_form_gives_the_same_position() {
    let rows = BOARD.replace('/', "\n");
    let database_line = BOARD.replace('/', "").replace('.', "o");
    let open_frame =
        "+------+\n|AA  C |\n|  D C |\n|PPD  E\n|  D  E|\n|    FF|\n|      |\n+------+";
    for text in [
        BOARD.into(),
        BOARD.to_lowercase(),
        rows.replace('.', "0"),
        rows.replace("PPD..E", "PPD..E -> exit"),
        format!("03 {database_line} 120"),
        database_line,
        open_frame.into(),
        open_frame.replace("PPD  E", "PPD  E =>"),
        open_frame.replace(['|', '+', '-'], "#"),
        Klotski::parse(BOARD).unwrap().to_string(),
        CAR_LIST.into(),
        CAR_LIST.replace(',', ";"),
        "y,x,len,dir,id\n0,0,2,h,A\n0,4,2,v,C\n1,2,3,v,D\n2,0,2,h,P\n2,5,2,v,E\n4,4,2,h,F".into(),
    ] {
        list_saved_variants(&text)
            .iter()
            .for_each(|text| assert_parses_as::<RushHour>(text, BOARD));
    }
    draw_solution::<RushHour>(BOARD)
        .iter()
        .for_each(|(line, drawing)| assert_parses_as::<RushHour>(drawing, line));
}

#[test]
fn the_native_form_has_the_red_car_as_a() {
    let position = RushHour::parse("BB.../..C.#/XXC../...../.....").unwrap();
    assert_eq!(position.to_native(), "BBoooooCoxAACoooooooooooo\n");
    assert_parses_as::<RushHour>(&position.to_native(), "BB.../..C.#/AAC../...../.....");
}

#[test]
fn a_rejected_text_is_told_its_true_cause() {
    let grid = "ABBC\nABBC\nDEEF\nG.HF\nI.JK\n";
    assert_rejected::<Klotski>(&[
        (CAR_LIST, "a list of cars"),
        (&format!("{grid}\n....\n....\n....\n.BB.\n.BB."), "put `:` on that line"),
        (&format!("5 4\n{grid}"), "`5 4`, is a board size"),
        ("3\n 4 1 3\n 7 2 6\n 0 5 8", "`3`, is a board size"),
    ]);
    assert_rejected::<RushHour>(&[
        (CAR_LIST.split_once('\n').unwrap().1, "under the header"),
        ("car,orientation,col,row,length\nX,H,1,2,2\nA,H,1,3,2", "both 0-based and 1-based"),
        (&CAR_LIST.replace("A,H,1", "A,H,0"), "neither 0-based nor 1-based"),
        (&CAR_LIST.replace("A,H,1,1", "A,H,2,2"), "`A` and `D` overlap"),
        (&CAR_LIST.replace("F,H", "F,Q"), "line 7"),
        (&format!("6\n{}", BOARD.replace('/', "\n")), "is a board size"),
        ("AA../..../..../....:..AA/..../..../....;rails", "not one car at the exit"),
    ]);
}

#[test]
fn the_prompt_has_no_turns() {
    let prompt = open_tables().prompt(&RushHour::parse(BOARD).unwrap());
    assert!(prompt.contains("P P D . . E") && prompt.contains("car P touches"), "{prompt}");
    assert!(!prompt.contains("corner") && !prompt.contains(":UL"), "{prompt}");
}

#[test]
fn the_hardest_board_has_its_published_distance() {
    let tables = open_tables().with_metric(Metric::Moves).unwrap();
    assert_eq!(tables.distance(&RushHour::parse("hardest").unwrap()).unwrap(), Some(51));
}

#[test]
fn rush_hour_is_a_board_with_rails() {
    let line =
        "..#.../..B.CC/AAB.../..DD../....../EEE...:..#.../....../....AA/....../....../......;rails";
    let rows = Vec::from_iter((0..6).map(|row| &RUSH_HOUR[6 * row..][..6]));
    for text in [
        RUSH_HOUR.into(),
        RUSH_HOUR.replace('o', "."),
        format!("03 {RUSH_HOUR} 120"),
        rows.join("\n"),
        rows.join("/"),
    ] {
        list_saved_variants(&text).iter().for_each(|text| assert_parses_as::<Klotski>(text, line));
    }
    draw_solution::<Klotski>(RUSH_HOUR)
        .iter()
        .for_each(|(line, board)| assert_parses_as::<Klotski>(board, line));
    assert_rejected::<Klotski>(&[
        (&RUSH_HOUR.replace("CC", "Co"), "`C` is not a car"),
        (&RUSH_HOUR.replace('A', "o"), "no red car"),
    ]);
}
