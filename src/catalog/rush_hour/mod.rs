//! Enumerates Rush Hour.
//!
//! No move takes a car out of its lane (its row or column), so each *lane set* is an independent
//! problem. Only one of a lane set's eight reflections and rotations is built; each of them that
//! has a red car is a view of that graph. A task fixes the rows' kinds and tries all the columns'.

mod board;
mod graph_builder;
mod lane;
mod search;
mod subspace;

use std::ops::RangeInclusive;

use self::board::{Board, FIRST_ROW, LaneSet, spread_cover};
pub(super) use self::lane::MAX_SIZE;
use self::lane::{PLACEMENT_BITS, RED_KIND};
use self::search::ClearingCosts;
use self::subspace::{LaneSetSubspace, RedBits, View};
use super::analysis::Analyzer;
use super::enumerator::{Enumerator, Worker};
use super::results::Results;
use crate::util::bits::{Cpu, set_bits};

pub(super) struct RushHourEnumerator {
    board: Board,
    clearing_costs: ClearingCosts,
    piece_counts: RangeInclusive<u32>,
    /// For each orientation: the lane that becomes the red car's, and that car's bits.
    red_lanes: [(usize, RedBits); 8],
    /// Lane sets with empty columns, one for each task.
    row_sets: Vec<LaneSet>,
}

impl RushHourEnumerator {
    /// `start_column` is where a representative's red car has its first cell.
    pub fn new(
        size: usize,
        piece_counts: RangeInclusive<u32>,
        start_column: Option<usize>,
    ) -> Self {
        let board = Board::new(size);
        let red_lanes = std::array::from_fn(|orientation| {
            let (lane, is_reversed) = board.find_red_lane(orientation);
            let get_bit = |column: usize| {
                PLACEMENT_BITS * lane + if is_reversed { size - 2 - column } else { column }
            };
            (lane, RedBits { solved: get_bit(size - 2), start: start_column.map(get_bit) })
        });
        let mut row_sets = vec![LaneSet::default()];
        for row in FIRST_ROW..FIRST_ROW + size {
            let with_each_kind = |lanes: LaneSet| {
                (0..board.kinds.len() as u8).map(move |kind| {
                    let mut lanes = lanes;
                    lanes[row] = kind;
                    lanes
                })
            };
            row_sets = row_sets.into_iter().flat_map(with_each_kind).collect();
        }
        row_sets.retain(|lanes| {
            count_cars(&board, lanes) <= *piece_counts.end()
                && (1..4).all(|reflection| *lanes <= board.orient_lanes(reflection, lanes))
        });
        Self {
            clearing_costs: ClearingCosts::new(&board),
            board,
            piece_counts,
            red_lanes,
            row_sets,
        }
    }

    /// Lists the views of `lanes`. Returns false if there are none, or if another orientation of
    /// `lanes` is the one to be built.
    #[inline(always)]
    fn list_views(&self, lanes: &LaneSet, views: &mut Vec<View>) -> bool {
        let has_red_car = |lane: usize| usize::from(lanes[lane]) == RED_KIND;
        // Listing positions is cheaper with few placements of the rows and many of the columns.
        let (columns, rows) = lanes.split_at(FIRST_ROW);
        let [column_count, row_count] = [columns, rows].map(|kinds| self.count_placements(kinds));
        if row_count > column_count || !self.red_lanes.iter().any(|red| has_red_car(red.0)) {
            return false;
        }
        views.clear();
        for (orientation, &(red_lane, red_bits)) in self.red_lanes.iter().enumerate() {
            let image = self.board.orient_lanes(orientation, lanes);
            let (image_columns, image_rows) = image.split_at(FIRST_ROW);
            let competes = orientation < 4 || row_count == column_count;
            if competes && (image_rows, image_columns) < (rows, columns) {
                return false;
            }
            if has_red_car(red_lane) && views.iter().all(|view| view.lanes != image) {
                views.push(View { orientation, lanes: image, red_bits });
            }
        }
        true
    }

    /// How many placements parallel lanes of these kinds have together.
    #[inline(always)]
    fn count_placements(&self, kinds: &[u8]) -> u32 {
        let kinds = kinds.iter().map(|&kind| &self.board.kinds[usize::from(kind)]);
        kinds.map(|kind| kind.placements.count_ones()).product()
    }
}

fn count_cars(board: &Board, lanes: &LaneSet) -> u32 {
    lanes.iter().map(|&kind| board.kinds[usize::from(kind)].car_lengths.len() as u32).sum()
}

impl Enumerator for RushHourEnumerator {
    fn task_count(&self) -> usize {
        self.row_sets.len()
    }

    fn create_worker(&self) -> Box<dyn Worker + '_> {
        Box::new(RushHourWorker {
            enumerator: self,
            row_placements: Default::default(),
            subspace: LaneSetSubspace::new(&self.board, &self.clearing_costs),
            analyzer: Analyzer::default(),
        })
    }
}

