//! Klotski and other sliding-block puzzles.

mod blockers;
mod board;
mod catalog;
mod counted;
mod deal;
mod drawing;
pub(super) mod edit;
pub(super) mod encoder;
pub(super) mod forms;
mod goals;
mod keys;
mod layout;
mod numbered;
mod obstacles;
mod play;
mod prompt;
mod propagate;
mod retarget;
mod rules;
mod setup;
mod standard_graph;
mod standard_index;
mod symmetry;

use std::fmt;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use board::{Board, STANDARD, STANDARD_GRID};
use layout::{Layout, Width, by_width};
use rules::Sliding;
use rustc_hash::FxBuildHasher;

use super::grid::{self, find_label, find_label_u64};
use crate::error::{Error, Result, require_option};
use crate::index::ALL_PARTS;
use crate::model::{
    CatalogFamily, CatalogSupport, Drawing, Editor, Encoder, Metric, Mover, Purpose, Puzzle, Scope,
    ScopeOption, ScopePreset, TableParts, Tabulate, parse_range, text,
};
use crate::util::bits::{Mask, compare_bytes, lowest_bit};

const MAX_CELLS: usize = 128;

/// The label on each cell, or 0.
type Labels = [u8; MAX_CELLS];

/// The labels, in order of assignment: goal pieces first, and then in row-major order.
const LABELS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789$%";

/// A position of Klotski, or of any other sliding-block puzzle.
///
/// ```
/// use puzzlebase::{Klotski, Puzzle, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let jam = Klotski::parse("AAB./..B./....:..AA/..../....;rails")?;
/// assert_eq!(Tablebase::open(directory).distance(&jam)?, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Klotski {
    /// `None` is the standard board, so that threads do not contend for its reference count.
    board: Option<Arc<Board>>,
    labels: Labels,
    layout: Layout,
    /// The targets as typed, if alike pieces are not in the order of their labels there.
    typed_targets: Option<Arc<Vec<Target>>>,
}

/// A piece in the goal grid, with its anchor there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Target {
    anchor: usize,
    label: u8,
}

impl Klotski {
    fn board(&self) -> &Arc<Board> {
        self.board.as_ref().unwrap_or_else(|| &STANDARD)
    }

    /// Returns the layout of `labels` if it has `pieces` pieces, all of standard shapes, and one
    /// 2x2. All the cells are tested at once:
    ///
    /// ```text
    /// labels   same as right   same as below   anchors   covered
    /// BAAC     .1..            1111            11.1      anchors, the cell right of each `right`,
    /// BAAC     .1..            ....            ....      and so on, added up: all 8 cells, once
    /// ```
    #[inline(always)]
    fn standard_layout(labels: &grid::Labels, pieces: u32) -> Option<Layout> {
        const NOT_LAST_COLUMN: u64 = 0x7_7777;
        let occupied = !find_label_u64(labels, 0);
        let from = |offset: usize| *labels[offset..].first_chunk().expect("labels are 64 bytes");
        let right = compare_bytes(from(0), from(1)) & occupied & NOT_LAST_COLUMN;
        let down = compare_bytes(from(0), from(4)) & occupied;
        let anchors = occupied & !(right << 1) & !(down << 4);
        let (right, down) = (right & anchors, down & anchors);
        let (big, small) = (right & down, anchors & !(right | down));
        // The sum equals `occupied` only if standard shapes cover each labelled cell exactly once.
        let covered = anchors + (right << 1) + (down << 4) + (big << 5);
        let square =
            big.is_power_of_two() && labels[lowest_bit(big)] == labels[lowest_bit(big) + 5];
        let layout = Layout { planes: [down, right ^ down, small, 0, 0], occupied };
        let is_standard = square && covered == occupied && anchors.count_ones() == pieces;
        is_standard.then_some(layout)
    }

    #[inline(always)]
    fn on_standard_board(labels: &grid::Labels, layout: Layout) -> Self {
        let mut all = [0; MAX_CELLS];
        all[..32].copy_from_slice(&labels[..32]);
        Self { board: None, labels: all, layout, typed_targets: None }
    }

    fn new_standard(labels: &grid::Labels, pieces: u32) -> Option<Self> {
        Self::standard_layout(labels, pieces).map(|layout| Self::on_standard_board(labels, layout))
    }

