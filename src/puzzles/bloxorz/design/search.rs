//! A breadth-first search of a plan. One level takes dozens of searches, so the buffers are reused.

use super::super::level::{Block, Cell, Legend, Roll, Terrain, VOID};
use super::plan::LevelPlan;
use super::rectangle::Rectangle;
use crate::model::Direction;

pub struct PlanSearch {
    /// The tiles of the plan that was last searched.
    pub terrain: Terrain,
    width: usize,
    /// The visited states in order, each with the index of its parent.
    visited: Vec<(Block, u32)>,
    /// For each pair of cells that the halves can be on, a bit for each combination of bridge
    /// states.
    visited_masks: Vec<u32>,
    /// For each cell, the fewest rolls after which the block is upright on it.
    upright_distances: Vec<Option<u32>>,
}

impl PlanSearch {
    pub fn new(bounds: Rectangle) -> Self {
        let [height, width] = bounds.0.map(|span| span.len() as usize);
        let (rows, cells) = (vec![vec![VOID; width]; height], width * height);
        Self {
            terrain: Terrain { text: String::new(), rows, legend: Legend::new(), bridges: 0 },
            width,
            visited: Vec::new(),
            visited_masks: vec![0; cells * cells],
            upright_distances: vec![None; cells],
        }
    }

    fn get_cell_index(&self, (row, column): Cell) -> usize {
        usize::from(row) * self.width + usize::from(column)
    }

    fn get_visited_mask(&mut self, block: Block) -> &mut u32 {
        let [first, second] = block.halves.map(|half| self.get_cell_index(half));
        // Indexing by the offset between the halves keeps all unsplit blocks close together.
        &mut self.visited_masks[(second - first) * self.upright_distances.len() + first]
    }

    /// Records `block`, and returns whether it is new.
    #[inline(always)]
    fn visit_block(&mut self, block: Block, parent_index: usize) -> bool {
        let (visited_masks, bridge_mask) = (self.get_visited_mask(block), 1 << block.bridges);
        let is_new = *visited_masks & bridge_mask == 0;
        if is_new {
            *visited_masks |= bridge_mask;
            self.visited.push((block, parent_index as u32));
        }
        is_new
    }

    /// Returns the plan's distance, if it has a hole within `limit` rolls of the start.
    pub fn find_distance(&mut self, plan: &LevelPlan, limit: u32) -> Option<u32> {
        while let Some((block, _)) = self.visited.pop() {
            *self.get_visited_mask(block) = 0;
        }
        self.upright_distances.fill(None);
        plan.write_tiles(&mut self.terrain);
        self.visit_block(Block::new(plan.start, plan.start, plan.initial_bridges), 0);
        let mut expanded = 0;
        for rolls in 1..=limit {
            let frontier = expanded..self.visited.len();
            expanded = frontier.end;
            if frontier.is_empty() {
                break;
            }
            for index in frontier {
                let block = self.visited[index].0;
                for half in 0..=usize::from(block.is_split()) {
                    for to in Direction::ALL {
                        if let Ok((next, _)) = self.terrain.roll_block(block, Roll { half, to })
                            && self.visit_block(next, index)
                            && next.is_upright()
                        {
                            let cell = self.get_cell_index(next.halves[0]);
                            self.upright_distances[cell].get_or_insert(rolls);
                            if plan.hole == Some(next.halves[0]) {
                                return Some(rolls);
                            }
                        }
                    }
                }
            }
        }
        None
    }

    /// Returns the fewest rolls after which the block was upright on `cell`, in the last search.
    pub fn get_upright_distance(&self, cell: Cell) -> Option<u32> {
        self.upright_distances[self.get_cell_index(cell)]
    }

    /// Returns the states on the last search's solution, from the hole back to the start.
    pub fn trace_solution(&self) -> Vec<Block> {
        let get_parent = |&index: &usize| (index > 0).then(|| self.visited[index].1 as usize);
        std::iter::successors(Some(self.visited.len() - 1), get_parent)
            .map(|index| self.visited[index].0)
            .collect()
    }
}
