//! Where the rows of a set come from.
//!
//! [`PuzzleSource`] is the only code of an export that is generic over the puzzle. The rest works
//! through [`Source`] and [`Instance`] on [`Candidate`]s, which hold indices and no position.

mod catalog;
mod census;
mod components;
mod ending;
mod instance;
mod list;
mod puzzle;
mod reachable;
mod tables;

use std::borrow::Cow;

pub use list::InstanceList;
pub use puzzle::PuzzleSource;

use super::key_set::Key;
use super::members::map_in_chunks;
use super::request::Options;
use super::row::Record;
use super::set::RowCounts;
use super::{Field, Id, SplitBy};
use crate::error::Result;
use crate::model::{Metric, ScopeOption, SplitRule};
use crate::util::progress::ProgressReporter;

/// Numbered entries, grouped by distance, from which rows are computed.
pub trait Source: Send + Sync {
    fn info(&self) -> &SourceInfo;

    /// Runs `work`, and fails if one of the source's files is modified meanwhile.
    fn run_guarded(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()>;

    /// Lists the blocks at every distance, in any order.
    fn list_blocks(&self) -> Result<Vec<Block>>;

    /// Returns the indices of the entries at the ascending `offsets` in `block`, or of all of them.
    fn list_indices(&self, block: &Block, offsets: Option<&[u64]>) -> Result<Vec<u64>>;

    /// Returns the entry at `index` as a candidate, if it is an instance that passes the filters.
    fn accept_candidate(&self, block: &Block, index: u64) -> Result<Option<Candidate>>;

    /// Counts the instances in `blocks`, if that is possible without filtering each entry.
    fn count_without_filtering(&self, blocks: &[Block]) -> Result<Option<RowCounts>>;

    /// Decodes a candidate's position.
    fn load_instance(&self, candidate: &Candidate) -> Result<Box<dyn Instance + '_>>;

    /// Returns the indices that sort `candidates` in an order that does not depend on the seed.
    fn order_by_state(&self, candidates: &mut dyn Iterator<Item = &Candidate>) -> Vec<usize>;

    /// Computes the rows of `batch`, with the positions in `form`.
    fn build_records(&self, batch: Batch, fields: &[Field], form: TextForm) -> Result<Vec<Record>>;

    /// Renders `candidates` and their solutions as a printable HTML page. Also returns their
    /// distances.
    fn render_page(&self, candidates: &[Candidate]) -> Result<(String, Vec<Option<u32>>)>;
}

/// The properties of one position that sampling and splitting need.
pub trait Instance {
    /// The position's distance, or `None` if it is unsolvable.
    fn distance(&self) -> Option<u32>;

    fn compute_id(&self) -> Result<Id>;

    fn compute_family(&self) -> Result<Id>;

    /// Returns a hash that two of the source's instances share only if they are in one family.
    fn compute_family_hash(&self) -> Result<u64>;

    /// Returns a hash that all of the family shares, in every export of the puzzle's space.
    fn compute_split_key(&self) -> Result<u64>;

    /// Lists the hash of the position's [`ending`], and then those of the positions in the
    /// middle of its solution's moves. The position must be farther from the goal than an ending.
    fn list_ending_hashes(&self, ending_distance: u32) -> Result<Vec<u64>>;

    /// Lists the split keys of the instances on the solution.
    fn list_solution_split_keys(&self) -> Result<Vec<u64>>;

    /// Lists the keys of the unsolved positions on the solution, those in the middle of a move too.
    /// It is empty unless the source has tables: no other sampled row can lie on the solution.
    fn list_solution_keys(&self) -> Result<Vec<Key>>;

    /// Lists the keys of the positions after each legal move, if the source has tables.
    fn list_successor_keys(&self) -> Vec<Key>;
}

/// The kinds of [`Source`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    /// The ranks of tables.
    Tables,
    /// The rows of an [`InstanceList`].
    Catalog,
    /// Levels from the puzzle's generator.
    Generated,
    /// Positions that the request lists. Their candidates have no distance until they are loaded.
    Listed,
}

