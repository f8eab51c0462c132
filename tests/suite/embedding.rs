//! The library inside another program: read-only, in memory, and on the caller's thread pool.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use puzzlebase::{
    AnyTablebase, Bloxorz, BuildPolicy, Cube, Error, Klotski, Method, Progress, Puzzle, Selection,
    Status, Tablebase,
};
use rayon::prelude::*;

use crate::common::{Sandbox, list_file_names, search_plainly};
use crate::plain;

#[test]
fn a_read_only_tablebase_neither_builds_nor_searches() {
    let (sandbox, position) = (Sandbox::without_tables(), Cube::parse("c4x4:C710,10").unwrap());
    let reader = Tablebase::open(&sandbox.tables_directory).with_build_policy(BuildPolicy::Never);
    let command = reader.distance(&position).unwrap_err().command().unwrap();
    assert!(matches!(reader.stats(&Selection::default()), Err(Error::Missing(_))));
    assert!(matches!(reader.solve(&Cube::parse("c3x3:F90,5").unwrap()), Err(Error::Missing(_))));
    assert!(!sandbox.tables_directory.exists());
    sandbox.run(command.strip_prefix("puzzlebase ").unwrap()).assert_success();
    assert_eq!(reader.distance(&position).unwrap(), Some(6));
}

#[test]
fn a_table_opens_from_bytes_and_other_bytes_are_refused() {
    let sandbox = Sandbox::without_tables();
    sandbox.run("generate cube").assert_success();
    let bytes = fs::read(sandbox.get_only_table()).unwrap();
    let cube = AnyTablebase::in_memory("cube").unwrap().with_build_policy(BuildPolicy::Never);
    assert!(matches!(cube.add_table(bytes[..1000].to_vec()), Err(Error::Damaged { .. })));
    let lunar = AnyTablebase::in_memory("lunar").unwrap();
    assert!(matches!(lunar.add_table(bytes.clone()), Err(Error::Damaged { .. })));
    cube.add_table(bytes).unwrap();
    assert_eq!(cube.distance(&cube.parse("c4x4:C710,10").unwrap()).unwrap(), Some(6));
}

#[test]
fn in_memory_only_the_slice_of_the_position_is_built() {
    let built_positions = Arc::new(AtomicU64::new(0));
    let counter = built_positions.clone();
    let tables = Tablebase::in_memory().with_progress(move |progress| {
        if let Progress::Started { positions, .. } = progress {
            counter.fetch_add(positions, Ordering::Relaxed);
        }
    });
    let solution = tables.solve(&Klotski::parse("classic").unwrap()).unwrap();
    assert_eq!((solution.distance, solution.method), (Some(81), Method::Table));
    assert!((1..29_334_498 / 10).contains(&built_positions.load(Ordering::Relaxed)));
    let other_slice = Klotski::parse(".AA./.AA./BBCC/..../....").unwrap();
    let expected = search_plainly::<plain::Klotski>(&other_slice.to_string(), "moves");
    assert_eq!(tables.distance(&other_slice).unwrap(), expected);
}

#[test]
fn a_game_on_a_table_in_memory_survives_generate() {
    let (sandbox, level) = (Sandbox::without_tables(), Bloxorz::parse("level-1").unwrap());
    let (tables, selection) =
        (Tablebase::open(&sandbox.tables_directory), Selection::Like(level.clone()));
    tables.stats(&selection).unwrap();
    let mut game = tables.game(level).unwrap();
    assert_eq!(
        (game.solution().unwrap().method, list_file_names(&sandbox.tables_directory).len()),
        (Method::Table, 0)
    );
    assert!(tables.generate(&selection).unwrap()[0].built);
    game.check_table().unwrap();
    game.play_text("R").unwrap();
    assert_eq!(game.distance(), Some(6));
}

#[test]
fn workers_of_one_pool_can_all_generate_the_same_table() {
    let (sandbox, selection) = (Sandbox::without_tables(), Selection::<Cube>::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let was_built =
        |_: &u32| Tablebase::open(&sandbox.tables_directory).generate(&selection).unwrap()[0].built;
    assert_eq!(pool.install(|| (0..16).into_par_iter().filter(was_built).count()), 1);
}

#[test]
fn more_tables_than_the_cache_holds_all_give_their_own_distances() {
    let tables = Tablebase::in_memory();
    let texts = (0..150).map(|n| format!("S{}T/{}", "o".repeat(2 + n / 4), "o".repeat(1 + n % 4)));
    let levels = Vec::from_iter(texts.map(|text| Bloxorz::parse(&text).unwrap()));
    for level in &levels {
        tables.stats(&Selection::Like(level.clone())).unwrap();
    }
    for (level, distance) in levels.iter().zip(tables.distances(&levels)) {
        assert_eq!(
            distance.unwrap(),
            search_plainly::<plain::Bloxorz>(&level.to_string(), "rolls")
        );
    }
}

#[test]
fn the_searches_for_one_reply_are_bounded() {
    // Twenty-three tiles and two gaps have no table. The reply shuffles them, a tile at a time.
    const WIDTH: usize = 5;
    let mut cells = *b"ABCDEFGHIJKLMNOPQRSTUVW..";
    let rows = Vec::from_iter(cells.chunks(WIDTH).map(String::from_utf8_lossy)).join("/");
    let position = Klotski::parse(&format!("{}:{rows}", rows.replace("W.", ".W"))).unwrap();
    cells.swap(22, 23);
    let (mut random, mut gap, mut moves) = (fastrand::Rng::with_seed(1), 22usize, Vec::new());
    let mut last_tile = 0;
    while moves.len() < 120 {
        let (offset, direction) =
            random.choice([(-5, 'D'), (5, 'U'), (-1, 'R'), (1, 'L')]).unwrap();
        let cell = gap.wrapping_add_signed(offset);
        let is_adjacent = cell < cells.len() && (cell / WIDTH == gap / WIDTH || offset.abs() == 5);
        if is_adjacent && ![b'.', last_tile].contains(&cells[cell]) {
            last_tile = cells[cell];
            moves.push(format!("{}:{direction}", char::from(last_tile)));
            cells.swap(gap, cell);
            gap = cell;
        }
    }
    let score = Tablebase::in_memory().score(&position, &moves.join(" ")).unwrap();
    assert_eq!((score.status, score.length, score.reward), (Status::Unfinished, 120, 0.0));
    assert!((1..120).contains(&score.distances.len()), "{score:?}");
    assert!(score.reason.unwrap().contains("reached its limit"));
}
