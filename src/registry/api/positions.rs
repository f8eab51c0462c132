//! The endpoints that take positions.

use serde::Serialize;

use super::parameters::require_parameter;
use super::{Parameters, Response};
use crate::error::{Error, Result, require_option};
use crate::model::Point;
use crate::model::editor::{BoardSource, Edit};
use crate::registry::AnyTablebase;
use crate::registry::schema::{
    BoardJson, DistanceJson, EditorJson, ErrorJson, ReasonJson, SolutionJson,
};

/// The most positions in one `distances` request.
const MAX_POSITIONS: usize = 5000;

pub fn get_distance(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let distance = tablebase.distance(&parameters.into_position(tablebase)?)?;
    Ok(Response::new_json(&DistanceJson { distance }))
}

/// Returns the response of [`get_distance`] if the request is valid and an open table has the
/// answer.
pub fn look_up_in_open_table(
    tablebase: &AnyTablebase,
    parameters: &Parameters,
) -> Option<Response> {
    let position = tablebase.parse(parameters.get_sole_text("position")?).ok()?;
    let distance = tablebase.is_open(&position).then(|| tablebase.distance(&position))?.ok()?;
    Some(Response::new_json(&DistanceJson { distance }))
}

/// Returns a distance for each of `positions`, or an error if it concerns only that position.
pub fn get_distances(tablebase: &AnyTablebase, mut parameters: Parameters) -> Result<Response> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Entry {
        Distance(DistanceJson),
        Error(ErrorJson),
    }
    let texts: Vec<String> = require_parameter("positions", parameters.take_json("positions")?)?;
    parameters.reject_remaining()?;
    require_option!("positions", texts.len() <= MAX_POSITIONS, "can hold at most {MAX_POSITIONS}");
    let to_entry = |result: Result<Option<u32>>| match result {
        Ok(distance) => Ok(Entry::Distance(DistanceJson { distance })),
        Err(error) if error.is_per_position() => Ok(Entry::Error(ErrorJson::from(&error))),
        Err(error) => Err(error),
    };
    let results = tablebase.distances(&Vec::from_iter(texts.iter().map(String::as_str)));
    Ok(Response::new_json(&results.into_iter().map(to_entry).collect::<Result<Vec<_>>>()?))
}

pub fn list_moves(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    Ok(Response::new_json(&tablebase.moves(&parameters.into_position(tablebase)?)?))
}

pub fn solve_position(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let solution = tablebase.solve(&parameters.into_position(tablebase)?)?;
    Ok(Response::new_json(&SolutionJson::with_positions(solution)))
}

/// Returns the reason that `position` is unsolvable, if it is.
pub fn explain_position(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let reason = tablebase.explain(&parameters.into_position(tablebase)?)?;
    Ok(Response::new_json(&ReasonJson { reason: reason.map(|reason| reason.to_string()) }))
}

pub fn describe_board(tablebase: &AnyTablebase, parameters: Parameters) -> Result<Response> {
    let position = parameters.into_position(tablebase)?;
    Ok(Response::new_json(&BoardJson::new(&position, tablebase.metric())?))
}

/// Loads `draft` or `position` into the puzzle's editor, and applies `tool` to `cells`.
pub fn edit_board(tablebase: &AnyTablebase, mut parameters: Parameters) -> Result<Response> {
    let editor = tablebase.puzzle().editor;
    let editor = editor.ok_or_else(|| Error::option("puzzle", "has no editor"))?;
    let (draft, position) = (parameters.take_text("draft"), parameters.take_text("position"));
    let source = match (&draft, &position) {
        (Some(_), Some(_)) => return Err(Error::option("position", "cannot go with `draft`")),
        (Some(draft), None) => BoardSource::Draft(draft),
        (None, text) => BoardSource::Position(require_parameter("position", text.as_ref())?),
    };
    let tool_name = parameters.take_text("tool");
    let cells: Option<Vec<Point>> = parameters.take_json("cells")?;
    require_option!("cells", tool_name.is_some() || cells.is_none(), "needs a `tool`");
    parameters.reject_remaining()?;
    let cells = &cells.unwrap_or_default();
    let edit = tool_name.as_deref().map(|tool_name| Edit { tool_name, cells });
    Ok(Response::new_json(&EditorJson::from(editor.edit_board(source, edit)?)))
}