    /// Returns the position without the piece `removed_label`, which must not be a goal piece.
    fn remove_piece(&self, removed_label: u8) -> Option<Self> {
        if self.board.is_none() {
            let labels = self
                .labels
                .first_chunk()?
                .map(|label| if label == removed_label { 0 } else { label });
            return Self::new_standard(&labels, self.layout.anchors().count_ones() - 1);
        }
        let mut setup = self.setup();
        setup
            .cells
            .iter_mut()
            .filter(|cell| **cell == removed_label)
            .for_each(|cell| *cell = setup::Setup::EMPTY);
        setup.build().ok()
    }

    /// Returns the sorted labels of the pieces of `kind`.
    fn labels_of(&self, kind: usize) -> Vec<u8> {
        let anchors = self.board().unpack_wide_layout(self.layout).anchors_of(kind);
        let mut labels: Vec<u8> = anchors.cells().map(|anchor| self.labels[anchor]).collect();
        labels.sort_unstable();
        labels
    }

    /// Returns the pieces in the goal grid, in the order of their anchors.
    fn targets(&self) -> Vec<Target> {
        if let Some(typed) = &self.typed_targets {
            return typed.to_vec();
        }
        let mut targets = Vec::new();
        for (kind_index, kind) in self.board().goal_kinds().enumerate() {
            let pairs = kind.goals.cells().zip(self.labels_of(kind_index));
            targets.extend(pairs.map(|(anchor, label)| Target { anchor, label }));
        }
        targets.sort_unstable();
        targets
    }

    /// Returns the cells that the piece `label` would cover at `anchor`.
    fn cells_at(&self, label: u8, anchor: usize) -> u128 {
        let cells: u128 = find_label(&self.labels, label);
        cells >> cells.first_cell() << anchor
    }

    /// Returns the goal grid, as a label on each cell.
    fn goal_labels(&self) -> Labels {
        let mut goal = [0; MAX_CELLS];
        for Target { anchor, label } in self.targets() {
            self.cells_at(label, anchor).cells().for_each(|cell| goal[cell] = label);
        }
        goal
    }

    /// Returns the extra rules, such as `rails`, in the notation that follows the goal.
    fn rule_lines(&self) -> Vec<String> {
        let board = self.board();
        let doors: String =
            board.grid.cell_coordinates(board.doors).map(|(x, y)| format!(" {y},{x}")).collect();
        let groups = board.goal_kinds().enumerate().filter(|(_, kind)| kind.count > 1);
        let alike =
            groups.map(|(kind, _)| format!("alike {}", self.labels_of(kind).escape_ascii()));
        let flag_rules = [
            board.rails.then(|| "rails".into()),
            (!doors.is_empty()).then(|| format!("door{doors}")),
        ];
        flag_rules.into_iter().flatten().chain(alike).collect()
    }

    /// Formats the board, the goal and the rules, with the given separators between rows, between
    /// the two grids and before each rule.
    fn format_text(&self, row_break: u8, colon: &str, rule_break: &str) -> String {
        let rows = |labels: &Labels| self.board().grid.format_rows(labels, b'.', row_break);
        let grids = format!("{}{colon}{}", rows(&self.labels), rows(&self.goal_labels()));
        self.rule_lines().iter().fold(grids, |text, rule| text + rule_break + rule)
    }
}

/// Iterates over each label and its cells, in the order of the pieces' anchors.
fn pieces_of(labels: &Labels) -> impl Iterator<Item = (u8, u128)> {
    let mut unvisited = !find_label::<u128>(labels, 0);
    std::iter::from_fn(move || {
        let label = *labels.get(unvisited.first_cell())?;
        let cells: u128 = find_label(labels, label);
        unvisited ^= cells;
        Some((label, cells))
    })
}

/// Assigns a label from [`LABELS`] to each piece of `state`.
fn assign_labels<M: Width>(board: &Board, state: Layout) -> Labels {
    // The next label index for each kind that has goals, followed by one for all the other kinds.
    let (mut next, mut goal_kinds) = ([0; 32], 0);
    for kind in board.goal_kinds() {
        next[goal_kinds + 1] = next[goal_kinds] + kind.count.max(1);
        goal_kinds += 1;
    }
    let mut labels = [0; MAX_CELLS];
    for piece in board.list_pieces(M::from_state(state, board)) {
        let next = &mut next[piece.kind.min(goal_kinds)];
        piece.cells.cells().for_each(|cell| labels[cell] = LABELS[*next % LABELS.len()]);
        *next += 1;
    }
    labels
}

