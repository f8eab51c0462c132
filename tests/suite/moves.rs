//! Playing typed moves.

use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, Metric, Puzzle, Status};

use crate::common::{open_each_metric, open_tables, run};

/// Plays `moves`, and returns the resulting position or the error.
fn play_moves<P: Puzzle>(position: &str, moves: &str) -> Result<String, String> {
    let tables = open_tables::<P>();
    let mut game = tables.game(P::parse(position).unwrap()).unwrap();
    game.play_text(moves).map(|()| game.position().to_string()).map_err(|error| error.to_string())
}

#[test]
fn other_programs_spellings_are_read() {
    let digits = "1002/1002/3554/3674/8..9";
    for moves in ["6:DR 7:L", "6:d,6:r,7:l", "#6 DOWN RIGHT\n#7 LEFT", "1. 6 down right 2. 7 left"]
    {
        assert_eq!(play_moves::<Klotski>(digits, moves).unwrap(), "1002/1002/3554/37.4/8.69");
    }
    for moves in ["1:U 1:L", "1:UL", "Red - Up\nRed - Left", "r up, r left"] {
        assert_eq!(
            play_moves::<Lunar>("challenge-1", moves).unwrap(),
            "....2/..31./.4.../...5./....."
        );
    }
    let rolls = [
        "RRD",
        "r, r, d",
        "Right -> Right -> Down",
        "(1) R (2) R (3) D",
        "roll right, R, then down.",
    ];
    for moves in rolls.into_iter().chain([
        "Right (2), Down",
        "R2D",
        "right x2 D",
        "R×2 D",
        "right twice, down",
    ]) {
        assert!(play_moves::<Bloxorz>("level-1", moves).unwrap().ends_with(";@: 2,4 3,4"));
    }
}

#[test]
fn on_rails_a_sign_gives_the_direction() {
    let cars = "ooooooooooooAAoBoooooBoooooooooooooo";
    for (signed, canonical) in [("B+1 A+4", "B:D A:RRRR"), ("b-2, A+3, A-1.", "B:UU A:RRR A:L")] {
        assert_eq!(
            play_moves::<Klotski>(cars, signed).unwrap(),
            play_moves::<Klotski>(cars, canonical).unwrap()
        );
    }
    let get_status = |position, reply| {
        open_tables().score(&Klotski::parse(position).unwrap(), reply).unwrap().status
    };
    assert_eq!(get_status(cars, "Here it is: **B+1 A+4**"), Status::Optimal);
    for unreadable in ["B+", "B++1", "B+0", "B+1 or rather: B-2 A+4"] {
        assert_eq!(get_status(cars, unreadable), Status::Unreadable, "{unreadable}");
    }
    assert_eq!(get_status("classic", "E+1"), Status::Unreadable, "it could go either way");
}

#[test]
fn a_character_that_might_mean_something_is_never_dropped() {
    for moves in [
        "R_D",
        "R ? D",
        "R' D",
        "RR (2)",
        "R0",
        "Right 2. Down 1.",
        "R 2",
        "R > > D",
        "R … D",
        "2R",
        "R99999",
    ] {
        let score = open_tables().score(&Bloxorz::parse("level-1").unwrap(), moves).unwrap();
        assert_eq!(score.status, Status::Unreadable, "{moves}");
    }
    let expected = Ok("..../..../..AA/..AA/....".into());
    for moves in ["A:D2R", "A down (2) right", "Step 1: A:DD\nStep 2: move piece A to the right"] {
        assert_eq!(play_moves::<Klotski>(".AA./.AA./..../..../....", moves), expected, "{moves}");
    }
}

#[test]
fn moves_in_words_read_back() {
    fn describe_solution<P: Puzzle>(text: &str) -> String {
        let (tables, position) = (open_tables::<P>(), P::parse(text).unwrap());
        let moves = tables.solve(&position).unwrap().moves;
        let words = Vec::from_iter(moves.iter().map(|step| step.0.describe(&position))).join(". ");
        assert_eq!(tables.score(&position, &words).unwrap().status, Status::Optimal, "{words}");
        words
    }
    assert!(describe_solution::<Lunar>("challenge-39").starts_with("Orange: right. Green: right"));
    assert!(
        describe_solution::<Lunar>("XY..2/...../3..4.").contains("X: "),
        "red would be ambiguous"
    );
    assert!(describe_solution::<Klotski>("classic").contains("H: up, right"));
    assert!(describe_solution::<Bloxorz>("teamwork").contains("switch, "));
}

#[test]
fn the_first_illegal_move_is_named_with_its_cause() {
    for (result, expected) in [
        (
            play_moves::<Klotski>("classic", "I:R A:D"),
            "move 2, `A:D`, is illegal: piece A cannot go down: piece E",
        ),
        (play_moves::<Klotski>("classic", "I:D"), "the edge"),
        (play_moves::<Klotski>("classic", "Z:D"), "no piece Z"),
        (
            play_moves::<Lunar>("challenge-1", "1:U 1:D"),
            "move 2, `1:D`, is illegal: robot 1 cannot go down",
        ),
        (play_moves::<Lunar>("challenge-1", "1:ULDL 3:D"), "already solved"),
        (play_moves::<Cube>("c4x4:C710,10", "RR"), "move 2"),
        (play_moves::<Bloxorz>("level-1", "L"), "fall off"),
        (play_moves::<Bloxorz>("level-1", "SR"), "no other half"),
        (play_moves::<Bloxorz>("level-1", "RQ"), "`RQ` is not a move"),
    ] {
        assert!(
            result.as_ref().is_err_and(|error| error.contains(expected)),
            "{expected}: {result:?}"
        );
    }
    run("solve cube c4x4:C710,10 --after RR").assert_exit_status(2, &["move 2"]);
}

#[test]
fn each_metric_counts_the_same_tokens_differently() {
    let classic = Klotski::parse("classic").unwrap();
    let score_moves =
        |tables: puzzlebase::Tablebase<_>| tables.score(&classic, "I:RR G:D G:L").unwrap();
    assert_eq!(
        open_each_metric().map(|tables| score_moves(tables).length).collect::<Vec<_>>(),
        [2, 3, 4]
    );
    let by_moves = open_tables().with_metric(Metric::Moves).unwrap();
    let score = by_moves.score(&Lunar::parse("challenge-1").unwrap(), "1:U 1:L 1:D 1:L").unwrap();
    assert_eq!((score.status, score.length), (Status::Optimal, 1));
}
