//! Diagnoses a set that has fewer rows than were requested.

use std::fmt;

use super::sample::Quota;
use super::set::{InstanceSet, Subset};
use super::source::SourceKind;
use super::{Amount, ExportOption, OptionGroup, Setting, SplitBy};
use crate::error::{Error, Result};
use crate::util::humanize::{format_count, format_quantity};

/// A split of every instance is reported if it has less than this fraction of its share.
const MIN_SHARE_FRACTION: f64 = 0.75;

/// The rows that a set lacks, and the options that could give more. It displays as two sentences.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortfall {
    /// What is missing, as a sentence without its full stop.
    pub problem: String,
    /// The filters that could be loosened.
    pub filters: Vec<Setting>,
    /// The puzzle's options that could select a larger space.
    pub space: Vec<Setting>,
    /// Another `split_by` value, if it could give more rows.
    pub split_by: Option<Setting>,
}

impl Shortfall {
    /// Formats the two sentences, with `format_setting` giving a front end's syntax for options.
    pub fn format_with(&self, format_setting: fn(&Setting) -> String) -> String {
        let join =
            |settings: &[Setting]| Vec::from_iter(settings.iter().map(format_setting)).join(", ");
        let mut remedies = Vec::new();
        if let Some(setting) = &self.split_by {
            remedies.push(format!("use {}", format_setting(setting)));
        }
        if !self.filters.is_empty() {
            remedies.push(format!("loosen {}", join(&self.filters)));
        }
        remedies.push(match self.space.is_empty() {
            true => "choose a larger space".into(),
            false => format!("choose a larger space ({})", join(&self.space)),
        });
        format!("{}. For more, {}", self.problem, remedies.join(", or "))
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.format_with(|Setting { name, value }| match value {
            Some(value) => format!("`{name}={value}`"),
            None => format!("`{name}`"),
        }))
    }
}

impl InstanceSet {
    /// Fails if a requested split has no rows.
    pub fn check_no_split_is_empty(&self) -> Result<()> {
        let is_empty = |subset: &&Subset| subset.members.get_count() == Some(0);
        let (Some(split), Some(empty)) =
            (&self.options().split, self.subsets.iter().find(is_empty))
        else {
            return Ok(());
        };
        let remedy = match self.count_requested_rows(empty) {
            Some(0) => "its share is less than one row, so request more rows",
            _ if self.could_split_by_instance() => {
                "no matching family belongs to it. Loosen the filters, choose a larger space, or \
                 set the unit of the split to `instance`"
            }
            _ => "no matching instance belongs to it. Loosen the filters, or choose a larger space",
        };
        let name = split.name(empty.split_index);
        Err(Error::option("split", format!("leaves `{name}` empty: {remedy}")))
    }

    /// Describes the missing rows, if there are fewer than requested or than a split's share.
    pub fn find_shortfall(&self) -> Option<Shortfall> {
        let options = self.options();
        let row_counts = self.subsets.iter().map(|subset| subset.members.get_count());
        let total_rows = row_counts.sum::<Option<u64>>()?;
        let problems =
            self.subsets.iter().filter_map(|subset| self.describe_problem(subset, total_rows));
        let problem = Vec::from_iter(problems).join("; ");
        let scope_options = match options.selection.position() {
            Some(()) => &[],
            None => self.info().scope_options,
        };
        let mut filters = options.list_settings();
        // `unsolvable` selects other positions, not fewer, and `pack` implies `minimal`.
        filters.retain(|Setting { name, .. }| {
            let is_filter =
                ExportOption::find(name).is_some_and(|o| o.group == OptionGroup::Filter);
            is_filter && *name != "unsolvable" || *name == "pack"
        });
        let by_instance =
            Setting { name: "split_by", value: Some(SplitBy::Instance.name().into()) };
        (!problem.is_empty()).then(|| Shortfall {
            problem,
            filters,
            space: scope_options.iter().map(|o| Setting { name: o.name, value: None }).collect(),
            split_by: self.could_split_by_instance().then_some(by_instance),
        })
    }

    fn could_split_by_instance(&self) -> bool {
        let options = self.options();
        options.split.is_some()
            && options.split_by == SplitBy::Family
            && self.info().kind == SourceKind::Tables
    }

    /// Returns the number of rows that `subset` should have, if the request specifies one.
    fn count_requested_rows(&self, subset: &Subset) -> Option<u64> {
        let options = self.options();
        match (subset.quota.as_ref()?, options.amount, &options.distance) {
            (_, Amount::All, _) => None,
            // The quota omits distances that have no positions at all.
            (_, Amount::PerDistance(row_count), Some(range))
                if !range.is_empty() && *range.end() < u32::MAX && options.split.is_none() =>
            {
                let distance_count = range.end() + 1 - range.start().max(&1);
                Some(row_count.saturating_mul(distance_count.into()))
            }
            (Quota::PerDistance(row_counts), ..) if row_counts.is_empty() => None,
            (quota, ..) => Some(quota.total()),
        }
    }

    /// Describes the rows that `subset` lacks, if any. All the subsets have `total_rows` rows.
    fn describe_problem(&self, subset: &Subset, total_rows: u64) -> Option<String> {
        let (row_count, requested) =
            (subset.members.get_count()?, self.count_requested_rows(subset));
        if requested.is_some_and(|requested| row_count >= requested) {
            return None;
        }
        let Some(split) = &self.options().split else {
            let found = match row_count {
                0 => return Some("no such instances were found".into()),
                1 => "1 such instance was".into(),
                _ => format!("{} such instances were", format_count(row_count)),
            };
            return Some(format!("only {found} found, not {}", format_count(requested?)));
        };
        let (name, share) = (split.name(subset.split_index), split.get_share(subset.split_index));
        let prefix = format!("`{name}` has only {}", format_count(row_count));
        match requested {
            Some(requested) => {
                Some(format!("{prefix} of its {}", format_quantity(requested, "rows")))
            }
            None if (row_count as f64) < MIN_SHARE_FRACTION * share * total_rows as f64 => {
                let total = format_quantity(total_rows, "rows");
                Some(format!("{prefix} of the {total}, not {:.0}%", 100.0 * share))
            }
            None => None,
        }
    }
}
