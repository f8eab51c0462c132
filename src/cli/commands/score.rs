//! `puzzlebase score`

use std::fmt::Write;

use anyhow::Result;

use crate::cli::lines::{ListArgs, RowResolver, TaskOutput, check_no_errors};
use crate::cli::output::{format_count, print_line};
use crate::parse::lists::{Batch, Record};
use crate::{AnyTablebase, Score, StatusCounts, Summary};

/// The longest record. It is far above the limit for a position, since a reply includes reasoning.
const MAX_RECORD_BYTES: usize = 32 << 20;

/// The input fields that are not copied to the output: the attempt, and the score's own fields.
const EXCLUDED_FIELDS: [&str; 9] =
    ["position", "moves", "status", "optimal", "length", "distances", "reward", "reason", "error"];

/// The width of a bar of the summary, in characters.
const BAR_WIDTH: u64 = 12;

#[derive(clap::Args)]
#[command(
    after_help = r#"Each line is a JSON object with `position`, and `moves`: a list, or a model's whole reply. A
`metric` says how to count the moves, and any other fields are copied to the score. CSV with those
columns works too.

Example:
  echo '{"id": 7, "position": "challenge-1", "moves": "1:U 1:L"}' | puzzlebase score lunar"#
)]
pub struct Args {
    /// Print the results at each distance instead of each score
    #[arg(long)]
    summary: bool,
    /// Print the summary as JSON. Scores are always JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub lines: ListArgs,
}

/// The fields that the command adds to a record's own.
#[derive(serde::Serialize)]
struct ScoredRecord {
    #[serde(flatten)]
    score: Score,
    /// Why the record itself is bad, whatever its reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Args {
    pub fn run(&self, tables: &AnyTablebase) -> Result<()> {
        let (resolver, mut summary) = (self.lines.create_row_resolver(tables), Summary::default());
        let error_count = self.lines.answer_list(
            tables,
            MAX_RECORD_BYTES,
            |batch, output| tables.guarded(|| self.score_batch(&resolver, batch, output)),
            |scores| scores.iter().for_each(|score| summary.add(score)),
        )?;
        match (self.summary, self.json) {
            (true, true) => print_line(serde_json::to_string(&summary)?)?,
            (true, false) => print_line(format_summary(&summary))?,
            (false, _) => {}
        }
        check_no_errors(error_count)
    }

    /// Writes the score of each record or, with `--summary`, returns the scores.
    fn score_batch(
        &self,
        resolver: &RowResolver,
        batch: &Batch,
        output: &mut TaskOutput,
    ) -> crate::Result<Vec<Score>> {
        let mut scores = Vec::new();
        batch.for_each_record(&mut |line_number, record| {
            let scored = match score_record(resolver, record) {
                Ok(score) => ScoredRecord { score, error: None },
                Err(error) => {
                    let message = output.report_error(line_number, error)?;
                    let score = Score::unreadable(None, message.clone());
                    ScoredRecord { score, error: Some(message) }
                }
            };
            if self.summary {
                scores.push(scored.score);
            } else {
                write_score(record, &scored, &mut output.bytes).map_err(std::io::Error::from)?;
            }
            Ok(())
        })?;
        Ok(scores)
    }
}

fn score_record(resolver: &RowResolver, record: &Record) -> crate::Result<Score> {
    let (row, reply) = record.to_attempt()?;
    let (position, tables) = resolver.resolve_row(&row)?;
    match reply {
        Ok(reply) => tables.unguarded_score(&position, &reply),
        Err(reason) => Ok(Score::unreadable(tables.unguarded_distance(&position)?, reason)),
    }
}

/// Appends one JSON line with the copied fields of `record`, and then those of `scored`.
fn write_score(
    record: &Record,
    scored: &ScoredRecord,
    out: &mut Vec<u8>,
) -> serde_json::Result<()> {
    out.push(b'{');
    record.write_json_fields(&EXCLUDED_FIELDS, out)?;
    let second_brace = out.len();
    serde_json::to_writer(&mut *out, scored)?;
    out.remove(second_brace);
    out.push(b'\n');
    Ok(())
}

/// Formats a table with a row for each distance, and one for the total.
fn format_summary(summary: &Summary) -> String {
    const HEADINGS: [&str; 7] =
        ["attempts", "optimal", "solved", "unfinished", "illegal", "unreadable", "reward"];
    let format_distance =
        |distance: Option<u32>| distance.map_or("none".into(), |distance| distance.to_string());
    let rows = summary.by_distance().map(|(distance, counts)| (format_distance(distance), counts));
    let mut text = format!("distance {}", HEADINGS.join(" "));
    for (distance, counts) in rows.chain([("all".into(), summary.total())]) {
        let StatusCounts { attempts, optimal, solved, unfinished, illegal, unreadable, .. } =
            counts;
        let cells = [attempts, optimal, solved, unfinished, illegal, unreadable].map(format_count);
        let reward = format!("{:.2}", counts.reward());
        let _ = write!(text, "\n{distance:>8}");
        for (cell, heading) in cells.into_iter().chain([reward]).zip(HEADINGS) {
            let _ = write!(text, " {cell:>0$}", heading.len());
        }
        let _ = write!(text, " {}", format_bar(counts));
    }
    text + "\nEach bar is all the attempts: █ optimal, ▒ solved in more moves, · not solved."
}

/// Formats a stacked bar of the optimal, the other solved and the unsolved attempts.
fn format_bar(StatusCounts { attempts, optimal, solved, .. }: StatusCounts) -> String {
    let get_width = |count: u64| ((count * BAR_WIDTH + attempts / 2) / attempts.max(1)) as usize;
    let (optimal_end, solved_end) = (get_width(optimal), get_width(optimal + solved));
    "█".repeat(optimal_end)
        + &"▒".repeat(solved_end - optimal_end)
        + &"·".repeat(BAR_WIDTH as usize - solved_end)
}
