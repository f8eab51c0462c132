//! Runs one backward step, and sets each predecessor's bit in the process that owns its rank.

use rayon::prelude::*;

use super::SearchTask;
use super::bitmap::BitmapWriter;
use crate::index::{Frontier, Sink, UnvisitedBatch, VisitedBitmap};
use crate::search::distributed::messages::{self, SendBuffer};
use crate::search::distributed::stripes::Stripes;
use crate::util::parallel;

/// The number of blocks that share one send buffer.
const BLOCKS_PER_TASK: usize = 4;

/// The shared state of one backward step.
#[derive(Clone, Copy)]
pub struct Expansion<'a> {
    pub task: SearchTask<'a>,
    pub stripes: &'a Stripes,
    pub reached: BitmapWriter<'a>,
}

impl<'a> Expansion<'a> {
    /// Sets the bits that `fill` marks in this process's stripes, and returns the rest for sending.
    pub fn collect_marks(self, fill: impl FnOnce(&mut Sink<'_>)) -> SendBuffer<'a> {
        let mut send_buffer = SendBuffer::new(self.stripes);
        if self.task.monitor.cancel.check().is_ok() {
            let deliver = &mut |batch: UnvisitedBatch<'_>| {
                self.reached.set_batch(send_buffer.route_batch(batch))
            };
            Sink::with(self.stripes.get_visited_bitmap(self.reached.words), deliver, |sink| {
                fill(sink)
            });
        }
        send_buffer
    }

    /// Marks the predecessors of `frontiers`, which are this process's nonempty frontier blocks.
    pub fn expand(self, frontiers: &[Frontier]) {
        let SearchTask { space, communicator, .. } = self.task;
        let expand = |blocks: &[Frontier]| {
            self.collect_marks(|sink| blocks.iter().for_each(|&block| space.expand(block, sink)))
        };
        if communicator.size() == 1 {
            return frontiers.par_chunks(1).with_max_len(2).for_each(|block| drop(expand(block)));
        }
        // A three-stage pipeline: while one batch's messages are exchanged, the previous batch's
        // are applied and the next batch is expanded. A final empty batch drains it.
        let batches =
            communicator.split_into_batches(&parallel::map(frontiers, |block| block.count_ranks()));
        let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
        for batch in batches.into_iter().chain(std::iter::once(0..0)) {
            let (to_send, to_apply) =
                (std::mem::take(&mut outgoing), std::mem::take(&mut incoming));
            parallel::run_concurrently(
                &mut || {
                    self.apply_messages(&to_apply);
                    outgoing =
                        parallel::map(frontiers[batch.clone()].chunks(BLOCKS_PER_TASK), expand);
                },
                &mut || {
                    incoming =
                        communicator.exchange(messages::encode_messages(self.stripes, &to_send))
                },
            );
        }
        self.apply_messages(&incoming);
    }

    /// Sets the bits that other processes have sent to this one.
    fn apply_messages(self, messages: &[Vec<u64>]) {
        let visited = VisitedBitmap { words: self.reached.words, ..VisitedBitmap::default() };
        parallel::map(
            messages.iter().flat_map(|message| messages::split_packets(message)),
            |packet| {
                Sink::with(visited, &mut |batch| self.reached.set_batch(batch), |sink| {
                    messages::decode_packet(packet, sink)
                });
            },
        );
    }
}
