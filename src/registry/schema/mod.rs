//! The JSON form of every result, shared by the command, the HTTP API and the JavaScript package.
//!
//! Each type here is one JSON object, and its fields are that object's keys. `docs/http-api.md`
//! documents them. The rows of an export are not here: their fields are chosen at run time.

mod board;
#[cfg(feature = "cli")]
mod commands;
mod drawing;
mod progress;
mod puzzle;
mod results;

pub use board::BoardJson;
#[cfg(feature = "cli")]
pub(crate) use commands::{ListJson, NamedPositionJson, QueryJson, TableJson};
pub(crate) use drawing::EditorJson;
pub use progress::ProgressJson;
pub(crate) use puzzle::PuzzleJson;
pub(crate) use results::{DistanceJson, GeneratedSpaceJson, HardestJson, ReasonJson, SampleJson};
pub use results::{ErrorJson, SolutionJson};

/// Serializes one of this module's types, or a library type that it gives a JSON form.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
