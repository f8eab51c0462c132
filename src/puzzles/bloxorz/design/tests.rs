use std::collections::HashSet;

use super::*;
use crate::model::{Metric, Rules, Tabulate};

/// Returns the distance by a plain search that shares no code with the generator's.
fn search_distance(text: &str) -> Option<u32> {
    let position = Bloxorz::parse(text).unwrap();
    let rules = position.rules(Metric::Rolls).unwrap();
    let successors = |&block: &_| {
        let mut all = Vec::new();
        rules.successors(block, |_, next| all.push(next));
        all
    };
    let path =
        pathfinding::prelude::bfs(&position.state(), successors, |&index| rules.is_goal(index));
    path.map(|blocks| blocks.len() as u32 - 1)
}

/// Generates levels at every default distance, each with that distance.
fn generate_levels(width: usize, height: usize, attempt_count: u64) -> Vec<(u32, String)> {
    let generator = &Generator::new(width, height);
    let generate_at = |rolls: u32| {
        let seeds = (0..attempt_count).map(move |seed| seed * 1000 + u64::from(rolls));
        seeds.filter_map(move |seed| {
            Some((
                rolls,
                generator
                    .generate_level(rolls, seed, &|_| unreachable!())
                    .unwrap()?
                    .position
                    .to_string(),
            ))
        })
    };
    generator.default_distances().flat_map(generate_at).collect()
}

#[test]
fn level_has_its_distance_and_needs_every_switch() {
    let levels = generate_levels(15, 10, 10);
    for (rolls, text) in &levels {
        assert_eq!(search_distance(text), Some(*rolls), "{text}");
        let (grid, definitions) = text.split_once(';').unwrap_or((text, ""));
        for switch in definitions.split(';').filter(|line| line.starts_with(char::is_uppercase)) {
            let others = definitions.replace(switch, "");
            let without = format!("{};{others}", grid.replace(&switch[..1], "o"));
            assert_ne!(search_distance(&without), Some(*rolls), "{switch} is redundant in {text}");
        }
    }
    for mechanic in ["~", "soft", "heavy", "split", " on a", " off a", "toggle", "bridge on"] {
        let uses = levels.iter().filter(|(_, text)| text.contains(mechanic)).count();
        assert!(uses * 25 > levels.len(), "only {uses} of {} have `{mechanic}`", levels.len());
    }
}

#[test]
fn level_fits_its_size_and_has_no_isolated_tile() {
    for (width, height) in [(15, 10), (5, 12), (20, 2), (4, 4), (4, 1), (100, 100)] {
        for (_, text) in generate_levels(width, height, 2) {
            let rows: Vec<&str> = text.split(';').next().unwrap().split('/').collect();
            assert!(rows.len() <= height && rows[0].len() <= width, "{text}");
            let row_tiles = |(y, row): (i32, &&str)| -> Vec<_> {
                (0..).zip(row.chars()).filter(|tile| tile.1 != '-').map(|(x, _)| (x, y)).collect()
            };
            let tiles: HashSet<(i32, i32)> = (0..).zip(&rows).flat_map(row_tiles).collect();
            for &(x, y) in &tiles {
                let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                assert!(around.iter().any(|cell| tiles.contains(cell)), "{x},{y} in {text}");
            }
        }
    }
    assert_eq!(generate_levels(1, 1, 20), []);
}

#[test]
fn map_hash_ignores_only_the_start_and_the_orientation() {
    let hash = |text| compute_map_hash(&Bloxorz::parse(text).unwrap().terrain);
    assert_eq!(hash("SooT/oo~-"), hash("-~oS/Tooo"));
    assert_eq!(hash("SooT/oo~-"), hash("oS/oo/o~/T-"));
    assert_eq!(hash("SooT/oo~-"), hash("-----/-SooT/-oo~"));
    assert_ne!(hash("SooT/oo~-"), hash("SooT/o~o-"));
}
