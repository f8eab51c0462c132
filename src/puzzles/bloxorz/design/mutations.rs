//! The second stage: random changes that may lengthen the solution. A search accepts or rejects
//! each.

use super::super::level::{Action, Block, Cell, FLOOR, FRAGILE, Tile, VOID};
use super::layout::SMALL_SIZES;
use super::plan::{LevelPlan, MAX_SWITCHES, PatchKind};
use super::random::RandomChoice;
use super::rectangle::Rectangle;
use crate::util::rng::SplitMix64;

/// Changes a plan, given the states on its solution. Returns `None` if the change does not fit.
type ApplyFn = fn(&mut LevelPlan, &[Block], &mut SplitMix64) -> Option<()>;

#[derive(Clone, Copy)]
pub struct Mutation {
    pub apply: ApplyFn,
    /// The minimum increase in distance for it to be accepted.
    pub min_gain: u32,
    /// The relative probability of choosing it.
    weight: usize,
}

const MUTATIONS: [Mutation; 10] = [
    Mutation { apply: add_closed_bridge, min_gain: 2, weight: 4 },
    Mutation { apply: add_closed_bridge_with_detour, min_gain: 2, weight: 5 },
    Mutation { apply: add_closed_bridge_with_splitter, min_gain: 8, weight: 1 },
    Mutation { apply: add_closing_switch, min_gain: 1, weight: 2 },
    Mutation { apply: add_action, min_gain: 1, weight: 2 },
    Mutation { apply: make_fragile, min_gain: 1, weight: 3 },
    Mutation { apply: remove_corner, min_gain: 1, weight: 2 },
    Mutation { apply: move_switch, min_gain: 1, weight: 3 },
    Mutation { apply: move_start, min_gain: 0, weight: 3 },
    Mutation { apply: connect_platforms, min_gain: 0, weight: 4 },
];

/// Chooses a mutation whose minimum gain is at most `missing_rolls`.
pub fn choose_mutation(missing_rolls: u32, rng: &mut SplitMix64) -> Mutation {
    let possible = MUTATIONS.iter().filter(|mutation| mutation.min_gain <= missing_rolls);
    let weighted = possible.flat_map(|&mutation| std::iter::repeat_n(mutation, mutation.weight));
    rng.choose_item(weighted).expect("some mutations need no gain")
}

/// Converts a short floor corridor to a bridge, for a new switch.
fn add_bridge(plan: &mut LevelPlan, on: bool, rng: &mut SplitMix64) -> Option<u8> {
    (plan.switches.len() + 2 <= MAX_SWITCHES).then_some(())?;
    let is_eligible = |&index: &usize| {
        let patch = plan.patches[index];
        patch.kind == PatchKind::Corridor && patch.tile == FLOOR && patch.rectangle.size() <= 4
    };
    let patch = rng.choose_item((0..plan.patches.len()).filter(is_eligible))?;
    plan.convert_to_bridge(patch, on)
}

/// Chooses a free cell on a platform other than the hole's.
fn choose_switch_cell(plan: &LevelPlan, rng: &mut SplitMix64) -> Option<Cell> {
    let platforms = plan
        .platforms()
        .filter(|rectangle| !plan.hole.is_some_and(|index| rectangle.contains_cell(index)));
    let platform = rng.choose_item(platforms)?;
    rng.choose_item(platform.cells()).filter(|&cell| plan.is_free(cell))
}

fn add_opening_switch(plan: &mut LevelPlan, cell: Cell, bridge: u8, rng: &mut SplitMix64) {
    plan.add_switch(
        cell,
        rng.next_bool(55),
        rng.choose_from_slice(&[Action::On, Action::Toggle]),
        bridge,
    );
}

/// Adds a bridge that is off until a new switch is pressed.
fn add_closed_bridge(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let bridge = add_bridge(plan, false, rng)?;
    add_opening_switch(plan, choose_switch_cell(plan, rng)?, bridge, rng);
    Some(())
}

/// Adds a closed bridge whose switch is on a new platform, off the solution.
fn add_closed_bridge_with_detour(
    plan: &mut LevelPlan,
    _: &[Block],
    rng: &mut SplitMix64,
) -> Option<()> {
    let bridge = add_bridge(plan, false, rng)?;
    let extension = plan.find_extension(rng.choose_item(plan.platforms())?, SMALL_SIZES, rng)?;
    let cell = rng.choose_item(extension.platform.cells())?;
    plan.add_extension(extension, rng);
    add_opening_switch(plan, cell, bridge, rng);
    Some(())
}

