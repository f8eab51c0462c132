//! Cube, from Simon Tatham's Portable Puzzle Collection.

mod deal;
mod drawing;
mod edit;
mod encoder;
mod forms;
mod index;
mod play;
mod prompt;
mod rules;
mod seed;
mod solid;
mod surface;

use std::fmt;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rules::{CubeRules, CubeState, get_standard_paint_counts};
use rustc_hash::FxBuildHasher;
use solid::Solid;
use surface::{Params, Surface};

use crate::error::{Error, Result};
use crate::model::{
    Drawing, Editor, Encoder, Metric, Mover, Purpose, Puzzle, Scope, ScopeOption, TableParts,
    Tabulate, parse_pair,
};
use crate::util::bits::{Cpu, subsets};
use crate::util::parallel;

/// A position of Cube, with any of its solids.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    params: Params,
    paint: CubeState,
}

impl fmt::Display for Cube {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let CubeState { squares, cell, faces } = self.paint;
        let digits = self.params.cell_count().div_ceil(4);
        write!(
            out,
            "{}:{:0digits$X},{cell}",
            self.params,
            squares.reverse_bits() >> (64 - 4 * digits)
        )?;
        if faces == 0 { Ok(()) } else { write!(out, "+{faces:02X}") }
    }
}

/// Returns the parts that `purpose` covers. A position's part is its number of painted faces, which
/// is 0 at a start.
fn select_parts(purpose: Purpose) -> RangeInclusive<u8> {
    0..=if purpose == Purpose::Sample { 0 } else { u8::MAX }
}

/// Counts the boards that are the smallest of their symmetric images, by painting the cells of each
/// class from `class` on. `squares` has the painted cells of the earlier classes.
fn count_canonical_boards(rules: &CubeRules, class: usize, squares: u64) -> u64 {
    if class == rules.surface.params.class_count() {
        return rules.symmetries[1..]
            .iter()
            .all(|symmetry| symmetry.masks.permute_bits(squares) >= squares)
            .into();
    }
    let (cells, paint_count) =
        (rules.surface.class_cells[class], usize::from(rules.paint_counts[class]));
    let Some(lower_count) = paint_count.checked_sub(1) else {
        return count_canonical_boards(rules, class + 1, squares);
    };
    let cpu = Cpu::get();
    let count_with_highest = |highest: usize| -> u64 {
        let painted = subsets::enumerate_subsets(highest, lower_count)
            .map(|lower| cpu.scatter(lower | 1 << highest, cells));
        painted.map(|painted| count_canonical_boards(rules, class + 1, squares | painted)).sum()
    };
    parallel::map(0..cells.count_ones() as usize, count_with_highest).into_iter().sum()
}

impl FromStr for Cube {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for Cube {
    const NAME: &'static str = "cube";
    const METRICS: &'static [(Metric, &'static str)] =
        &[(Metric::Rolls, "a tip onto the next cell")];
    const LEGEND: &'static str = "Roll the orange solid until every face is blue: the face that \
        lands and its cell swap colours. Beside the grid are the faces, unfolded as seen from \
        above (T top, B bottom).";
    const EDITOR: Option<Editor> = Some(Editor::new::<Self>());
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::CubeEncoder);

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        drawing::draw_position(&Surface::new(self.params), self.paint, focus.is_some())
    }
}

impl Tabulate for Cube {
    type Rules = CubeRules;
    const OPTIONS: &'static [ScopeOption] = &[
        ScopeOption { name: "size", form: "WxH", help: "The grid [default: 4x4 for the cube]" },
        ScopeOption {
            name: "solid",
            form: "S",
            help: "What rolls: cube, tetrahedron or octahedron [default: cube]",
        },
    ];

    fn rules(&self, _: Metric) -> Result<CubeRules> {
        let surface = Surface::new(self.params);
        let paint_counts = self.paint.paint_counts(&surface);
        Ok(CubeRules::new(surface, paint_counts))
    }

    #[inline(always)]
    fn follows(&self, rules: &CubeRules) -> bool {
        self.params == rules.surface.params
            && self.paint.paint_counts(&rules.surface) == rules.paint_counts
    }

    #[inline(always)]
    fn rules_hash(&self) -> u64 {
        let paint = self.paint.squares.count_ones() + self.paint.faces.count_ones();
        FxBuildHasher.hash_one((self.params, paint))
    }

    #[inline(always)]
    fn state(&self) -> CubeState {
        self.paint
    }

    fn from_state(rules: &CubeRules, paint: CubeState) -> Self {
        Self { params: rules.surface.params, paint }
    }

    fn tables(scope: &Scope, _: Metric, purpose: Purpose) -> Result<Vec<TableParts<CubeRules>>> {
        let solid = scope.get("solid", Solid::from_name)?.unwrap_or(Solid::Cube);
        let default_size = match solid {
            Solid::Cube => (4, 4),
            Solid::Tetrahedron => (1, 2),
            Solid::Octahedron => (2, 2),
            Solid::Icosahedron => (3, 3),
        };
        let size = scope.get("size", |size| parse_pair(size, 'x'))?;
        let invalid_option = if size.is_some() { "size" } else { "solid" };
        let params = Params::new(solid, size.unwrap_or(default_size));
        let surface =
            Surface::new(params.map_err(|cause| {
                Error::option(invalid_option, format!("is out of range: {cause}"))
            })?);
        let paint_counts = get_standard_paint_counts(&surface);
        let description = if purpose == Purpose::Sample { "with clean faces" } else { "" }.into();
        Ok(vec![TableParts {
            rules: CubeRules::new(surface, paint_counts),
            parts: select_parts(purpose),
            description,
        }])
    }

    fn selected_parts(&self, purpose: Purpose) -> RangeInclusive<u8> {
        select_parts(purpose)
    }

    fn extra_statistics(rules: &CubeRules) -> Vec<(&'static str, u64)> {
        vec![("boards", count_canonical_boards(rules, 0, 0))]
    }
}
