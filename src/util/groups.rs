//! Items grouped by a small integer, in one allocation.

/// The result of a counting sort. Within a group, the items keep their order.
pub struct Groups<T> {
    items: Vec<T>,
    /// For each group, the index in `items` at which it starts, and finally the number of items.
    starts: Vec<usize>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy> Groups<T> {
    /// Groups `entries`, each of which is a group's index below `group_count` and an item.
    #[inline(always)]
    pub fn new(group_count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Group `g` is counted at `g + 2`, so that after the sums its start is at `g + 1`. Filling
        // the group advances that entry to its end, which is the start of group `g + 1`.
        let mut starts = vec![0; group_count + 2];
        entries.clone().for_each(|(group, _)| starts[group + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let item_count = starts.pop().unwrap_or(0);
        let placeholder = entries.clone().next();
        let mut items = placeholder.map_or(Vec::new(), |(_, item)| vec![item; item_count]);
        entries.for_each(|(group, item)| {
            items[starts[group + 1]] = item;
            starts[group + 1] += 1;
        });
        Self { items, starts }
    }

    /// Returns the number of items in all the groups.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub fn get_group(&self, group: usize) -> &[T] {
        &self.items[self.starts[group]..self.starts[group + 1]]
    }
}
