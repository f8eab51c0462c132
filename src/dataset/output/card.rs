//! The data card of a saved directory: what the set is, and how to reproduce it.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{Format, Written, format_distance};
use crate::dataset::options::quote_for_shell;
use crate::dataset::set::InstanceSet;
use crate::dataset::source::{SourceInfo, SourceKind};
use crate::dataset::split::overlap::{OVERLAP_KINDS, OverlapCounts, measure_overlap};
use crate::dataset::{Setting, SplitBy};
use crate::error::Result;
use crate::model::text::format_span;
use crate::solver::Selection;

pub const FILE_NAME: &str = "README.md";
const SIGNATURE: &str = "Exported by puzzlebase";
const CONTENTS_PREFIX: &str = "- Contents: ";

/// Whether the card in `directory` lists all of `entries`, so that they are safe to replace.
pub fn lists_all_entries(directory: &Path, entries: &[PathBuf]) -> bool {
    let card = fs::read_to_string(directory.join(FILE_NAME)).unwrap_or_default();
    let contents =
        card.lines().find_map(|line| line.strip_prefix(CONTENTS_PREFIX)).unwrap_or_default();
    let is_listed = |entry: &Path| {
        let name = entry.file_name().unwrap_or_default();
        name == FILE_NAME || contents.contains(&format!("`{}`", name.display()))
    };
    card.contains(SIGNATURE)
        && entries
            .iter()
            .all(|entry| is_listed(entry) && (!entry.is_dir() || is_native_output(entry)))
}

/// Whether `path` is a text file that is named for an id, or a directory with only such files.
fn is_native_output(path: &Path) -> bool {
    if path.is_dir() {
        let entries = fs::read_dir(path);
        return entries
            .is_ok_and(|entries| entries.flatten().all(|entry| is_native_output(&entry.path())));
    }
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.get(1..17).is_some_and(|hash| hash.iter().all(u8::is_ascii_hexdigit))
        && name.ends_with(b".txt")
}

/// Returns the name of a split's file, or of its directory in the native format.
pub fn format_entry_name(split_name: &str, format: Format) -> String {
    if format == Format::Native {
        split_name.into()
    } else {
        format!("{split_name}.{}", format.name())
    }
}

/// Renders the card of `set`, whose rows `written` summarises.
pub fn render_card(set: &InstanceSet, format: Format, written: &Written) -> Result<String> {
    let (info, splits) = (set.info(), &written.by_split[..]);
    let mut lines = vec![
        format!("# {} instances\n", info.puzzle_name),
        format!("{SIGNATURE} {}. Each distance is the exact optimum.\n", env!("CARGO_PKG_VERSION")),
        format!("    {} --out DIRECTORY\n", format_command(info, format)),
        format!("- Rows: {}, from {}", written.rows, info.origin),
        format!("- Seed: {}", info.options.seed),
        format!("- Metric: {} ({})", info.metric, info.metric_description),
    ];
    lines.extend(info.provenance.iter().map(|file| format!("- {file}")));
    lines.push(render_contents(written, format));
    if let Some(shortfall) = set.find_shortfall() {
        lines.push(format!("- Note: {}", shortfall.format_with(Setting::to_flag)));
    }
    if splits.len() > 1 {
        lines.push(render_splits(splits, info.options.split_by));
        if info.kind == SourceKind::Tables {
            lines.push(render_overlap(splits, &measure_overlap(set)?));
        }
    }
    lines.push(render_distances(written));
    let body = lines.join("\n") + "\n";
    let is_tabular = !matches!(format, Format::Native | Format::Html);
    Ok(if is_tabular { render_front_matter(splits, format, &body) + &body } else { body })
}

