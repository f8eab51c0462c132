//! Parallel loops over coarse tasks, which should each take at least a few microseconds.
//!
//! Every rayon iterator chain is compiled separately, and again for each puzzle. These functions
//! share one chain behind a `dyn Fn`, so a call site adds very little code.

use std::sync::Mutex;

use rayon::prelude::*;

/// Calls `task` with each index in `0..task_count`, in parallel.
pub fn for_each_index(task_count: usize, task: &(dyn Fn(usize) + Sync)) {
    match task_count {
        1 => task(0),
        _ => (0..task_count).into_par_iter().with_max_len(1).for_each(task),
    }
}

/// Applies `function` to the items in parallel, and returns the results in the items' order.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    function: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut inputs = Slots::new(0);
    for item in items {
        inputs.push(item);
    }
    let outputs = Slots::new(inputs.0.len());
    for_each_index(inputs.0.len(), &|index| {
        outputs.put_value(index, function(inputs.take_value(index)))
    });
    outputs.into_values()
}

/// Applies a fallible `function` to the items in parallel. Returns the results in the items' order,
/// or the error of the earliest item that failed.
pub fn try_map<I: Send, T: Send, E: Send>(
    items: impl IntoIterator<Item = I>,
    function: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let mut values = Vec::new();
    for result in map(items, function) {
        values.push(result?);
    }
    Ok(values)
}

/// Runs `background` on the thread pool while this thread runs `foreground`, and waits for both.
pub fn run_concurrently(background: &mut (dyn FnMut() + Send), foreground: &mut dyn FnMut()) {
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| background());
        foreground();
    });
}

/// One value per task, which that task can move in or out through a shared reference. The methods
/// depend only on `T`, so they are compiled once per type and not once per call of [`map`].
struct Slots<T>(Vec<Mutex<Option<T>>>);

const SLOT_INVARIANT: &str = "each task runs once, and is the only user of its slot";

impl<T> Slots<T> {
    /// Creates `len` empty slots.
    #[inline(never)]
    fn new(len: usize) -> Self {
        let mut slots = Vec::with_capacity(len);
        for _ in 0..len {
            slots.push(Mutex::new(None));
        }
        Self(slots)
    }

    #[inline(never)]
    fn push(&mut self, value: T) {
        self.0.push(Mutex::new(Some(value)));
    }

    #[inline(never)]
    fn put_value(&self, index: usize, value: T) {
        let Ok(mut slot) = self.0[index].lock() else { unreachable!("{SLOT_INVARIANT}") };
        *slot = Some(value);
    }

    #[inline(never)]
    fn take_value(&self, index: usize) -> T {
        self.0[index].lock().ok().and_then(|mut slot| slot.take()).expect(SLOT_INVARIANT)
    }

    #[inline(never)]
    fn into_values(self) -> Vec<T> {
        let mut values = Vec::with_capacity(self.0.len());
        for slot in self.0 {
            values.push(slot.into_inner().ok().flatten().expect(SLOT_INVARIANT));
        }
        values
    }
}
