//! Bloxorz.

mod deal;
mod design;
mod drawing;
mod edit;
mod encoder;
mod forms;
mod level;
mod play;
mod prompt;
mod rules;
mod strips;
mod symmetry;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use level::{Block, Cell, Terrain};
use rules::BloxorzRules;
use rustc_hash::FxBuildHasher;

use crate::error::{Error, Result};
use crate::model::{
    Direction, Drawing, Editor, Encoder, Metric, Mover, Purpose, Puzzle, Scope, ScopeOption,
    ScopePreset, TableParts, Tabulate, text,
};

/// A position of Bloxorz: a level, with the block somewhere on it.
#[derive(Clone, Debug)]
pub struct Bloxorz {
    terrain: Arc<Terrain>,
    block: Block,
    /// One of the block's cells. If it is split, that of the active half.
    active: Cell,
}

impl Bloxorz {
    /// The fields that its one-line form shows, which equality and hashing use.
    fn identity(&self) -> (&str, Block, usize) {
        (&self.terrain.text, self.block, self.get_half_index(Mover::Same))
    }

    /// Returns the index in `block.halves` of the half that `mover` names.
    fn get_half_index(&self, mover: Mover) -> usize {
        usize::from(
            self.block.is_split()
                && (self.active == self.block.halves[1]) == (mover == Mover::Same),
        )
    }
}

/// Converts a cell to a column and a row.
fn to_coordinates((row, column): Cell) -> (usize, usize) {
    (column.into(), row.into())
}

impl PartialEq for Bloxorz {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Bloxorz {}

impl Hash for Bloxorz {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Display for Bloxorz {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&forms::format_position(self))
    }
}

impl FromStr for Bloxorz {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for Bloxorz {
    const NAME: &'static str = "bloxorz";
    const METRICS: &'static [(Metric, &'static str)] =
        &[(Metric::Rolls, "one tip of the block or of a half; changing halves is free")];
    const LEGEND: &'static str = "Roll the red block until it stands upright on the dark hole. \
        Fragile tiles (~) break under an upright block. Small letters are bridges; capitals are \
        soft switches (green), heavy ones (blue) and splitters (purple).";
    const EDITOR: Option<Editor> = Some(Editor::new::<edit::BloxorzEditor>());
    const SCOPE_PRESETS: &'static [ScopePreset] = &[
        ScopePreset { label: "Built-in levels", options: &[] },
        ScopePreset { label: "New levels, 8x6", options: &[("size", "8x6")] },
        ScopePreset { label: "New levels, 15x10", options: &[("size", "15x10")] },
    ];
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::BloxorzEncoder);

    fn movers(&self) -> Vec<Mover> {
        [Mover::Same, Mover::Other][..1 + usize::from(self.block.is_split())].to_vec()
    }

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        drawing::draw_position(self, focus)
    }

    fn find_teleporter(&self, direction: Direction) -> Option<(usize, usize)> {
        self.terrain.find_splitter_ahead(self.block, direction).map(to_coordinates)
    }

    fn to_native(&self) -> String {
        self.to_string().replace(['/', ';'], "\n") + "\n"
    }

    fn with_start(&self, row: usize, column: usize) -> Result<Self> {
        let cell = u8::try_from(row).ok().zip(u8::try_from(column).ok());
        let block = cell.and_then(|cell| self.terrain.create_start_block(cell));
        let block = block.ok_or_else(|| {
            Error::option(
                "start",
                format!("cannot be {}: it is not plain floor", text::format_cell(row, column)),
            )
        })?;
        Ok(Self { terrain: self.terrain.clone(), block, active: block.halves[0] })
    }
}

impl Tabulate for Bloxorz {
    type Rules = BloxorzRules;

    const OPTIONS: &'static [ScopeOption] = deal::OPTIONS;

    fn rules(&self, _: Metric) -> Result<BloxorzRules> {
        Ok(BloxorzRules::new(self.terrain.clone()))
    }

    fn follows(&self, level: &BloxorzRules) -> bool {
        Arc::ptr_eq(&self.terrain, &level.terrain) || self.terrain.text == level.terrain.text
    }

    fn rules_hash(&self) -> u64 {
        FxBuildHasher.hash_one(&self.terrain.text)
    }

    fn state(&self) -> Block {
        self.block
    }

    fn from_state(level: &BloxorzRules, block: Block) -> Self {
        Self { terrain: level.terrain.clone(), block, active: block.halves[0] }
    }

    fn tables(scope: &Scope, _: Metric, _: Purpose) -> Result<Vec<TableParts<BloxorzRules>>> {
        deal::reject_generated_levels(scope).map(|()| Vec::new())
    }
}
