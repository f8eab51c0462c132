//! The number of rows to take from each distance.

use crate::dataset::Amount;
use crate::dataset::request::Options;
use crate::dataset::split::Apportioner;

/// The rows that one split requests.
#[derive(Clone, Debug)]
pub enum Quota {
    /// This many, as evenly as possible over the distances.
    Spread(u64),
    /// This many, from the greatest distance downwards.
    Hardest(u64),
    /// A count for each distance, easiest first. No distance compensates for another.
    PerDistance(Vec<u64>),
}

impl Quota {
    /// Divides the requested amount among the splits, for a source with `distance_count` distances.
    pub fn for_each_split(options: &Options, distance_count: usize) -> Vec<Self> {
        let shares = options.split.as_ref().map_or(vec![1.0], |split| split.list_shares());
        let mut apportioner = Apportioner::new(&shares);
        let (row_count, create_quota): (u64, fn(u64) -> Self) = match options.amount {
            Amount::Default => (Amount::DEFAULT_COUNT, Self::Spread),
            Amount::Spread(row_count) | Amount::Uniform(row_count) => (row_count, Self::Spread),
            Amount::Hardest(row_count) => (row_count, Self::Hardest),
            Amount::All | Amount::Reachable => return vec![Self::Spread(u64::MAX); shares.len()],
            Amount::PerDistance(row_count) => {
                // The cap keeps the sum over the distances from overflowing.
                let row_count = row_count.min(u64::MAX / (distance_count as u64 + 1));
                let by_distance = Vec::from_iter(
                    (0..distance_count).map(|_| apportioner.apportion_count(row_count)),
                );
                let get_column = |split_index: usize| {
                    Self::PerDistance(
                        by_distance.iter().map(|counts| counts[split_index]).collect(),
                    )
                };
                return (0..shares.len()).map(get_column).collect();
            }
        };
        apportioner.apportion_count(row_count).into_iter().map(create_quota).collect()
    }

    pub fn total(&self) -> u64 {
        match self {
            Self::Spread(row_count) | Self::Hardest(row_count) => *row_count,
            Self::PerDistance(row_counts) => row_counts.iter().sum(),
        }
    }

    /// Returns the row count for each distance, which is at most its entry in `capacities`.
    pub fn distribute_rows(&self, capacities: &[u64]) -> Vec<u64> {
        match self {
            Self::Spread(row_count) => distribute_evenly(*row_count, capacities),
            Self::Hardest(row_count) => {
                let (mut counts, mut remaining) = (capacities.to_vec(), *row_count);
                for count in counts.iter_mut().rev() {
                    *count = remaining.min(*count);
                    remaining -= *count;
                }
                counts
            }
            Self::PerDistance(row_counts) => row_counts
                .iter()
                .zip(capacities)
                .map(|(count, capacity)| *count.min(capacity))
                .collect(),
        }
    }
}

/// Divides `total` as evenly as `capacities` allow. The remainder goes to buckets that are evenly
/// spaced from the first to the last.
pub fn distribute_evenly(total: u64, capacities: &[u64]) -> Vec<u64> {
    let (mut counts, mut remaining) = (vec![0; capacities.len()], total);
    loop {
        let open =
            Vec::from_iter((0..counts.len()).filter(|&index| counts[index] < capacities[index]));
        let open_count = open.len() as u64;
        if open_count == 0 {
            return counts;
        }
        if remaining < open_count {
            for extra in 0..remaining {
                let open_index = match remaining {
                    1 => open_count / 2,
                    _ => extra * (open_count - 1) / (remaining - 1),
                };
                counts[open[open_index as usize]] += 1;
            }
            return counts;
        }
        let even_share = remaining / open_count;
        for index in open {
            let increment = even_share.min(capacities[index] - counts[index]);
            counts[index] += increment;
            remaining -= increment;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_even_and_span_the_distances() {
        assert_eq!(distribute_evenly(9, &[9, 9, 9]), [3, 3, 3]);
        assert_eq!(distribute_evenly(10, &[9, 1, 9, 0]), [4, 1, 5, 0]);
        assert_eq!(distribute_evenly(3, &[1; 7]), [1, 0, 0, 1, 0, 0, 1]);
        assert_eq!(distribute_evenly(u64::MAX, &[2, 3]), [2, 3]);
    }

    #[test]
    fn small_split_gets_rows_at_some_distances() {
        let split = Some("train=0.75,test=0.25".parse().unwrap());
        let options = Options { amount: Amount::PerDistance(1), split, ..Options::default() };
        let quotas = Quota::for_each_split(&options, 8);
        assert_eq!(quotas[0].distribute_rows(&[9; 8]), [1, 1, 0, 1, 1, 1, 0, 1]);
        assert_eq!(quotas[1].distribute_rows(&[9; 8]), [0, 0, 1, 0, 0, 0, 1, 0]);
    }
}
