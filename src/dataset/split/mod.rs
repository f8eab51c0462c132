//! Divides a set into named splits, such as training and test rows.

mod apportion;
mod assign;
mod exclusion;
pub mod overlap;

use std::fmt;
use std::str::FromStr;

pub use apportion::Apportioner;
pub use assign::SplitAssigner;
pub use exclusion::SolutionExclusion;

use super::key_set::KeySet;
use super::members::Members;
use super::set::Subset;
use super::source::Source;
use crate::error::{Error, Result, require_option};

/// A split's index fits in a byte.
const MAX_SPLITS: usize = 100;
/// Allows shares such as 0.333 three times.
const SHARE_SUM_TOLERANCE: f64 = 0.0011;

/// The names and shares of a set's splits.
///
/// A family's split depends only on the family and on these, so exports with different seeds,
/// counts or filters agree.
///
/// ```
/// let split: puzzlebase::Split = "test=0.2,train=0.8".parse()?;
/// assert_eq!(split.to_string(), "train=0.8,test=0.2");
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// `train` first, then by descending share, then by name.
    shares: Vec<(String, f64)>,
}

/// The unit that a [`Split`] assigns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SplitBy {
    /// All of a family is in one split.
    #[default]
    Family,
    /// Families are divided, for sets that have too few of them.
    Instance,
}

impl SplitBy {
    /// Every unit.
    pub const ALL: [Self; 2] = [Self::Family, Self::Instance];
    pub(super) const NAMES: [&str; 2] = ["family", "instance"];

    /// The unit's name as an option value.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Split {
    /// The number of splits.
    pub(super) fn len(&self) -> usize {
        self.shares.len()
    }

    pub(super) fn name(&self, index: usize) -> &str {
        &self.shares[index].0
    }

    pub(crate) fn get_share(&self, index: usize) -> f64 {
        self.shares[index].1
    }

    pub(super) fn list_shares(&self) -> Vec<f64> {
        self.shares.iter().map(|&(_, share)| share).collect()
    }

    /// Returns the index of the split called `name`, which is the value of the option `side`.
    pub(crate) fn find_index(&self, name: &str) -> Result<usize> {
        let index = self.shares.iter().position(|(known, _)| known == name);
        index.ok_or_else(|| {
            Error::option("side", format!("cannot be `{name}`: the split is {self}"))
        })
    }
}

/// Parses `NAME=SHARE`.
fn parse_share(text: &str) -> Result<(String, f64)> {
    let (name, share) = text.split_once('=').unwrap_or_default();
    let (name, share) = (name.trim(), share.trim().parse().unwrap_or(0.0));
    require_option!("split", share > 0.0, "needs a name and a share, like train=0.8, not `{text}`");
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    require_option!(
        "split",
        !name.is_empty() && name.bytes().all(is_name_byte),
        "cannot have the name `{name}`: use letters, digits and `_`"
    );
    require_option!(
        "split",
        !name.eq_ignore_ascii_case("all"),
        "cannot have the name `{name}`, which Hugging Face `datasets` reserves"
    );
    Ok((name.into(), share))
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut shares = text.split(',').map(parse_share).collect::<Result<Vec<_>>>()?;
        require_option!("split", shares.len() <= MAX_SPLITS, "has more than {MAX_SPLITS} names");
        for (index, (name, _)) in shares.iter().enumerate() {
            let is_new = shares[..index].iter().all(|(other, _)| !other.eq_ignore_ascii_case(name));
            require_option!("split", is_new, "has `{name}` twice");
        }
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        let is_whole = (total - 1.0).abs() < SHARE_SUM_TOLERANCE;
        require_option!("split", is_whole, "has shares that add up to {total:.3}, not 1");
        let is_held_out = |name: &str| !name.to_ascii_lowercase().starts_with("train");
        shares.sort_by(|(a, a_share), (b, b_share)| {
            is_held_out(a).cmp(&is_held_out(b)).then(b_share.total_cmp(a_share)).then(a.cmp(b))
        });
        Ok(Self { shares })
    }
}

impl fmt::Display for Split {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.shares.iter().map(|(name, share)| format!("{name}={share}"));
        out.write_str(&Vec::from_iter(pairs).join(","))
    }
}

/// Gives each split all of the members that are assigned to it.
pub fn divide_members(source: &dyn Source, all: Members) -> Result<Vec<Subset>> {
    let Some(assigner) = SplitAssigner::for_source(source.info())? else {
        return Ok(vec![Subset { split_index: 0, members: all, quota: None }]);
    };
    let split_indices = assigner.needed_splits();
    let mut key_sets = vec![KeySet::default(); split_indices.end];
    all.map_instances(
        source,
        &|candidate, instance| Ok((candidate.key, assigner.assign_needed(instance)?)),
        &mut |(key, split_index)| {
            if let Some(split_index) = split_index {
                key_sets[usize::from(split_index)].insert(key);
            }
        },
    )?;
    let (mut exclusion, mut subsets) =
        (SolutionExclusion::new(source, split_indices.end), Vec::new());
    for split_index in split_indices {
        let assigned = all.restrict_to(std::mem::take(&mut key_sets[split_index]));
        let members = exclusion.remove_excluded(assigned, split_index)?;
        exclusion.record_split(&members, split_index)?;
        subsets.push(Subset { split_index, members, quota: None });
    }
    Ok(subsets)
}
