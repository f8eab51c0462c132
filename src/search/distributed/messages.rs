//! Encodes the marks that go to other processes, in about four bytes each.
//!
//! A message is a sequence of packets. A packet starts with a [window](super::stripes) index and
//! its length in words, followed by 32-bit offsets within that window, two per word. A packet with
//! the index `NO_WINDOW` contains [`WordUpdate`]s instead.

use std::ops::Range;

use super::stripes::{Stripes, WINDOW_BITS};
use crate::index::{Sink, UnvisitedBatch, WordUpdate};

const NO_WINDOW: u64 = u64::MAX;

/// The marks that one task has found for other processes.
pub struct SendBuffer<'a> {
    stripes: &'a Stripes,
    /// The single ranks, as offsets, and the multi-bit marks, for each window.
    ranks: Vec<Vec<u32>>,
    marks: Vec<Vec<WordUpdate>>,
    /// Scratch space for partitioning.
    scratch: Vec<u64>,
}

impl<'a> SendBuffer<'a> {
    pub fn new(stripes: &'a Stripes) -> Self {
        let windows = if stripes.process_count > 1 {
            stripes.process_count * stripes.windows_per_process
        } else {
            0
        };
        let (ranks, marks) = (vec![Vec::new(); windows], vec![Vec::new(); windows]);
        Self { stripes, ranks, marks, scratch: Vec::new() }
    }

    /// Buffers the part of `batch` that other processes own, and returns the local part.
    pub fn route_batch<'n>(&mut self, batch: UnvisitedBatch<'n>) -> UnvisitedBatch<'n> {
        match batch {
            _ if self.stripes.process_count == 1 => batch,
            UnvisitedBatch::Ranks(ranks) => UnvisitedBatch::Ranks(self.route_ranks(ranks)),
            UnvisitedBatch::Words(marks) => UnvisitedBatch::Words(self.route_marks(marks)),
        }
    }

    fn route_ranks<'n>(&mut self, addresses: &'n mut [u64]) -> &'n mut [u64] {
        self.scratch.resize(self.scratch.len().max(addresses.len()), 0);
        let (local, remote) =
            partition_addresses(addresses, self.stripes.addresses_per_process(), &mut self.scratch);
        let (local_count, windows) =
            (local.len(), self.stripes.windows_per_process..self.ranks.len());
        distribute_addresses(remote, windows, &mut self.ranks, &mut addresses[local_count..]);
        &mut addresses[..local_count]
    }

    fn route_marks<'n>(&mut self, marks: &'n mut [WordUpdate]) -> &'n mut [WordUpdate] {
        let mut local_count = 0;
        for index in 0..marks.len() {
            let [word, bits] = marks[index];
            let address = 64 * word + u64::from(bits.trailing_zeros());
            let window = (address >> WINDOW_BITS) as usize;
            if address < self.stripes.addresses_per_process() {
                marks[local_count] = [word, bits];
                local_count += 1;
            } else if bits.is_power_of_two() {
                self.ranks[window].push(address as u32);
            } else {
                self.marks[window]
                    .push([address % self.stripes.addresses_per_process() / 64, bits]);
            }
        }
        &mut marks[..local_count]
    }
}

/// Splits `addresses` into those below `end`, which stay, and the rest, which move to `scratch`. It
/// is branchless, because the owner of a rank is unpredictable.
fn partition_addresses<'p, 's>(
    addresses: &'p mut [u64],
    end: u64,
    scratch: &'s mut [u64],
) -> (&'p mut [u64], &'s mut [u64]) {
    let (mut low_count, mut high_count) = (0, 0);
    for index in 0..addresses.len() {
        let address = addresses[index];
        (addresses[low_count], scratch[high_count]) = (address, address);
        low_count += usize::from(address < end);
        high_count += usize::from(address >= end);
    }
    (&mut addresses[..low_count], &mut scratch[..high_count])
}

/// Appends each address to the list of its window, by recursively bisecting `windows`.
fn distribute_addresses(
    addresses: &mut [u64],
    windows: Range<usize>,
    lists: &mut [Vec<u32>],
    scratch: &mut [u64],
) {
    if windows.len() == 1 {
        lists[windows.start].extend(addresses.iter().map(|&address| address as u32));
    } else if !addresses.is_empty() {
        let middle = windows.start.midpoint(windows.end);
        let (low, high) = partition_addresses(addresses, (middle as u64) << WINDOW_BITS, scratch);
        let low_count = low.len();
        distribute_addresses(high, middle..windows.end, lists, &mut addresses[low_count..]);
        distribute_addresses(&mut addresses[..low_count], windows.start..middle, lists, scratch);
    }
}