/// A placement of all the horizontal cars.
#[derive(Clone, Copy, Default)]
struct RowPlacement {
    placements: u64,
    /// A byte for each column.
    crossings: u64,
}

impl RowPlacement {
    #[inline(always)]
    fn get_crossings(&self, column: usize) -> usize {
        (self.crossings >> (8 * column)) as usize & 63
    }
}

struct RushHourWorker<'a> {
    enumerator: &'a RushHourEnumerator,
    /// Entry `n` lists the row placements that do not block the cars of the first `n` columns.
    row_placements: [Vec<RowPlacement>; MAX_SIZE + 1],
    subspace: LaneSetSubspace<'a>,
    analyzer: Analyzer,
}

impl Worker for RushHourWorker<'_> {
    fn run_task(&mut self, task: usize, results: &mut Results) {
        let board = &self.enumerator.board;
        let lanes = self.enumerator.row_sets[task];
        let mut listed = vec![RowPlacement::default()];
        for row in (0..board.size).rev() {
            let kind = board.get_kind(&lanes, FIRST_ROW + row);
            let add_row = |others: RowPlacement| {
                set_bits(kind.placements.into()).map(move |placement| RowPlacement {
                    placements: others.placements
                        | (placement as u64) << (PLACEMENT_BITS * (FIRST_ROW + row)),
                    crossings: others.crossings | spread_cover(kind.covers[placement]) << row,
                })
            };
            listed = listed.into_iter().flat_map(add_row).collect();
        }
        self.row_placements[0] = listed;
        self.subspace.lanes = lanes;
        self.choose_column(0, count_cars(board, &lanes), results);
    }
}

impl RushHourWorker<'_> {
    /// Tries each kind for `column` and the columns after it. The other lanes have `car_count`
    /// cars.
    fn choose_column(&mut self, column: usize, car_count: u32, results: &mut Results) {
        let enumerator = self.enumerator;
        let is_last = column + 1 == enumerator.board.size;
        for (index, kind) in enumerator.board.kinds.iter().enumerate() {
            let car_count = car_count + kind.car_lengths.len() as u32;
            if car_count > *enumerator.piece_counts.end() {
                break;
            }
            let LaneSetSubspace { lanes, views, .. } = &mut self.subspace;
            lanes[column] = index as u8;
            if is_last
                && !(enumerator.piece_counts.contains(&car_count)
                    && enumerator.list_views(lanes, views))
            {
                continue;
            }
            let (earlier, later) = self.row_placements.split_at_mut(column + 1);
            let (source, fitting) = (&earlier[column], &mut later[0]);
            fitting.resize(source.len(), RowPlacement::default());
            let mut length = 0;
            for rows in source {
                fitting[length] = *rows;
                length += usize::from(kind.fitting_placements[rows.get_crossings(column)] != 0);
            }
            fitting.truncate(length);
            match (length, is_last) {
                (0, _) => {}
                (_, true) => self.analyze_lane_set(results),
                (_, false) => self.choose_column(column + 1, car_count, results),
            }
        }
    }

    fn analyze_lane_set(&mut self, results: &mut Results) {
        let cpu = Cpu::get();
        cpu.dispatch_kernel(
            #[inline(always)]
            || self.list_positions(),
        );
        cpu.dispatch_on_pext(
            #[inline(always)]
            |cpu| self.subspace.build_graph(cpu),
        );
        self.analyzer.analyze_graph(cpu, &mut self.subspace, results);
    }

    /// Lists the current lane set's positions in increasing order. With the horizontal cars fixed,
    /// the columns are independent, so their placements form a product.
    #[inline(always)]
    fn list_positions(&mut self) {
        let board = &self.enumerator.board;
        let LaneSetSubspace { lanes, positions, .. } = &mut self.subspace;
        let kinds: [_; MAX_SIZE] = std::array::from_fn(|column| board.get_kind(lanes, column));
        positions.clear();
        for rows in &self.row_placements[board.size] {
            let mut fitting = [0; MAX_SIZE];
            let (mut least, mut varying_columns) = (rows.placements, 0);
            for column in 0..MAX_SIZE {
                let placements = kinds[column].fitting_placements[rows.get_crossings(column)];
                least |= u64::from(placements.trailing_zeros()) << (PLACEMENT_BITS * column);
                varying_columns |= u64::from(placements & (placements - 1) != 0) << column;
                fitting[column] = placements;
            }
            let start = positions.len();
            positions.push(least);
            for column in set_bits(varying_columns) {
                let (end, first) = (positions.len(), fitting[column].trailing_zeros() as usize);
                for placement in set_bits(fitting[column].into()).skip(1) {
                    let change = ((placement ^ first) as u64) << (PLACEMENT_BITS * column);
                    for index in start..end {
                        positions.push(positions[index] ^ change);
                    }
                }
            }
        }
    }
}
