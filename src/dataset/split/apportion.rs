//! Divides whole numbers in proportion to shares.

/// The largest remainder method, with the remainders carried from one call to the next.
pub struct Apportioner {
    /// Each share, in billionths.
    weights: Vec<i128>,
    total_weight: i128,
    /// Each share's exact entitlement less what it has received, in units of `1 / total_weight`.
    deficits: Vec<i128>,
}

impl Apportioner {
    /// `shares` need not add up to 1.
    pub fn new(shares: &[f64]) -> Self {
        let weights = Vec::from_iter(shares.iter().map(|share| (share * 1e9).round() as i128));
        Self { total_weight: weights.iter().sum(), deficits: vec![0; weights.len()], weights }
    }

    /// Divides `total`. The counts add up to it exactly, and their running sums follow the shares.
    pub fn apportion_count(&mut self, total: u64) -> Vec<u64> {
        let mut counts = Vec::new();
        for (weight, deficit) in self.weights.iter().zip(&mut self.deficits) {
            let entitlement = weight * i128::from(total);
            counts.push((entitlement / self.total_weight) as u64);
            *deficit += entitlement % self.total_weight;
        }
        for _ in counts.iter().sum()..total {
            let index = self.find_largest_deficit();
            counts[index] += 1;
            self.deficits[index] -= self.total_weight;
        }
        counts
    }

    /// Assigns each of `item_count` items in order, and returns their share indices. Every share
    /// gets one item before any gets a second.
    pub fn assign_items(mut self, item_count: usize) -> Vec<usize> {
        let assign_item = |item: usize| {
            self.deficits
                .iter_mut()
                .zip(&self.weights)
                .for_each(|(deficit, weight)| *deficit += weight);
            let index = if item < self.weights.len() { item } else { self.find_largest_deficit() };
            self.deficits[index] -= self.total_weight;
            index
        };
        (0..item_count).map(assign_item).collect()
    }

    /// Ties go to the least index.
    fn find_largest_deficit(&self) -> usize {
        (0..self.deficits.len()).min_by_key(|&index| -self.deficits[index]).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::Apportioner;

    #[test]
    fn counts_add_up_to_the_total() {
        let divide = |shares: &[f64], total| Apportioner::new(shares).apportion_count(total);
        assert_eq!(divide(&[0.8, 0.2], 1000), [800, 200]);
        assert_eq!(divide(&[0.7, 0.15, 0.15], 11), [8, 2, 1]);
        assert_eq!(divide(&[0.333; 3], 300), [100, 100, 100]);
        assert_eq!(divide(&[0.5, 0.5], u64::MAX), [1 << 63, (1 << 63) - 1]);
    }

    #[test]
    fn every_share_gets_an_early_item() {
        assert_eq!(Apportioner::new(&[0.8, 0.1, 0.1]).assign_items(6), [0, 1, 2, 0, 0, 0]);
    }
}