/// Adds a closed bridge whose switch is on an isolated platform. A splitter sends one half there,
/// and the switch also opens a bridge back.
fn add_closed_bridge_with_splitter(
    plan: &mut LevelPlan,
    route: &[Block],
    rng: &mut SplitMix64,
) -> Option<()> {
    route.iter().all(|block| !block.is_split()).then_some(())?;
    let bridge = add_bridge(plan, false, rng)?;
    let parent = rng.choose_item(plan.platforms())?;
    let extension = plan.find_extension(parent, SMALL_SIZES, rng)?;
    (extension.platform.size() > 1 && (1..=4).contains(&extension.corridor.size())).then_some(())?;
    let [landing, .., switch_cell] = extension.platform.corners();
    let (splitter, parent_cell) =
        (choose_switch_cell(plan, rng)?, rng.choose_item(parent.cells())?);
    (plan.is_free(parent_cell) && parent_cell != splitter).then_some(())?;
    plan.add_extension(extension, rng);
    let return_bridge = plan.convert_to_bridge(plan.patches.len() - 2, false)?;
    let actions = vec![(Action::On, bridge), (Action::On, return_bridge)];
    plan.switches.push((switch_cell, Tile::Switch { heavy: false, actions }));
    plan.switches.push((splitter, Tile::Splitter([landing, parent_cell])));
    Some(())
}

/// Adds a switch on the solution that turns a bridge off.
fn add_closing_switch(plan: &mut LevelPlan, route: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let bridge = match plan.bridges {
        bridges @ 1.. if rng.next_bool(50) => rng.next_below(bridges.into()) as u8,
        _ => add_bridge(plan, true, rng)?,
    };
    let cell = rng.choose_from_slice(route).halves[rng.next_below(2)];
    let on_platform = plan.platforms().any(|platform| platform.contains_cell(cell));
    (on_platform && plan.is_free(cell) && plan.switches.len() < MAX_SWITCHES).then_some(())?;
    plan.add_switch(
        cell,
        false,
        rng.choose_from_slice(&[Action::Off, Action::Off, Action::Toggle]),
        bridge,
    );
    Some(())
}

/// Makes a switch also turn off or toggle a second bridge.
fn add_action(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let switch = rng.choose_item(0..plan.switches.len())?;
    let bridge = rng.choose_item(0..plan.bridges)?;
    let Tile::Switch { actions, .. } = &mut plan.switches[switch].1 else { return None };
    matches!(actions[..], [(_, first)] if first != bridge)
        .then(|| actions.push((rng.choose_from_slice(&[Action::Off, Action::Toggle]), bridge)))
}

/// Makes a patch fragile. A large one keeps one floor tile.
fn make_fragile(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let index = rng.next_below(plan.patches.len());
    let rectangle = plan.patches[index].rectangle;
    (rectangle.size() > 1 && rectangle.cells().all(|cell| plan.is_free(cell))).then_some(())?;
    plan.patches[index].tile = FRAGILE;
    if rectangle.size() >= 8 {
        plan.add_patch(
            Rectangle::from_cell(rng.choose_item(rectangle.cells())?),
            PatchKind::Detail,
            FLOOR,
        );
    }
    Some(())
}

/// Removes a corner of a platform, unless it touches another patch or the hole.
fn remove_corner(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let platform = rng.choose_item(plan.platforms().filter(|rectangle| rectangle.size() >= 9))?;
    let corner = rng.choose_from_slice(&platform.corners());
    let touches_hole = plan.hole.is_some_and(|hole| {
        Rectangle::from_cell(hole).is_adjacent_to(Rectangle::from_cell(corner))
    });
    (plan.is_free(corner)
        && !touches_hole
        && plan.can_place(Rectangle::from_cell(corner), &[platform]))
    .then(|| plan.add_patch(Rectangle::from_cell(corner), PatchKind::Detail, VOID))
}

fn move_switch(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let switch = rng.choose_item(0..plan.switches.len())?;
    plan.switches[switch].0 = choose_switch_cell(plan, rng)?;
    Some(())
}

fn move_start(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    let platform = if rng.next_bool(70) {
        plan.patches[0].rectangle
    } else {
        rng.choose_item(plan.platforms())?
    };
    plan.start = rng.choose_item(platform.cells()).filter(|&cell| plan.is_free(cell))?;
    Some(())
}

fn connect_platforms(plan: &mut LevelPlan, _: &[Block], rng: &mut SplitMix64) -> Option<()> {
    plan.add_cycle(rng)
}