/// Returns the command that exports the same set.
fn format_command(info: &SourceInfo, format: Format) -> String {
    let mut words = vec![format!("puzzlebase export {}", info.puzzle_name)];
    if info.options.positions.is_some() {
        words.push("FILE".into());
    }
    words.extend(info.selected_position.as_deref().map(quote_for_shell));
    if let Selection::Scope(scope) = &info.options.selection {
        // A catalog's scope may repeat `start`.
        let options =
            scope.options().filter(|&(name, _)| name != "start" || info.options.start.is_none());
        words.extend(options.map(|(name, value)| format!("--{name} {}", quote_for_shell(value))));
    }
    words.extend(info.options.list_settings().iter().map(Setting::to_flag));
    words.push(format!("--metric {} --format {}", info.metric, format.name()));
    words.join(" ")
}

/// Renders the header for Hugging Face `datasets`. Its cache key is the directory's name and these
/// `configs`, so they include a hash of `body` to distinguish one set from another.
fn render_front_matter(splits: &[(String, Written)], format: Format, body: &str) -> String {
    let mut text = format!(
        "---\nconfigs:\n- config_name: default\n  description: puzzlebase set {:016x}\n  \
         data_files:\n",
        xxh3_64(body.as_bytes())
    );
    for (name, _) in splits {
        text +=
            &format!("  - split: \"{name}\"\n    path: \"{}\"\n", format_entry_name(name, format));
    }
    text + "---\n\n"
}

/// Lists the directory's entries, for [`lists_all_entries`] to read back.
fn render_contents(written: &Written, format: Format) -> String {
    let entries: Vec<String> = match &written.by_split[..] {
        [] => written.by_distance.keys().copied().map(format_distance).collect(),
        splits => splits.iter().map(|(name, _)| format_entry_name(name, format)).collect(),
    };
    format!("{CONTENTS_PREFIX}`{}`", entries.join("`, `"))
}

fn render_splits(splits: &[(String, Written)], split_by: SplitBy) -> String {
    let rows = splits.iter().map(|(name, written)| {
        let range = written.distances().map(|range| format_span(*range.start(), *range.end()));
        vec![name.clone(), written.rows.to_string(), range.unwrap_or("none".into())]
    });
    let extent = match split_by {
        SplitBy::Family => "here or in any other export with the same space, metric and shares",
        SplitBy::Instance => "in this export",
    };
    format!(
        "\n## Splits\n\nNo row lies, in any orientation, on the solution of a row from a split \
         that is listed above its own, {extent}.\n\n{}",
        render_table(vec!["split", "rows", "distances"], rows.collect())
    )
}

fn render_overlap(splits: &[(String, Written)], counts: &[OverlapCounts]) -> String {
    let header = ["rows"].into_iter().chain(splits[1..].iter().map(|(name, _)| name.as_str()));
    let rows = OVERLAP_KINDS.iter().enumerate().map(|(kind, description)| {
        let counts = counts.iter().map(|counts| counts[kind].to_string());
        [description.replace("{}", &splits[0].0)].into_iter().chain(counts).collect()
    });
    format!(
        "\n## Overlap\n\nMirror images and rotations count as the same position.\n\n{}",
        render_table(header.collect(), rows.collect())
    )
}

fn render_distances(written: &Written) -> String {
    let columns: Vec<(&str, &Written)> = match &written.by_split[..] {
        [] => vec![("rows", written)],
        splits => splits.iter().map(|(name, split)| (name.as_str(), split)).collect(),
    };
    let rows = written.by_distance.keys().map(|distance| {
        let counts = columns.iter().map(|(_, split)| split.by_distance.get(distance).unwrap_or(&0));
        [format_distance(*distance)].into_iter().chain(counts.map(u64::to_string)).collect()
    });
    let header = ["distance"].into_iter().chain(columns.iter().map(|&(name, _)| name)).collect();
    format!("\n## Distances\n\n{}", render_table(header, rows.collect()))
}

/// Renders a Markdown table, with every column but the first aligned right.
fn render_table(header: Vec<&str>, rows: Vec<Vec<String>>) -> String {
    let rule = format!("| --- |{}", " ---: |".repeat(header.len() - 1));
    let rows = rows.iter().map(|cells| format!("\n| {} |", cells.join(" | ")));
    format!("| {} |\n{rule}{}", header.join(" | "), String::from_iter(rows))
}