/// The request, and the facts about the puzzle and the source that an export reports or needs.
pub struct SourceInfo {
    pub kind: SourceKind,
    pub options: Options,
    /// The one-line form of the position that selects the space, if there is one.
    pub selected_position: Option<String>,
    /// Describes the entries, such as "the lunar instances with 6 robots".
    pub origin: String,
    /// The name and checksum of each file that the entries come from.
    pub provenance: Vec<String>,
    pub puzzle_name: &'static str,
    pub scope_options: &'static [ScopeOption],
    pub metric: Metric,
    pub metric_description: &'static str,
    pub split_rule: SplitRule,
    pub list_family_strata: fn() -> Vec<Vec<u64>>,
    pub reporter: ProgressReporter,
}

impl SourceInfo {
    /// Returns the puzzle's rule, unless there is no split or it is by instance. A generated level
    /// is alone in its family, so the rule always applies to it.
    pub fn get_active_split_rule(&self) -> Option<SplitRule> {
        let is_by_family =
            self.options.split_by == SplitBy::Family || self.kind == SourceKind::Generated;
        (self.options.split.is_some() && is_by_family).then_some(self.split_rule)
    }

    /// Returns the distance of the [endings](ending), if they decide the splits.
    fn get_ending_distance(&self) -> Option<u32> {
        match self.get_active_split_rule()? {
            SplitRule::Family | SplitRule::FamilyUnlessCrossing => None,
            SplitRule::FamilyAndGoal => Some(0),
            SplitRule::Ending(distance) => Some(distance),
        }
    }

    /// The number of entries in one parallel task. Without tables, each may take a search.
    pub fn batch_len(&self) -> usize {
        if self.kind == SourceKind::Tables { 512 } else { 8 }
    }
}

/// Entries of one distance that are stored together.
#[derive(Clone, Copy)]
pub struct Block {
    pub distance: Option<u32>,
    /// The index of the slice, or 0 if the source has no tables.
    pub slice: u32,
    /// The block's number in its slice, or the index of its first row.
    pub offset: u64,
    /// The number of entries.
    pub len: u64,
}

impl Block {
    /// Lists the entries that pass the filters, in index order.
    pub fn list_candidates(&self, source: &dyn Source) -> Result<Vec<Candidate>> {
        let (indices, chunk_len) = (source.list_indices(self, None)?, source.info().batch_len());
        let candidates =
            map_in_chunks(&indices, chunk_len, |&index| source.accept_candidate(self, index))?;
        Ok(candidates.into_iter().flatten().collect())
    }
}

/// An instance that has passed the filters.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub key: Key,
    /// Its rank in the key's slice, or its row index.
    index: u64,
    /// Which image of the stored state it is: 0 for the state itself, then those of
    /// [`Rules::for_each_image`](crate::model::Rules::for_each_image).
    orientation: u8,
    pub distance: Option<u32>,
}

impl Candidate {
    /// The candidate for a row of a source that has no tables.
    pub fn from_row(index: u64, distance: Option<u32>) -> Self {
        Self { key: Key { slice: 0, rank: index }, index, orientation: 0, distance }
    }
}

/// Consecutive members of a set, as one parallel task.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    Accepted(&'a [Candidate]),
    /// Indices of a block's entries, some of which may fail the filters. Filtering an entry and
    /// computing its row in one step decodes it only once.
    Unfiltered(&'a Block, &'a [u64]),
}

impl<'a> Batch<'a> {
    /// Returns the entries that pass the filters.
    pub fn to_candidates(self, source: &dyn Source) -> Result<Cow<'a, [Candidate]>> {
        match self {
            Self::Accepted(candidates) => Ok(candidates.into()),
            Self::Unfiltered(block, indices) => {
                let accepted = indices
                    .iter()
                    .filter_map(|&index| source.accept_candidate(block, index).transpose());
                accepted.collect::<Result<Vec<_>>>().map(Cow::Owned)
            }
        }
    }
}

/// The text form of a record's position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextForm {
    OneLine,
    /// The file of [`Puzzle::to_native`](crate::Puzzle::to_native).
    Native,
}