/// Encodes `send_buffers` as one message per process.
pub fn encode_messages(stripes: &Stripes, send_buffers: &[SendBuffer]) -> Vec<Vec<u64>> {
    let mut messages = vec![Vec::new(); stripes.process_count];
    for send_buffer in send_buffers {
        for (window, (ranks, marks)) in send_buffer.ranks.iter().zip(&send_buffer.marks).enumerate()
        {
            let message: &mut Vec<u64> = &mut messages[stripes.get_owner(window)];
            if let Some(&last) = ranks.last() {
                let pair = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
                let pairs = ranks.as_chunks().0;
                message.extend([
                    (window % stripes.windows_per_process) as u64,
                    pairs.len() as u64 + 1,
                ]);
                message.extend(pairs.iter().copied().map(pair));
                // An odd count leaves the last rank unpaired. Otherwise it is sent twice, which is
                // harmless.
                message.push(pair([last, last]));
            }
            if !marks.is_empty() {
                message.extend([NO_WINDOW, 2 * marks.len() as u64]);
                message.extend(marks.as_flattened());
            }
        }
    }
    messages
}

/// Iterates over the packets of `message`, as each one's window index and payload.
pub fn split_packets(mut message: &[u64]) -> impl Iterator<Item = (u64, &[u64])> {
    std::iter::from_fn(move || {
        let &[window, words] = message.split_off(..2)?.first_chunk()?;
        Some((window, message.split_off(..words as usize)?))
    })
}

/// Marks the contents of a packet in `sink`, as addresses in this process's bitmaps.
pub fn decode_packet((window, words): (u64, &[u64]), sink: &mut Sink<'_>) {
    if window == NO_WINDOW {
        return words.as_chunks().0.iter().for_each(|&[word, bits]| sink.mark_word(word, bits));
    }
    for &pair in words {
        sink.mark(window << WINDOW_BITS | u64::from(pair as u32));
        sink.mark(window << WINDOW_BITS | pair >> 32);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::index::VisitedBitmap;

    #[test]
    fn every_mark_reaches_its_owner_from_any_window() {
        const RANKS: u64 = 1 << 35;
        let mut rng = fastrand::Rng::with_seed(4);
        let ranks = Vec::from_iter((0..999).map(|_| rng.u64(..RANKS)));
        let mut mark = |_| {
            let bits = if rng.bool() { 1 << rng.u32(..64) } else { rng.u64(1..) };
            [rng.u64(..RANKS / 64), bits]
        };
        let mut marks = Vec::from_iter((0..999).map(&mut mark));
        let sent = [ranks.clone(), UnvisitedBatch::Words(&mut marks).ranks()].concat();

        let all_stripes = [0, 1, 2].map(|process_rank| Stripes::new(RANKS >> 16, process_rank, 3));
        let mut send_buffer = SendBuffer::new(&all_stripes[1]);
        let mut received = [const { BTreeSet::new() }; 3];
        let deliver = &mut |batch: UnvisitedBatch<'_>| {
            received[1].extend(send_buffer.route_batch(batch).ranks())
        };
        Sink::with(all_stripes[1].get_visited_bitmap(&[]), deliver, |sink| {
            ranks.iter().for_each(|&rank| sink.mark(rank));
            marks.iter().for_each(|&[word, bits]| sink.mark_word(word, bits));
        });
        for (message, received) in
            encode_messages(&all_stripes[1], &[send_buffer]).iter().zip(&mut received)
        {
            for packet in split_packets(message) {
                let deliver = &mut |batch: UnvisitedBatch<'_>| received.extend(batch.ranks());
                Sink::with(VisitedBitmap::default(), deliver, |sink| decode_packet(packet, sink));
            }
        }
        for (stripes, received) in all_stripes.iter().zip(received) {
            let blocks = Vec::from_iter(stripes.local_blocks());
            let rank = |address: u64| blocks[address as usize >> 16] << 16 | address & 0xFFFF;
            let expected = sent.iter().filter(|&rank| blocks.binary_search(&(rank >> 16)).is_ok());
            let received = BTreeSet::from_iter(received.into_iter().map(rank));
            assert_eq!(received, expected.copied().collect());
        }
    }
}
