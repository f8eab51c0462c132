//! `puzzlebase query`

use anyhow::Result;

use crate::cli::lines::{ListArgs, RowResolver, TaskOutput, check_no_errors};
use crate::model::MAX_POSITION_BYTES;
use crate::parse::lists::{Batch, Record};
use crate::registry::AnyTablebase;
use crate::registry::schema::{ErrorJson, QueryJson, to_json};

#[derive(clap::Args)]
#[command(after_help = "Each line gets a number, `unsolvable` or `error`. The list may also be \
    JSON Lines or CSV with a `position` field, as `export` writes them.\n\n\
    Example:\n  echo BAAC/BAAC/DEEF/DGHF/I..J | puzzlebase query klotski")]
pub struct Args {
    /// Print a JSON object for each line, with the best moves
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub lines: ListArgs,
}

impl Args {
    pub fn run(&self, tables: &AnyTablebase) -> Result<()> {
        let resolver = self.lines.create_row_resolver(tables);
        let is_distance_only = !self.json && self.lines.space.start.is_none();
        let answer_batch = |batch: &Batch, output: &mut TaskOutput| {
            if is_distance_only && let Some(bare) = batch.to_bare_lines() {
                return self.answer_bare_lines(tables, &bare.lines, &bare.line_numbers, output);
            }
            tables.guarded(|| {
                batch.for_each_record(&mut |line_number, record| {
                    let result = self.write_answer(&resolver, record, &mut output.bytes);
                    self.finish_line(line_number, result, output)
                })
            })
        };
        check_no_errors(self.lines.answer_list(tables, MAX_POSITION_BYTES, answer_batch, drop)?)
    }

    /// The fast path: looks up all of `lines` in one call.
    fn answer_bare_lines(
        &self,
        tables: &AnyTablebase,
        lines: &[&str],
        line_numbers: &[usize],
        output: &mut TaskOutput,
    ) -> crate::Result<()> {
        output.bytes.reserve(4 * lines.len());
        for (&line_number, distance) in line_numbers.iter().zip(tables.distances(lines)) {
            let result = distance.map(|distance| write_distance(distance, &mut output.bytes));
            self.finish_line(line_number, result, output)?;
        }
        Ok(())
    }

    fn write_answer(
        &self,
        resolver: &RowResolver,
        record: &Record,
        out: &mut Vec<u8>,
    ) -> crate::Result<()> {
        let (position, tables) = resolver.resolve_row(&record.to_row()?)?;
        if self.json {
            let (distance, best_moves) = tables.unguarded_best_moves(&position)?;
            let (position, metric) = (position.to_string(), tables.metric());
            let answer = QueryJson { position, metric, distance, best_moves };
            serde_json::to_writer(out, &answer).map_err(std::io::Error::from)?;
        } else {
            write_distance(tables.unguarded_distance(&position)?, out);
        }
        Ok(())
    }

    /// Ends the output line of a record, after writing its error if `result` is one.
    #[inline(always)]
    fn finish_line(
        &self,
        line_number: usize,
        result: crate::Result<()>,
        output: &mut TaskOutput,
    ) -> crate::Result<()> {
        if let Err(error) = result {
            let message = output.report_error(line_number, error)?;
            let answer = if self.json { to_json(&ErrorJson::new(message)) } else { "error".into() };
            output.bytes.extend(answer.bytes());
        }
        output.bytes.push(b'\n');
        Ok(())
    }
}

#[inline(always)]
fn write_distance(distance: Option<u32>, out: &mut Vec<u8>) {
    match distance {
        Some(distance) => out.extend(itoa::Buffer::new().format(distance).as_bytes()),
        None => out.extend(b"unsolvable"),
    }
}
