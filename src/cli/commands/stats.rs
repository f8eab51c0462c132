//! `puzzlebase stats`

use anyhow::Result;

use super::export::{ExportFlags, FlagFilter};
use crate::cli::options::{SpaceOptions, SubjectArgs, usage_error};
use crate::cli::output::{format_count, print_line};
use crate::cli::terminal;
use crate::dataset::{Export, ExportOption, OptionGroup};
use crate::model::Metric;
use crate::registry::{AnyPosition, AnyTablebase};
use crate::solver::{Selection, Stats};
use crate::util::humanize::format_quantity;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  puzzlebase stats cube
  puzzlebase stats klotski classic --reachable
  puzzlebase stats lunar --robots 6 --instances --unique")]
pub struct Args {
    #[command(flatten)]
    pub subject: SubjectArgs,
    /// Count the instances that `export` samples from, with any of its filters
    #[arg(long)]
    instances: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub space: SpaceOptions,
    #[command(flatten)]
    flags: ExportFlags<Self>,
}

impl FlagFilter for Args {
    fn includes_option(option: &ExportOption) -> bool {
        option.group == OptionGroup::Filter || option.name == "reachable"
    }
}

impl Args {
    pub fn run(&self, tablebase: &AnyTablebase) -> Result<()> {
        let stats = self.compute_stats(tablebase)?;
        if self.json {
            return print_line(serde_json::to_string(&stats)?);
        }
        let metric = tablebase.metric();
        let noun =
            if self.instances || stats.catalog.is_some() { "instances" } else { "positions" };
        let mut lines = render_histogram(&stats.histogram, metric, noun);
        lines.push(String::new());
        lines.extend(render_totals(&stats, metric, noun));
        lines.push(format!("A {} is {}.", metric.singular(), tablebase.metric_description()));
        print_line(lines.join("\n"))
    }

    fn compute_stats(&self, tablebase: &AnyTablebase) -> Result<Stats<AnyPosition>> {
        let selection =
            self.space.read_selection(tablebase.puzzle(), self.subject.position.as_deref())?;
        let request = self
            .flags
            .apply_to_request(&self.space, Export { selection, ..Export::default() })?
            .resolve_reachable()?;
        if self.instances {
            return Ok(tablebase.count_instances(request)?);
        }
        let selects_catalog = matches!(
            &request.selection,
            Selection::Scope(scope) if tablebase.puzzle().selects_catalog(scope)
        );
        let is_start_a_filter = request.start.is_some() && !selects_catalog;
        if is_start_a_filter || self.flags.names().any(|name| name != "reachable") {
            return Err(usage_error("filters and --start apply to instances: add --instances"));
        }
        Ok(tablebase.stats(&request.selection)?)
    }
}

/// Renders the lines below the histogram. `noun` is the plural of what is counted.
fn render_totals(stats: &Stats<AnyPosition>, metric: Metric, noun: &str) -> Vec<String> {
    let total = format_quantity(stats.positions(), noun);
    let [solvable, unsolvable] =
        [stats.positions() - stats.unsolvable, stats.unsolvable].map(format_count);
    let mut lines = vec![format!("{total}: {solvable} solvable, {unsolvable} unsolvable")];
    for &(name, value) in &stats.extra_statistics {
        lines.push(format!("{} up to symmetry", format_quantity(value, name)));
    }
    if let Some(catalog) = &stats.catalog {
        let components =
            format_quantity(catalog.component_histogram.iter().sum(), "solvable components");
        lines.push(format!(
            "{components}, with {}",
            format_quantity(catalog.solvable_positions, "positions")
        ));
    }
    if stats.partial {
        lines.push("These are only what the given position can reach.".into());
    }
    if let Some(hardest) = &stats.hardest {
        let max_distance = metric.format_count(stats.histogram.len() as u32 - 1);
        lines.push(format!("Hardest, at {max_distance}: {hardest}"));
    }
    lines
}

/// Renders a bar chart, with a line for each distance from the first nonzero count.
fn render_histogram(histogram: &[u64], metric: Metric, noun: &str) -> Vec<String> {
    const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let max_count = histogram.iter().copied().max().unwrap_or(0);
    let count_width = format_count(max_count).len().max(noun.len());
    let bar_width = terminal::get_width().min(100).saturating_sub(count_width + 10).max(10);
    let render_line = |(distance, &count): (usize, &u64)| {
        // Rounded up, so that a count of 1 is visible.
        let eighths = (count as f64 / max_count as f64 * (8 * bar_width) as f64).ceil() as usize;
        let bar = "█".repeat(eighths / 8) + PARTIAL_BLOCKS[eighths % 8];
        format!("{distance:>6}  {:>count_width$} {bar}", format_count(count)).trim_end().to_owned()
    };
    let lines = histogram.iter().enumerate().skip_while(|(_, count)| **count == 0).map(render_line);
    [format!("{metric:>6}  {noun:>count_width$}")].into_iter().chain(lines).collect()
}
