//! Observations, actions and environments, compared with the results of `moves`.

use std::collections::{BTreeSet, HashMap};

use puzzlebase::rl::{Environment, InstancePool, RewardKind, TensorShape, VectorEnvironment};
use puzzlebase::{AnyPosition, AnyTablebase, PuzzleInfo};

use crate::common::TABLES;

type Options = &'static [(&'static str, &'static str)];

/// One pool of each kind: a puzzle, an optional position, and export options.
const POOL_CASES: [(&str, Option<&str>, Options); 14] = [
    ("rush-hour", Some("..B./AAB./..../CC.."), &[]),
    ("n-puzzle", None, &[("size", "3x2")]),
    ("n-puzzle", None, &[("size", "4x4"), ("distance", "5..8")]),
    ("klotski", None, &[]),
    ("klotski", Some("AAB./..B./CC..:..AA/..../....;rails"), &[]),
    ("klotski", Some("AB./.C#/...:.../..#/.AB;alike AB;door 2,1"), &[]),
    ("lunar", None, &[]),
    ("lunar", None, &[("size", "5x3"), ("robots", "4..5"), ("reds", "2")]),
    ("cube", None, &[]),
    ("cube", None, &[("solid", "tetrahedron")]),
    ("cube", None, &[("size", "3x4")]),
    ("bloxorz", None, &[]),
    ("bloxorz", Some("soft-switch"), &[]),
    ("bloxorz", Some("SooAooo/ooooooo/oooTooo;A: split 1,0 1,6"), &[]),
];

/// Samples the pool of each case, and pairs it with tables in the metric of its actions.
fn sample_pools() -> impl Iterator<Item = (AnyTablebase, InstancePool)> {
    POOL_CASES.into_iter().map(|(puzzle, like, options)| {
        let tables = open_tables(puzzle);
        let like = like.map(|text| tables.parse(text).unwrap());
        let options = [options, &[("count", "20")]].concat();
        let pool = tables.sample_pool(like.as_ref(), &options).unwrap();
        (tables.with_metric(pool.metric()).unwrap(), pool)
    })
}

fn open_tables(puzzle: &str) -> AnyTablebase {
    AnyTablebase::open(puzzle, &*TABLES).unwrap()
}

/// The indexes at which `mask` is 1.
fn find_ones(mask: &[u8]) -> Vec<usize> {
    (0..mask.len()).filter(|&index| mask[index] == 1).collect()
}

fn list_legal_actions(environment: &Environment) -> Vec<usize> {
    let mut mask = vec![9; environment.pool().action_count()];
    environment.write_legal_actions(&mut mask);
    find_ones(&mask)
}

fn list_best_actions(environment: &Environment) -> Vec<usize> {
    let mut mask = vec![9; environment.pool().action_count()];
    environment.write_best_actions(&mut mask).unwrap();
    find_ones(&mask)
}

fn get_position(tables: &AnyTablebase, environment: &Environment) -> AnyPosition {
    tables.parse(&environment.format_position()).unwrap()
}

fn encode_position(position: &AnyPosition, shape: TensorShape) -> Vec<u8> {
    let mut observation = vec![9; shape.element_count()];
    position.write_observation(shape, &mut observation).unwrap();
    observation
}

/// Formats each non-zero plane of a position's observation as its index and its rows.
fn format_planes(puzzle: &str, text: &str) -> String {
    let position = PuzzleInfo::from_name(puzzle).unwrap().parse(text).unwrap();
    let shape @ TensorShape { rows, columns, .. } = position.observation_shape().unwrap();
    let format_row =
        |row: &[u8]| String::from_iter(row.iter().map(|&bit| ['.', 'x'][usize::from(bit)]));
    let observation = encode_position(&position, shape);
    let planes = observation.chunks(rows * columns).enumerate();
    let formatted = planes.filter(|(_, plane)| plane.contains(&1)).map(|(index, plane)| {
        format!("{index}={}", Vec::from_iter(plane.chunks(columns).map(format_row)).join("/"))
    });
    Vec::from_iter(formatted).join(" ")
}

