//! What the analysis of part of a catalog yields.

use serde::{Deserialize, Serialize};

use super::layout::Layout;

/// An instance: the unsolved and minimal representative of a component.
///
/// Rows sort by their fields in order, as they do in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    /// How many pieces there are, the goal piece included.
    pub piece_count: u32,
    pub distance: u32,
    pub layout: Layout,
    pub component_size: u32,
}

/// Counts of solvable components.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ComponentCounts {
    /// How many positions they have together.
    pub position_count: u64,
    /// How many have each greatest distance.
    pub histogram: Vec<u64>,
}

impl ComponentCounts {
    /// Counts `count` components of `size` positions each.
    #[inline(always)]
    pub fn add_components(&mut self, greatest_distance: u32, size: u32, count: u64) {
        let index = greatest_distance as usize;
        if self.histogram.len() <= index {
            self.histogram.resize(index + 1, 0);
        }
        self.histogram[index] += count;
        self.position_count += count * u64::from(size);
    }

    /// Adds the counts of `other`. The sums saturate, since a file may claim any counts.
    pub fn add_counts(&mut self, other: &Self) {
        self.histogram.resize(self.histogram.len().max(other.histogram.len()), 0);
        for (total, &count) in self.histogram.iter_mut().zip(&other.histogram) {
            *total = total.saturating_add(count);
        }
        self.position_count = self.position_count.saturating_add(other.position_count);
    }
}

/// Counts and rows, in any order.
#[derive(Default)]
pub(super) struct Results {
    /// Indexed by the count of pieces.
    pub counts: Vec<ComponentCounts>,
    pub rows: Vec<Row>,
}

impl Results {
    #[inline(always)]
    pub fn get_counts_mut(&mut self, piece_count: u32) -> &mut ComponentCounts {
        let index = piece_count as usize;
        if self.counts.len() <= index {
            self.counts.resize_with(index + 1, ComponentCounts::default);
        }
        &mut self.counts[index]
    }

    /// Adds `counts`, which are indexed by the count of pieces.
    pub fn add_counts(&mut self, counts: &[ComponentCounts]) {
        for (piece_count, counts) in (0..).zip(counts) {
            self.get_counts_mut(piece_count).add_counts(counts);
        }
    }
}
