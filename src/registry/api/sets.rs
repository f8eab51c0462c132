//! The endpoints that take a space of instances, with the options of an export.

use std::ops::RangeInclusive;

use super::{Parameters, Response};
use crate::dataset::{Amount, Export, Field, Format};
use crate::error::{Error, Result, require_option};
use crate::model::{Puzzle, Scope};
use crate::registry::schema::{ErrorJson, GeneratedSpaceJson, HardestJson, SampleJson};
use crate::registry::{AnyPosition, AnyTablebase};
use crate::solver::{Selection, Tablebase};
use crate::util::humanize;

const MAX_DOWNLOAD_ROWS: u64 = 10_000;
const MAX_DOWNLOAD_ROWS_PER_DISTANCE: u64 = 100;
const MAX_DOWNLOAD_BYTES: usize = 32_000_000;

/// Counts instances, and not all positions, so that any distance with a count can be sampled.
pub fn count_instances(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let export = parameters.into_export(tablebase)?.resolve_reachable()?;
    if let Some(range) = find_generated_distances(tablebase, &export)? {
        let distances = [*range.start(), *range.end()];
        return Ok(Response::new_json(&GeneratedSpaceJson { generated: true, distances }));
    }
    Ok(Response::new_json(&tablebase.count_instances(export)?))
}

pub fn sample_instance(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let mut export = parameters.into_export(tablebase)?;
    if let Some(default_range) = find_generated_distances(tablebase, &export)? {
        // `sample_one` would generate a level at every distance, and discard all but one.
        let range = export.distance.as_ref().unwrap_or(&default_range);
        let (min, max) = (*range.start(), *range.end().min(default_range.end()));
        let offset = export.seed % (u64::from(max.saturating_sub(min)) + 1);
        let distance = min + offset as u32;
        export.distance = Some(distance..=distance);
    }
    let position = tablebase.sample_one(&export)?.map(|position| position.to_string());
    Ok(Response::new_json(&SampleJson { position }))
}

/// Returns the default range of distances if `export` asks for generated levels, and `None` if it
/// asks for the instances of a table.
fn find_generated_distances(
    tablebase: &AnyTablebase,
    export: &Export<AnyPosition>,
) -> Result<Option<RangeInclusive<u32>>> {
    fn find_distances<P: Puzzle>(
        _: &Tablebase<P>,
        scope: &Scope,
    ) -> Result<Option<RangeInclusive<u32>>> {
        Ok(P::level_generator(scope)?.map(|generator| generator.default_distances()))
    }
    match &export.selection {
        Selection::Scope(scope) => {
            dispatch!(AnyTablebase, tablebase, typed => find_distances(typed, scope))
        }
        _ => Ok(None),
    }
}

/// Returns the hardest instance. If the table of a position's pieces is missing and too slow to
/// build, it searches what the position can reach, and marks the response as `partial`.
pub fn find_hardest_instance(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let mut export = Export {
        amount: Amount::Hardest(1),
        fields: vec![Field::Position, Field::Distance],
        ..parameters.into_export(tablebase)?
    };
    let instances = match tablebase.export(&export) {
        Err(Error::Missing(table)) if table.accepts_reachable => {
            export.selection = export.selection.into_reachable()?;
            tablebase.export(&export)
        }
        result => result,
    }?;
    let row = instances.to_vec()?.pop();
    Ok(Response::new_json(&HardestJson {
        position: row.as_ref().map(|row| row.position.to_string()),
        distance: row.and_then(|row| row.distance),
        among: instances.origin().into(),
        partial: instances.stats()?.partial,
    }))
}

/// Returns an export as a file to download.
pub fn export_instances(tablebase: &AnyTablebase, mut parameters: Parameters) -> Result<Response> {
    let (format, content_type) = match parameters.take_text("format").as_deref() {
        None | Some("jsonl") => (Format::Jsonl, "application/jsonl"),
        Some("csv") => (Format::Csv, "text/csv; charset=utf-8"),
        Some("parquet") if cfg!(not(feature = "parquet")) => {
            let error = ErrorJson::new("this build cannot write Parquet files");
            return Ok(Response::error(422, &error.with_command("puzzlebase serve")));
        }
        Some("parquet") => (Format::Parquet, "application/vnd.apache.parquet"),
        Some("html") => (Format::Html, "text/html; charset=utf-8"),
        Some(_) => return Err(Error::option("format", "can be jsonl, csv, parquet or html")),
    };
    let export = parameters.into_export(tablebase)?;
    check_download_amount(export.amount)?;
    let instances = tablebase.export(&export)?;
    let (bytes, written) = instances.write_to_memory(format, MAX_DOWNLOAD_BYTES)?;

    let file_name = format!("{}.{}", tablebase.puzzle().name, format.name());
    let mut response = Response::new(content_type, bytes);
    response.headers.push(("content-disposition", format!("attachment; filename=\"{file_name}\"")));
    response.headers.push(("puzzlebase-rows", written.rows.to_string()));
    if let Some(shortfall) = instances.shortfall() {
        response.headers.push(("puzzlebase-shortfall", shortfall.to_string()));
    }
    Ok(response)
}

/// Fails if `amount` is over the limit of a download.
fn check_download_amount(amount: Amount) -> Result<()> {
    const UNBOUNDED: &str = "has no limit, and a download needs one";
    let (name, count, limit) = match amount {
        Amount::Default => return Ok(()),
        Amount::Spread(count) | Amount::Uniform(count) => ("count", count, MAX_DOWNLOAD_ROWS),
        Amount::Hardest(count) => ("hardest", count, MAX_DOWNLOAD_ROWS),
        Amount::PerDistance(count) => ("per_distance", count, MAX_DOWNLOAD_ROWS_PER_DISTANCE),
        Amount::All => return Err(Error::option("all", UNBOUNDED)),
        Amount::Reachable => return Err(Error::option("reachable", UNBOUNDED)),
    };
    let limit_text = humanize::format_count(limit);
    require_option!(name, count <= limit, "can be at most {limit_text} in a download");
    Ok(())
}