#[test]
fn planes_match_the_manual() {
    assert_eq!(
        format_planes("lunar", "1.2/.../#.3"),
        "0=xxx/xxx/.xx 1=.../.x./... 2=x../.../... 3=..x/.../..x"
    );
    assert_eq!(
        format_planes("klotski", "AAB/#.B:.../#AA;rails;door 1,1"),
        "0=xxx/.xx 1=xxx/..x 2=x.x/... 3=x../... 4=..x/... 5=.../.x. 6=xxx/.xx 7=xx./... 8=.../.xx"
    );
    assert_eq!(
        format_planes("cube", "c4x2:F8,7+04"),
        "0=xxxx/xxxx 1=xxxx/x... 2=..../...x 5=xxxx/xxxx"
    );
    assert_eq!(
        format_planes(
            "bloxorz",
            "SAaT/~BCo;a: bridge off;A: soft toggle a;B: heavy off a;C: split 0,0 1,3"
        ),
        "0=x.../.... 1=x.../.... 2=x.../...x 3=..../x... 4=...x/.... 6=..x./.... 7=.x../.... \
         8=..../.x.. 9=..../..x. 10=.xx./.... 11=.xx./.x.. 12=x.../..x. 13=..../..xx"
    );
}

#[test]
fn padding_keeps_coordinates_and_a_smaller_shape_is_rejected() {
    for (tables, pool) in sample_pools() {
        let position = get_position(&tables, &Environment::new(&pool, RewardKind::Dense));
        let minimal = position.observation_shape().unwrap();
        let padded = TensorShape {
            planes: minimal.planes + 1,
            rows: minimal.rows + 2,
            columns: minimal.columns + 3,
        };
        let list_coordinates = |shape @ TensorShape { rows, columns, .. }| {
            let indexes = find_ones(&encode_position(&position, shape)).into_iter();
            Vec::from_iter(indexes.map(|i| (i / (rows * columns), i / columns % rows, i % columns)))
        };
        assert_eq!(list_coordinates(minimal), list_coordinates(padded));
        let smaller = TensorShape { rows: minimal.rows - 1, ..minimal };
        let result = position.write_observation(smaller, &mut vec![0; smaller.element_count()]);
        assert!(result.unwrap_err().is_input());
    }
}

#[test]
fn actions_are_the_legal_moves_and_rewards_are_the_decrease_in_distance() {
    let (mut rng, mut unsolvable_count) = (fastrand::Rng::with_seed(1), 0);
    for (tables, pool) in sample_pools() {
        let mut environment = Environment::new(&pool, RewardKind::Dense);
        let mut results_by_observation = HashMap::new();
        for _ in 0..150 {
            let position = get_position(&tables, &environment);
            let distance = environment.last_step().distance.unwrap();
            let moves = tables.moves(&position).unwrap();
            let max_distance = moves.iter().filter_map(|m| m.distance).fold(distance, u32::max);
            let legal_actions = list_legal_actions(&environment);
            let (mut successors, mut best_actions) = (BTreeSet::new(), Vec::new());
            for action in 0..pool.action_count() {
                let mut next = environment.clone();
                let step = next.step(action).unwrap();
                if !legal_actions.contains(&action) {
                    assert_eq!((step.reward, next.format_position()), (0, position.to_string()));
                    continue;
                }
                let next_distance = step.distance.unwrap_or(max_distance + 1);
                assert_eq!(step.reward, distance as i32 - next_distance as i32);
                assert!(successors.insert((next.format_position(), step.distance)));
                best_actions.extend((step.reward == 1).then_some(action));
                unsolvable_count += usize::from(step.distance.is_none());
            }
            let expected = moves.iter().map(|legal| (legal.position.to_string(), legal.distance));
            assert_eq!(successors, expected.collect(), "{position}");
            assert_eq!(list_best_actions(&environment), best_actions);
            let mut mask = vec![9; pool.action_count()];
            tables.write_best_actions(&[&position.to_string()], pool.shape(), &mut mask).unwrap();
            assert_eq!(find_ones(&mask), best_actions);

            // The observation alone decides the distance, and what each action does.
            let mut observation = vec![9; pool.shape().element_count()];
            environment.write_observation(&mut observation);
            assert_eq!(observation, encode_position(&position, pool.shape()));
            let action = *rng.choice(&legal_actions).unwrap();
            let results = (distance, legal_actions, best_actions);
            assert_eq!(
                *results_by_observation.entry(observation).or_insert(results.clone()),
                results
            );

            if environment.step(action).unwrap().terminated || rng.u8(..8) == 0 {
                environment.reset();
            }
        }
        assert!(environment.step(pool.action_count()).unwrap_err().is_input());
    }
    assert!(unsolvable_count > 0);
}

