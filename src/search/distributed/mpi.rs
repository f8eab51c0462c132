//! A [`Cluster`] of the processes that `mpirun` or `srun` started.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, Scope, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::Cluster;

/// The MPI job that this process belongs to. Use it only on the thread that joined.
///
/// If it is dropped during a panic, it aborts the whole job.
pub struct Mpi {
    _universe: Universe,
    process_rank: usize,
    size: usize,
    local_size: usize,
    bytes_sent: AtomicU64,
}

impl Mpi {
    /// Initializes MPI. Returns `None` if this process has already done so.
    pub fn join() -> Option<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        let world = universe.world();
        let (process_rank, size) = (world.rank() as usize, world.size() as usize);
        let local_size = world.split_shared(world.rank()).size() as usize;
        Some(Self {
            _universe: universe,
            process_rank,
            size,
            local_size,
            bytes_sent: AtomicU64::new(0),
        })
    }

    /// Returns the number of bytes that this process has sent to the others.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent.load(Relaxed)
    }

    /// Terminates every process of the job. Call it after an error, or the others will block
    /// forever.
    pub fn abort(&self, status: i32) -> ! {
        SimpleCommunicator::world().abort(status)
    }
}

impl Drop for Mpi {
    fn drop(&mut self) {
        /// Rust's exit status after a panic.
        const PANIC_EXIT_STATUS: i32 = 101;
        // Finalizing would deadlock, since the other processes are waiting for this one's messages.
        if std::thread::panicking() && self.size > 1 {
            self.abort(PANIC_EXIT_STATUS);
        }
    }
}

/// Waits for `request` with a backoff. `MPI_Wait` spins, which starves whatever shares this core.
fn wait_for_request<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    // A long message makes progress only during calls of `test`, one fragment at a time.
    let (start, max_sleep) = (Instant::now(), Duration::from_micros(250));
    while let Err(unfinished) = request.test() {
        request = unfinished;
        // Most short exchanges finish in less time than the shortest sleep.
        match start.elapsed() / 4 {
            delay if delay.as_micros() < 25 => std::thread::yield_now(),
            delay => std::thread::sleep(delay.min(max_sleep)),
        }
    }
}

impl Cluster for Mpi {
    fn rank(&self) -> usize {
        self.process_rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn local_size(&self) -> usize {
        self.local_size
    }

    fn exchange(&self, mut messages: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        let world = SimpleCommunicator::world();
        let to_self = std::mem::take(&mut messages[self.process_rank]);
        let send_lengths = Vec::from_iter(messages.iter().map(Vec::len));
        let mut receive_lengths = vec![0; self.size];
        scope(|scope| {
            wait_for_request(world.immediate_all_to_all_into(
                scope,
                &send_lengths[..],
                &mut receive_lengths[..],
            ))
        });

        let words: usize = messages.iter().map(Vec::len).sum();
        self.bytes_sent.fetch_add(8 * words as u64, Relaxed);
        let mut received = Vec::from_iter(receive_lengths.iter().map(|&words| vec![0; words]));
        scope(|scope| {
            let mut requests = Vec::new();
            let processes =
                || (0..world.size()).map(|process_rank| world.process_at_rank(process_rank));
            for (message, from) in received.iter_mut().zip(processes()) {
                if !message.is_empty() {
                    requests.push(from.immediate_receive_into(scope, &mut message[..]));
                }
            }
            for (message, to) in messages.iter().zip(processes()) {
                if !message.is_empty() {
                    requests.push(to.immediate_send(scope, &message[..]));
                }
            }
            requests.into_iter().for_each(wait_for_request);
        });
        received[self.process_rank] = to_self;
        received
    }
}
