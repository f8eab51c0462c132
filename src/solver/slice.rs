//! One slice of an open table, which maps states to distances.

use std::sync::{Arc, OnceLock};

use super::components::Components;
use crate::error::{Error, Result};
use crate::index::{
    Index, Parts, Run, block_word_range, count_ranks, decode_distance, find_overlapping_runs,
};
use crate::model::{
    BoxedSpace, DistanceLookup, DistanceSource, Method, MoveVisitor, Rules, filter_successors,
};
use crate::table::{CensusEntry, Codes, TableFile};
use crate::util::bits::Cpu;

/// A slice's index together with its stored distances.
pub struct Slice<R: Rules> {
    pub rules: Arc<R>,
    pub file: Arc<TableFile>,
    pub space: BoxedSpace<R>,
    pub codes: Codes,
    index_in_file: usize,
    runs: OnceLock<Vec<Run>>,
    components: OnceLock<Components<R::State>>,
}

impl<R: Rules> Slice<R> {
    /// Opens the rules' slice `index_in_rules`, which `file` stores as its slice `index_in_file`.
    pub fn open(
        rules: &Arc<R>,
        index_in_rules: usize,
        file: &Arc<TableFile>,
        index_in_file: usize,
    ) -> Result<Self> {
        let (name, partial) = (file.metadata().index.clone(), file.is_partial());
        let index = Index { name, words: file.read_index(index_in_file)?, partial };
        let space = rules.space(index_in_rules, &index).map_err(|error| match error {
            Error::TooLarge(_) | Error::OutOfMemory(_) => error,
            other => file.damage_error(other.to_string()),
        })?;
        Ok(Self {
            space,
            codes: file.open_codes(index_in_file)?,
            rules: rules.clone(),
            file: file.clone(),
            index_in_file,
            runs: OnceLock::new(),
            components: OnceLock::new(),
        })
    }

    /// The distance of a state that the slice must hold, since a move or a symmetry led to it.
    #[inline(always)]
    pub fn distance(&self, state: R::State) -> Result<Option<u32>> {
        self.distance_at(self.rank(state)?)
    }

    pub fn runs(&self) -> &[Run] {
        self.runs.get_or_init(|| self.space.runs())
    }

    /// Reads the census. Every scan of the ranks starts here, so this also checks the slice's size.
    pub fn census(&self) -> Result<Vec<CensusEntry>> {
        if count_ranks(self.runs()) != self.codes.size() {
            return Err(self.file.damage_error(format!(
                "slice {} is not the size of its puzzle",
                self.index_in_file
            )));
        }
        self.file.read_census(self.index_in_file)
    }

    #[inline(always)]
    pub fn distance_at(&self, rank: u64) -> Result<Option<u32>> {
        self.codes.get(rank).map(decode_distance)
    }

    /// The rank of a state that the slice must hold, since a move or a symmetry led to it.
    #[inline(always)]
    pub fn rank(&self, state: R::State) -> Result<u64> {
        let rank = self.space.rank(state).filter(|&rank| rank < self.codes.size());
        rank.ok_or_else(|| self.inconsistency_error("a move leads out of the table"))
    }

    #[cold]
    pub fn inconsistency_error(&self, problem: &str) -> Error {
        self.file.damage_error(format!("in slice {}, {problem}", self.index_in_file))
    }

    /// Visits each word of `block` that has ranks with `code` in `parts`, with the mask of those
    /// ranks.
    pub fn for_each_match(
        &self,
        block: u64,
        code: u32,
        parts: &Parts,
        mut visit: impl FnMut(u64, u64),
    ) -> Result<()> {
        let (view, runs) = (self.codes.read_block(block)?, self.runs());
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                for (run, words) in
                    find_overlapping_runs(runs, block_word_range(block, self.codes.size()))
                {
                    for word in words {
                        let selected = runs[run].selected_bits(word, parts);
                        let bits =
                            if selected == 0 { 0 } else { selected & view.match_code(word, code) };
                        if bits != 0 {
                            visit(word, bits);
                        }
                    }
                }
            },
        );
        Ok(())
    }
}

impl<R: Rules> DistanceLookup<R::State> for Slice<R> {
    #[inline(always)]
    fn distance(&self, state: R::State) -> Result<Option<u32>> {
        Slice::distance(self, state)
    }

    fn component_representative(&self, state: R::State) -> Result<R::State> {
        if self.codes.size() > Components::<R::State>::MAX_RANKS {
            let name = &self.file.metadata().name;
            return Err(Error::TooLarge(format!("{name} is too large to sort into families")));
        }
        self.components
            .get_or_init(|| Components::new(self.codes.size()))
            .find_representative(self, state)
    }
}

impl<R: Rules> DistanceSource<R> for Slice<R> {
    fn rules(&self) -> &R {
        &self.rules
    }

    fn method(&self) -> Method {
        Method::Table
    }

    fn distance(&self, state: R::State) -> Result<Option<u32>> {
        Slice::distance(self, state)
    }

    fn for_each_best_move(
        &self,
        state: R::State,
        distance: u32,
        visit: MoveVisitor<'_, R>,
    ) -> Result<()> {
        filter_successors(
            &*self.rules,
            state,
            #[inline(always)]
            |next| Ok(Slice::distance(self, next)? == Some(distance - 1)),
            visit,
        )
    }

    fn inconsistency_error(&self, problem: &str) -> Error {
        Slice::inconsistency_error(self, problem)
    }

    fn check_unchanged(&self) -> Result<()> {
        self.file.check_unchanged()
    }
}
