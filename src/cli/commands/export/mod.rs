//! `puzzlebase export`

mod flags;
mod positions;

use std::io::{self, BufWriter, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
pub use flags::{ExportFlags, FlagFilter};
use positions::read_positions;

use crate::cli::options::{SpaceOptions, SubjectArgs, create_enum_parser, usage_error};
use crate::cli::output::print_note;
use crate::dataset::{Destination, Export, ExportOption, Format, Setting, Written};
use crate::model::Metric;
use crate::model::text::format_span;
use crate::parse::lists::PositionList;
use crate::registry::{AnyPosition, AnyTablebase};
use crate::util::humanize::format_quantity;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  puzzlebase export klotski --distance 20..29 --per-distance 20 --out levels.csv
  puzzlebase export lunar --count 20000 --split train=0.8,test=0.2 --out lunar-set
  puzzlebase export lunar --hardest 12 --distinct --out hardest.html
  puzzlebase export klotski --pack --count 60 --out pack.jsonl
  puzzlebase export bloxorz --size 15x10 --count 30 --out levels.html

POSITION may also be a file with a position on each line, which are exported unchanged.")]
pub struct Args {
    #[command(flatten)]
    pub subject: SubjectArgs,
    #[command(flatten)]
    flags: ExportFlags<Self>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    pub space: SpaceOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputOptions {
    /// The file format [default: from --out, or else jsonl]
    #[arg(long, value_name = "F", ignore_case = true)]
    #[arg(value_parser = create_enum_parser(&Format::ALL, Format::name))]
    format: Option<Format>,
    /// A file; a directory for --split and the native format [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replace --out if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl OutputOptions {
    /// Returns `None` for standard output.
    fn to_destination(&self) -> Option<Destination> {
        let path = self.out.clone().filter(|path| path.as_os_str() != "-")?;
        Some(Destination { path, format: self.format, overwrite: self.force })
    }
}

impl FlagFilter for Args {
    fn includes_option(_: &ExportOption) -> bool {
        true
    }
}

impl Args {
    fn build_request(&self, tablebase: &AnyTablebase) -> Result<Export<AnyPosition>> {
        let list = self.subject.position.as_ref().map(|text| read_positions(tablebase, text));
        let (position, positions) = match list.transpose()? {
            Some(PositionList::Single(position)) => (Some(position), None),
            Some(PositionList::Rows(positions)) => (None, Some(positions)),
            None => (None, None),
        };
        let selection = self.space.select_space(tablebase.puzzle(), position)?;
        Ok(self
            .flags
            .apply_to_request(&self.space, Export { selection, positions, ..Export::default() })?)
    }

    pub fn run(&self, tablebase: &AnyTablebase) -> Result<()> {
        let (request, destination) = (self.build_request(tablebase)?, self.output.to_destination());
        let format = self.output.format.unwrap_or(Format::Jsonl);
        match &destination {
            Some(destination) => destination.check(&request)?,
            None if request.split.is_some() && request.side.is_none() => {
                return Err(usage_error("--split needs --out DIRECTORY, or --side NAME"));
            }
            None if format == Format::Parquet && io::stdout().is_terminal() => {
                return Err(usage_error(
                    "Parquet is binary, and standard output is a terminal: give --out",
                ));
            }
            None => {}
        }
        let set = tablebase.export(&request)?;
        let written = match &destination {
            Some(destination) => set.save(destination)?,
            None => set.write(format, &mut BufWriter::new(io::stdout()))?,
        };
        print_note(format_args!(
            "{}, from {}",
            format_summary(&written, tablebase.metric()),
            set.origin()
        ));
        if let Some(shortfall) = set.shortfall() {
            print_note(format_args!("note: {}", shortfall.format_with(Setting::to_flag)));
        }
        Ok(())
    }
}

/// Formats the row count and the distances, such as "100 rows at 6 to 17 rolls", of the whole set
/// or of each split.
fn format_summary(written: &Written, metric: Metric) -> String {
    if !written.by_split.is_empty() {
        let format_split = |(name, split): &(String, Written)| {
            format!("{name}: {}", format_summary(split, metric))
        };
        return Vec::from_iter(written.by_split.iter().map(format_split)).join("; ");
    }
    let rows = format_quantity(written.rows, "rows");
    match written.distances().map(|range| range.into_inner()) {
        Some((min, max)) if min == max => format!("{rows} at {}", metric.format_count(max)),
        Some((min, max)) => format!("{rows} at {} {metric}", format_span(min, max)),
        None => rows,
    }
}
