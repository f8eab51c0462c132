//! Look-ups allocate nothing, on any number of threads.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use puzzlebase::{Bloxorz, Cube, Export, Klotski, Lunar, Puzzle, Selection};

use crate::common::open_tables;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct CountingAllocator;

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's guarantees are those that the system allocator requires.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from the system allocator with this `layout`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn look_ups_allocate_nothing_and_share_one_tablebase() {
    fn check_puzzle<P: Puzzle>() {
        let rows = open_tables::<P>().export(&Export::default()).unwrap().to_vec().unwrap();
        let shared = open_tables::<P>();
        let count_allocations = |open: bool| {
            let before = ALLOCATIONS.get();
            if open {
                shared.stats(&Selection::default()).unwrap();
            }
            assert!(rows.iter().all(|row| shared.distance(&row.position).unwrap() == row.distance));
            ALLOCATIONS.get() - before
        };
        let opening_allocations: u64 = std::thread::scope(|scope| {
            let threads = [(); 4]
                .map(|()| scope.spawn(|| [count_allocations(true), count_allocations(false)]));
            let counts = threads.map(|thread| thread.join().unwrap());
            assert_eq!(counts.map(|[_, second]| second), [0; 4]);
            counts.iter().map(|[first, _]| first).sum()
        });
        assert!(opening_allocations > 0, "opening the tables is counted");
    }
    check_puzzle::<Klotski>();
    check_puzzle::<Lunar>();
    check_puzzle::<Cube>();
    check_puzzle::<Bloxorz>();
}
