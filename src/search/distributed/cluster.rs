//! Collective operations among the processes of a distributed search.

use std::ops::Range;

use crate::index::{CodeCount, PackedBlock};

/// Processes that generate a table together. The `mpi` feature provides one.
///
/// Every process makes the same calls in the same order, from the thread that requested the table.
pub trait Cluster: Send + Sync {
    /// Returns this process's index, from 0. Process 0 writes the table.
    fn rank(&self) -> usize;

    /// Returns the number of processes.
    fn size(&self) -> usize;

    /// Returns the number of processes on this machine, including this one.
    fn local_size(&self) -> usize {
        1
    }

    /// Sends `messages[i]` to process `i`, and returns the message from each process to this one.
    fn exchange(&self, messages: Vec<Vec<u64>>) -> Vec<Vec<u64>>;
}

/// Collective operations over a cluster or, with `None`, over this process alone.
#[derive(Clone, Copy)]
pub(crate) struct Communicator<'a>(pub Option<&'a dyn Cluster>);

impl Communicator<'_> {
    pub fn size(self) -> usize {
        self.0.map_or(1, Cluster::size)
    }

    pub fn rank(self) -> usize {
        self.0.map_or(0, Cluster::rank)
    }

    pub fn is_root(self) -> bool {
        self.rank() == 0
    }

    /// Returns the number of processes on this machine, including this one.
    pub fn local_size(self) -> usize {
        self.0.map_or(1, Cluster::local_size)
    }

    /// Splits `0..weights.len()` into ranges of about equal weight. Every process gets the same
    /// number of ranges, which is large enough that the messages of one range need little memory.
    pub fn split_into_batches(self, weights: &[u64]) -> Vec<Range<usize>> {
        let total: u64 = weights.iter().sum();
        let count =
            self.reduce_max(total.div_ceil((1 << 19) * rayon::current_num_threads() as u64));
        let (mut end, mut cumulative_weight) = (0, 0);
        let batch = |number: u64| {
            let start = end;
            while end < weights.len() && cumulative_weight < total.div_ceil(count) * number {
                (end, cumulative_weight) = (end + 1, cumulative_weight + weights[end]);
            }
            start..end
        };
        (1..=count).map(batch).collect()
    }

    pub fn exchange(self, messages: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        match self.0 {
            Some(cluster) => cluster.exchange(messages),
            None => messages,
        }
    }

    /// Returns the `value` of every process.
    fn all_gather(self, value: u64) -> impl Iterator<Item = u64> {
        self.exchange(vec![vec![value]; self.size()]).into_iter().flatten()
    }

    pub fn reduce_sum(self, value: u64) -> u64 {
        self.all_gather(value).sum()
    }

    pub fn reduce_max(self, value: u64) -> u64 {
        self.all_gather(value).fold(0, u64::max)
    }

    pub fn barrier(self) {
        self.reduce_max(0);
    }

    /// Returns whether `value` is true in any process.
    pub fn reduce_any(self, value: bool) -> bool {
        self.reduce_max(value.into()) != 0
    }

    pub fn reduce_min(self, value: u64) -> u64 {
        self.all_gather(value).fold(u64::MAX, u64::min)
    }

    /// Returns the `blocks` of all processes, in process order, to the root. The others get none.
    pub fn gather_blocks(self, mut blocks: Vec<PackedBlock>) -> Vec<PackedBlock> {
        let mut messages = vec![Vec::new(); self.size()];
        if !self.is_root() {
            let words = |block: &PackedBlock| 2 + block.words.len() + 4 * block.code_counts.len();
            messages[0].reserve(blocks.iter().map(words).sum());
            blocks.drain(..).for_each(|block| encode_block(block, &mut messages[0]));
        }
        for message in self.exchange(messages) {
            let mut message = message.as_slice();
            blocks.extend(std::iter::from_fn(|| decode_block(&mut message)));
        }
        blocks
    }
}

/// Appends `block` to `message`.
fn encode_block(block: PackedBlock, message: &mut Vec<u64>) {
    message.extend([block.words.len() as u64, block.code_counts.len() as u64]);
    message.extend(block.words);
    for CodeCount { code, part, ranks, positions } in block.code_counts {
        message.extend([code, part.into(), ranks, positions].map(u64::from));
    }
}

/// Removes one block from the front of `message`, or returns `None` at its end.
fn decode_block(message: &mut &[u64]) -> Option<PackedBlock> {
    let &[word_count, code_count] = message.split_off(..2)?.first_chunk()?;
    let words = message.split_off(..word_count as usize)?.to_vec();
    let decode_count = |fields: &[u64; 4]| {
        let [code, part, ranks, positions] = fields.map(|field| field as u32);
        CodeCount { code, part: part as u8, ranks, positions }
    };
    let code_counts =
        message.split_off(..4 * code_count as usize)?.as_chunks().0.iter().map(decode_count);
    Some(PackedBlock { words, code_counts: code_counts.collect() })
}