#[test]
fn a_sparse_reward_is_paid_once_and_an_unsolvable_episode_continues() {
    let tables = open_tables("lunar");
    let pool = tables.sample_pool(None, &[("count", "5"), ("distance", "4")]).unwrap();
    let mut environment = Environment::new(&pool, RewardKind::Sparse);
    let steps = [(); 5].map(|()| {
        let action = list_best_actions(&environment).pop().unwrap_or(0);
        let step = environment.step(action).unwrap();
        assert_eq!(step.distance, None);
        (step.reward, step.terminated)
    });
    assert_eq!(steps, [(0, false), (0, false), (0, false), (1, true), (0, true)]);

    let unsolvable = tables.parse("1...2/...../...../...../....3").unwrap();
    assert_eq!(tables.distance(&unsolvable).unwrap(), None);
    tables.reset_environment(&mut environment, &unsolvable).unwrap();
    let red_right = 3;
    assert!(!environment.step(red_right).unwrap().terminated);
    assert_eq!(environment.format_position(), "...12/...../...../...../....3");
}

#[test]
fn a_start_pool_lasts_and_the_pool_of_one_reset_does_not() {
    let tables = open_tables("cube");
    let pool = tables.sample_pool(None, &[("count", "30"), ("distance", "8..10")]).unwrap();
    let mut environment = Environment::new(&pool, RewardKind::Dense);
    environment.set_start_pool(&pool.filter_by_distance(&(9..=9)).unwrap()).unwrap();
    environment.reset_from_pool(&pool.filter_by_distance(&(10..=10)).unwrap()).unwrap();
    assert_eq!(environment.last_step().distance, Some(10));
    for _ in 0..20 {
        environment.reset();
        assert_eq!(environment.last_step().distance, Some(9));
    }
    assert!(pool.filter_by_distance(&(7..=9)).is_none());
    let other_puzzle = open_tables("lunar").sample_pool(None, &[("count", "1")]).unwrap();
    assert!(environment.set_start_pool(&other_puzzle).unwrap_err().is_input());
}

#[test]
fn an_action_is_a_cell_of_the_padded_board_and_a_direction() {
    let tables = open_tables("lunar");
    let pool = tables.sample_pool(None, &[("count", "1")]).unwrap();
    let mut environment = Environment::new(&pool, RewardKind::Dense);
    tables.reset_environment(&mut environment, &tables.parse("2../1.3/...").unwrap()).unwrap();
    let [left, right] = [2, 3];
    assert_eq!(list_legal_actions(&environment), [4 * 5 + right, 4 * (5 + 2) + left]);
    assert_eq!(environment.step(4 * 5 + right).unwrap().distance, Some(0));
    assert!(list_legal_actions(&environment).is_empty());
    let too_wide = tables.parse("1.....2/").unwrap();
    assert!(tables.reset_environment(&mut environment, &too_wide).unwrap_err().is_input());
}

#[test]
fn a_vector_matches_its_environments_stepped_separately() {
    const MAX_STEPS: u32 = 4;
    let tables = open_tables("lunar");
    let pool = tables.sample_pool(None, &[("count", "300"), ("distance", "1..4")]).unwrap();
    let (observation_len, mask_len) = (pool.shape().element_count(), pool.action_count());
    for count in [3, 1100] {
        let mut vector = VectorEnvironment::new(&pool, RewardKind::Dense, count, Some(MAX_STEPS));
        assert_eq!(vector.is_parallel(), count > 3);
        let mut references = Vec::from_iter(vector.iter().map(|each| (each.clone(), 0, false)));
        let mut rng = fastrand::Rng::with_seed(2);
        let (mut observations, mut masks) =
            (vec![9; count * observation_len], vec![9; count * mask_len]);
        for _ in 0..12 {
            let choose_action = |each| rng.choice(list_legal_actions(each)).unwrap_or(0);
            let actions = Vec::from_iter(vector.iter().map(choose_action));
            let actual = vector.step(&actions, &mut observations, &mut masks).unwrap();
            for (index, (reference, step_count, needs_reset)) in references.iter_mut().enumerate() {
                if *needs_reset {
                    reference.reset();
                    assert_eq!(actual.steps[index].reward, 0);
                    *step_count = 0;
                } else {
                    assert_eq!(actual.steps[index], reference.step(actions[index]).unwrap());
                    *step_count += 1;
                }
                assert_eq!(actual.truncated[index], *step_count == MAX_STEPS);
                *needs_reset = actual.steps[index].terminated || actual.truncated[index];
                assert_eq!(
                    observations[index * observation_len..][..observation_len],
                    encode_position(&get_position(&tables, reference), pool.shape())
                );
                let mask = &masks[index * mask_len..][..mask_len];
                assert_eq!(find_ones(mask), list_legal_actions(reference));
            }
        }
    }
}

#[test]
fn an_empty_pool_is_rejected() {
    let tables = open_tables("cube");
    for option in [("distance", "99"), ("count", "0"), ("unsolvable", "true"), ("robots", "3")] {
        assert!(tables.sample_pool(None, &[option]).unwrap_err().is_input(), "{option:?}");
    }
}