impl fmt::Display for Klotski {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.board {
            None => STANDARD_GRID.format_rows(&self.labels, b'.', b'/').fmt(out),
            Some(_) => out.write_str(&self.format_text(b'/', ":", ";")),
        }
    }
}

impl FromStr for Klotski {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for Klotski {
    const NAME: &'static str = "klotski";
    const METRICS: &'static [(Metric, &'static str)] = &[
        (Metric::Moves, "one piece along any path"),
        (Metric::Slides, "one piece in a straight line"),
        (Metric::Steps, "one piece by one cell"),
    ];
    const LEGEND: &'static str = "Slide the blocks until each red one covers its marked place.";
    const EDITOR: Option<Editor> = Some(Editor::new::<edit::KlotskiEditor>());
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::KlotskiEncoder);
    const CATALOG: Option<CatalogSupport<Self>> = Some(CatalogSupport {
        family: CatalogFamily::Blocks,
        build_position: catalog::build_position,
    });
    const SCOPE_PRESETS: &'static [ScopePreset] = &[
        ScopePreset { label: "The standard 4x5 board", options: &[] },
        ScopePreset {
            label: "Polyominoes, 3x3",
            options: &[("shapes", "polyominoes"), ("size", "3x3")],
        },
        ScopePreset { label: "Polyominoes, 4x4", options: &[("shapes", "polyominoes")] },
        ScopePreset { label: "Rectangles, 4x4", options: &[("shapes", "rectangles")] },
    ];

    fn movers(&self) -> Vec<Mover> {
        grid::list_movers(&self.labels)
    }

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        drawing::draw_position(self, focus)
    }

    fn with_goal(&self, layout: &str) -> Result<Self> {
        retarget::replace_goal(self, layout)
    }

    fn to_native(&self) -> String {
        match self.board {
            None => forms::format_layout_file(self.layout),
            Some(_) => self.format_text(b'\n', "\n:\n", "\n") + "\n",
        }
    }
}

impl Tabulate for Klotski {
    type Rules = Sliding;
    const OPTIONS: &'static [ScopeOption] = &[
        ScopeOption {
            name: "empty",
            form: "N",
            help: "Empty cells, as N, A..B or A.. [default: 2 for sampling, otherwise 2..]",
        },
        ScopeOption {
            name: "shapes",
            form: "S",
            help: "A catalog of every set of polyominoes, or of rectangles",
        },
        ScopeOption {
            name: "size",
            form: "WxH",
            help: "A catalog's board, of at most 20 cells [default: 4x4]",
        },
        CatalogFamily::PIECES_OPTION,
    ];

    fn rules(&self, metric: Metric) -> Result<Sliding> {
        Ok(Sliding::new(self.board().clone(), metric))
    }

    #[inline(always)]
    fn follows(&self, rules: &Sliding) -> bool {
        self.board.as_ref().map_or(rules.board.standard, |board| *board == rules.board)
    }

    #[inline(always)]
    fn rules_hash(&self) -> u64 {
        self.board.as_ref().map_or(0, |board| FxBuildHasher.hash_one(board))
    }

    #[inline(always)]
    fn state(&self) -> Layout {
        self.layout
    }

    fn from_state(rules: &Sliding, layout: Layout) -> Self {
        let board = &rules.board;
        let labels = by_width!(board, M => assign_labels::<M>(board, layout));
        Self {
            board: (!board.standard).then(|| board.clone()),
            labels,
            layout,
            typed_targets: None,
        }
    }

    fn tables(scope: &Scope, metric: Metric, purpose: Purpose) -> Result<Vec<TableParts<Sliding>>> {
        let default_range = if purpose == Purpose::Sample { 2..=2 } else { 2..=16 };
        let (min, max) = scope.get("empty", parse_range)?.unwrap_or(default_range).into_inner();
        require_option!("empty", min <= 16, "cannot be {min}: a layout has at most 16 empty cells");
        let rules = Sliding::new(STANDARD.clone(), metric);
        let description = format!("with {} empty cells", text::format_span(min, max.min(16)));
        Ok(vec![TableParts { rules, parts: min as u8..=max.min(16) as u8, description }])
    }

    fn selected_parts(&self, _: Purpose) -> RangeInclusive<u8> {
        let empty = (STANDARD_GRID.open & !self.layout.occupied).count_ones() as u8;
        if self.board.is_none() { empty..=empty } else { ALL_PARTS }
    }
}
