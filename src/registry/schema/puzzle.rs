//! The description of a puzzle.

use std::collections::BTreeMap;

use serde::Serialize;

use super::board::list_continuations;
use crate::model::{BuiltIn, Direction, Metric, ScopeOption, ScopePreset};
use crate::registry::PuzzleInfo;
use crate::render::format_title;

/// An entry of `/api/puzzles`.
#[derive(Serialize)]
pub struct PuzzleJson {
    name: &'static str,
    title: String,
    legend: &'static str,
    editable: bool,
    metrics: Vec<MetricJson>,
    options: &'static [ScopeOption],
    spaces: Vec<SpaceJson>,
    built_in: Vec<BuiltInJson>,
}

#[derive(Serialize)]
struct MetricJson {
    name: Metric,
    singular: &'static str,
    meaning: &'static str,
    /// For each direction, those in which the piece's next step is part of the same move.
    continues: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize)]
struct SpaceJson {
    label: &'static str,
    options: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
struct BuiltInJson {
    name: &'static str,
    description: &'static str,
}

impl From<&PuzzleInfo> for PuzzleJson {
    fn from(puzzle: &PuzzleInfo) -> Self {
        let describe_metric = |&(metric, meaning): &(Metric, _)| {
            let mut continues = BTreeMap::new();
            for last in Direction::ALL {
                let directions = list_continuations(puzzle.continues_move, metric, last);
                continues.insert(last.to_string(), directions);
            }
            MetricJson { name: metric, singular: metric.singular(), meaning, continues }
        };
        let describe_space = |preset: &ScopePreset| {
            let mut options = BTreeMap::new();
            options.extend(preset.options.iter().copied());
            SpaceJson { label: preset.label, options }
        };
        let describe_built_in =
            |BuiltIn { name, description, .. }| BuiltInJson { name, description };
        Self {
            name: puzzle.name,
            title: format_title(puzzle.name),
            legend: puzzle.legend,
            editable: puzzle.editor.is_some(),
            metrics: puzzle.metrics.iter().map(describe_metric).collect(),
            options: puzzle.options,
            spaces: puzzle.scope_presets.iter().map(describe_space).collect(),
            built_in: puzzle.built_in().into_iter().map(describe_built_in).collect(),
        }
    }
}
