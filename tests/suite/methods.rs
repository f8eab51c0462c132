//! Answers by a forward search, where there is no table.

use puzzlebase::{
    Amount, Bloxorz, Cube, Export, Klotski, Lunar, Method, Puzzle, Selection, Tablebase,
};

use crate::common::{Sandbox, list_file_names, open_each_metric, search_plainly};
use crate::plain;

/// Tries a position, and others of its table at every distance.
fn assert_search_matches_table<P: Puzzle>(text: &str) {
    let position = P::parse(text).unwrap();
    let selection = Selection::Like(position.clone());
    for tables in open_each_metric::<P>() {
        let metric = tables.metric();
        tables.generate(&selection).unwrap();
        let request = Export {
            selection: selection.clone(),
            amount: Amount::Spread(12),
            ..Export::default()
        };
        let rows = tables.export(&request).unwrap().to_vec().unwrap();
        let mut search_count = 0;
        for position in rows.iter().map(|row| &row.position).chain([&position]) {
            let sandbox = Sandbox::without_tables();
            let open_empty =
                || Tablebase::<P>::open(&sandbox.tables_directory).with_metric(metric).unwrap();
            let (found, expected) =
                (open_empty().solve(position).unwrap(), tables.solve(position).unwrap());
            assert_eq!(expected.method, Method::Table);
            search_count += usize::from(found.method != Method::Table);
            assert_eq!(
                (found.distance, found.moves, found.best_moves),
                (expected.distance, expected.moves, expected.best_moves),
                "{position} in {metric}"
            );
            assert_eq!(open_empty().distance(position).unwrap(), expected.distance, "{position}");
            let counts = [&open_empty(), &tables].map(|it| it.count_solutions(position).unwrap());
            assert_eq!(counts[0], counts[1], "{position} in {metric}");
        }
        assert!(
            search_count >= 3,
            "{text} in {metric}: only {search_count} answers came from a search"
        );
    }
}

#[test]
fn a_search_gives_what_a_table_gives() {
    assert_search_matches_table::<Klotski>("quzzle");
    assert_search_matches_table::<Klotski>("AAB/A.B/C.#:.../AA./A.#");
    assert_search_matches_table::<Lunar>("1.2...3/......./.4...5./......./6......");
    assert_search_matches_table::<Lunar>("XY..2/...../3..4.");
    assert_search_matches_table::<Cube>("c3x3:F90,5");
    assert_search_matches_table::<Cube>("t1x2:0198,5");
    assert_search_matches_table::<Bloxorz>("teamwork");
    assert_search_matches_table::<Bloxorz>("finale");
}

#[test]
fn a_long_list_of_different_levels_leaves_no_files_and_few_notes() {
    let mut random = fastrand::Rng::with_seed(13);
    let level = |_| {
        let mut tiles = *b"STooooooooooooooooooooooo-----";
        random.shuffle(&mut tiles);
        Vec::from_iter(tiles.chunks(6).map(String::from_utf8_lossy)).join("/")
    };
    let levels: Vec<String> = (0..3000).map(level).collect();
    let expected = |level: &String| match search_plainly::<plain::Bloxorz>(level, "rolls") {
        Some(distance) => format!("{distance}\n"),
        None => "unsolvable\n".into(),
    };
    let sandbox = Sandbox::without_tables();
    let answers = sandbox.run_with_input("query bloxorz", levels.join("\n"));
    assert!(answers.stderr.lines().count() <= 1, "{}", answers.stderr);
    assert!(answers.assert_success() == levels.iter().map(expected).collect::<String>());
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
}
