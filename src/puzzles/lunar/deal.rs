//! Defines the instances, their families and their assignment to splits.

use std::ops::RangeInclusive;

use super::rules::{LunarRules, Robots};
use super::{Lunar, family};
use crate::error::Result;
use crate::model::{
    Deal, DistanceLookup, SplitRule, Symmetry, Tabulate, canonical_image, parse_family_strata,
};
use crate::util::bits::set_bits;

impl Deal for Lunar {
    /// Every move of a solution leads to another family, and all end in the one-slide family.
    const SPLIT_RULE: SplitRule = SplitRule::FamilyAndGoal;
    const EVERY_STATE_IS_A_START: bool = true;

    fn starts_at(rules: &LunarRules, robots: Robots, row: usize, column: usize) -> bool {
        rules.grid.cell_coordinates(robots.reds).any(|cell| cell == (column, row))
    }

    fn remove_each_piece(&self) -> Option<Vec<Self>> {
        let remove_helper = |cell: usize| {
            let mut reduced = self.clone();
            reduced.labels[cell] = 0;
            reduced.robots.helpers ^= 1 << cell;
            reduced
        };
        Some(set_bits(self.robots.helpers).map(remove_helper).collect())
    }

    fn family_key(
        rules: &LunarRules,
        robots: Robots,
        lookup: &impl DistanceLookup<Robots>,
    ) -> Result<String> {
        // An unsolvable position is a family by itself.
        let format_canonical =
            || Self::from_state(rules, canonical_image(rules, robots)).to_string();
        Ok(family::compute_key(rules, robots, lookup)?.unwrap_or_else(format_canonical))
    }

    /// The easiest distances have only a few families.
    fn list_family_strata() -> Vec<Vec<u64>> {
        parse_family_strata(include_str!("families.txt"))
    }

    /// A symmetry fixes a position if the reds and the helpers are both unions of its orbits.
    fn for_each_fixed_state(rules: &LunarRules, visit: &mut dyn FnMut(Robots)) -> bool {
        let helper_counts = rules.helpers.map_or(0..=u64::BITS as usize, |count| count..=count);
        for symmetry in &rules.symmetries[1..] {
            let orbits = list_orbits(symmetry, rules.grid.open);
            for_each_union(&orbits, 0, &(1..=rules.reds), &mut |reds| {
                // Only the last red stays on the centre.
                if reds == rules.centre || reds & rules.centre == 0 {
                    let free =
                        Vec::from_iter(orbits.iter().copied().filter(|orbit| orbit & reds == 0));
                    for_each_union(&free, 0, &helper_counts, &mut |helpers| {
                        visit(Robots { reds, helpers })
                    });
                }
            });
        }
        true
    }
}

/// Partitions `cells` into the orbits of `symmetry`, each as a mask.
fn list_orbits(symmetry: &Symmetry, mut cells: u64) -> Vec<u64> {
    let mut orbits = Vec::new();
    while cells != 0 {
        let mut orbit = 1 << cells.trailing_zeros();
        while symmetry.masks.permute_bits(orbit) != orbit {
            orbit |= symmetry.masks.permute_bits(orbit);
        }
        orbits.push(orbit);
        cells &= !orbit;
    }
    orbits
}

/// Visits each union of `cells` with a subset of `orbits` whose cell count is in `cell_counts`.
fn for_each_union(
    orbits: &[u64],
    cells: u64,
    cell_counts: &RangeInclusive<usize>,
    visit: &mut dyn FnMut(u64),
) {
    let cell_count = cells.count_ones() as usize;
    if cell_counts.contains(&cell_count) {
        visit(cells);
    }
    if cell_count < *cell_counts.end() {
        for (index, orbit) in orbits.iter().enumerate() {
            for_each_union(&orbits[index + 1..], cells | orbit, cell_counts, visit);
        }
    }
}
