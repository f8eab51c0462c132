//! Bloxorz's observations and actions, for training.
//!
//! After the planes for the block and the kinds of tile, each bridge and then each splitter has a
//! pair of planes, called its *link*. Both planes have its cells. A bridge's first plane also has
//! the switches that turn it on, and its second those that turn it off. Each plane of a splitter
//! has one of its two targets.

use super::level::{Action, MAX_SIDE, Roll, Terrain, Tile, apply_actions};
use super::{Bloxorz, to_coordinates};
use crate::model::{
    Direction, Encoder, Metric, Mover, Planes, Scope, TensorShape, TrainingConfig, parse_pair,
};
use crate::util::bits::{low_bits_mask, set_bits};

const ACTIVE_HALF_PLANE: usize = 0;
const OTHER_HALF_PLANE: usize = 1;
const FLOOR_PLANE: usize = 2;
const FRAGILE_PLANE: usize = 3;
const HOLE_PLANE: usize = 4;
const BRIDGE_ON_PLANE: usize = 5;
const BRIDGE_OFF_PLANE: usize = 6;
const SOFT_SWITCH_PLANE: usize = 7;
const HEAVY_SWITCH_PLANE: usize = 8;
const SPLITTER_PLANE: usize = 9;
const FIRST_LINK_PLANE: usize = 10;

/// Every level has planes for at least this many links, so that nearly all have the same shape.
const MIN_LINK_COUNT: usize = 6;

/// The letters of a level that have a link, as a bit set: `a` to `z`, and then `A` to `Z`.
#[derive(Clone, Copy)]
struct LinkSet(u64);

impl LinkSet {
    fn from_terrain(terrain: &Terrain) -> Self {
        let is_linked =
            |&letter: &u8| matches!(terrain.legend[letter], Tile::Bridge(_) | Tile::Splitter(_));
        let letters = (b'a'..=b'z').chain(b'A'..=b'Z').filter(is_linked);
        Self(letters.map(|letter| 1 << Self::letter_to_bit(letter)).sum())
    }

    fn letter_to_bit(letter: u8) -> u8 {
        if letter.is_ascii_lowercase() { letter - b'a' } else { 26 + letter - b'A' }
    }

    /// The indexes of the two planes of the link at `bit`.
    fn plane_indexes(self, bit: u8) -> [usize; 2] {
        let link_index = (self.0 & low_bits_mask(bit.into())).count_ones() as usize;
        [FIRST_LINK_PLANE + 2 * link_index, FIRST_LINK_PLANE + 2 * link_index + 1]
    }
}

/// The masks of the bridges that a switch turns on if they are off, and off if they are on.
fn compute_switch_effects(actions: &[(Action, u8)]) -> [u32; 2] {
    [apply_actions(actions, 0), !apply_actions(actions, u32::MAX)]
}

pub struct BloxorzEncoder;

impl Encoder<Bloxorz> for BloxorzEncoder {
    /// The instances are generated levels, which cost far more than rows of a table.
    fn training_config(&self) -> TrainingConfig {
        TrainingConfig {
            export_options: &[("size", "12x8")],
            pool_size: 1000,
            page_size: 64,
            ..TrainingConfig::new(Metric::Rolls, 500, &[2, 6, 10, 16, 24, 32])
        }
    }

    fn observation_shape(&self, Bloxorz { terrain, .. }: &Bloxorz) -> TensorShape {
        let link_count = MIN_LINK_COUNT.max(LinkSet::from_terrain(terrain).0.count_ones() as usize);
        let columns = terrain.rows.iter().map(Vec::len).max().unwrap_or(0);
        TensorShape { planes: FIRST_LINK_PLANE + 2 * link_count, rows: terrain.rows.len(), columns }
    }

    /// Returns the rows and columns of the `size` option, at most `MAX_SIDE` each, or 0 if it is
    /// absent or invalid. `planes` is 0, since the plane count depends on the level.
    fn scope_shape(&self, scope: &Scope) -> TensorShape {
        let size = scope.get("size", |size| parse_pair(size, 'x')).ok().flatten();
        let (width, height) = size.unwrap_or_default();
        TensorShape { planes: 0, rows: height.min(MAX_SIDE), columns: width.min(MAX_SIDE) }
    }

    fn write_observation(&self, position: &Bloxorz, planes: &mut Planes<'_>) {
        let (terrain, block) = (&*position.terrain, position.block);
        let active_half = position.get_half_index(Mover::Same);
        planes.set_cell(ACTIVE_HALF_PLANE, to_coordinates(block.halves[active_half]));
        planes.set_cell(OTHER_HALF_PLANE, to_coordinates(block.halves[1 - active_half]));
        let links = LinkSet::from_terrain(terrain);
        for cell in terrain.cells() {
            let coordinates = to_coordinates(cell);
            let tile_plane = match *terrain.get_tile(cell) {
                Tile::Void => continue,
                Tile::Floor => FLOOR_PLANE,
                Tile::Fragile => FRAGILE_PLANE,
                Tile::Hole => HOLE_PLANE,
                Tile::Bridge(bridge) => {
                    for plane in links.plane_indexes(bridge) {
                        planes.set_cell(plane, coordinates);
                    }
                    let is_on = block.bridges >> bridge & 1 == 1;
                    if is_on { BRIDGE_ON_PLANE } else { BRIDGE_OFF_PLANE }
                }
                Tile::Switch { heavy, ref actions } => {
                    for (effect, bridges) in compute_switch_effects(actions).into_iter().enumerate()
                    {
                        for bridge in set_bits(u64::from(bridges) & links.0) {
                            planes.set_cell(links.plane_indexes(bridge as u8)[effect], coordinates);
                        }
                    }
                    if heavy { HEAVY_SWITCH_PLANE } else { SOFT_SWITCH_PLANE }
                }
                Tile::Splitter(targets) => {
                    let link =
                        links.plane_indexes(LinkSet::letter_to_bit(terrain.get_character(cell)));
                    for (plane, target) in link.into_iter().zip(targets) {
                        planes.set_cell(plane, coordinates);
                        planes.set_cell(plane, to_coordinates(target));
                    }
                    SPLITTER_PLANE
                }
            };
            planes.set_cell(tile_plane, coordinates);
        }
    }

    /// Four rolls of the block or its active half, and then four of the other half.
    fn action_count(&self, _: TensorShape) -> usize {
        2 * Direction::ALL.len()
    }

    #[inline(always)]
    fn encode_move(&self, position: &Bloxorz, _: TensorShape, Roll { half, to }: Roll) -> usize {
        usize::from(half != position.get_half_index(Mover::Same)) * Direction::ALL.len()
            + to as usize
    }
}
