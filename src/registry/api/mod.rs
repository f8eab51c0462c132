//! The request handler of the JSON API, which `docs/http-api.md` documents.
//!
//! It is synchronous and independent of any transport: `puzzlebase serve` calls it over HTTP, and
//! the static explorer calls it in a Web Worker.
//!
//! ```
//! use puzzlebase::api::{Api, Parameters};
//! use puzzlebase::AnyTablebase;
//!
//! # let directory = tempfile::tempdir()?;
//! # let directory = directory.path();
//! let api = Api::new(vec![AnyTablebase::open("bloxorz", directory)?]);
//! let parameters = Parameters::from_json(br#"{"position": "SooT"}"#)?;
//! let response = api.route("bloxorz/distance", parameters).into_response();
//! assert_eq!((response.status, &response.body[..]), (200, &br#"{"distance":2}"#[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer;
mod parameters;
mod positions;
mod response;
mod sets;

pub use parameters::Parameters;
pub use response::Response;

use super::AnyTablebase;
use super::schema::PuzzleJson;
use crate::error::Result;

/// Routes requests to the tablebases of the puzzles that it serves.
#[derive(Debug)]
pub struct Api {
    tablebases: Vec<AnyTablebase>,
}

/// The result of routing a request.
#[derive(Debug)]
pub enum Routed {
    /// The response, which needed no search or table build.
    Done(Response),
    /// Work that may take long.
    Pending(Job),
}

/// A request whose handler has not run yet.
#[derive(Debug)]
pub struct Job {
    /// The tablebase that it will use. Replace it to observe the job's progress or to cancel it.
    pub tablebase: AnyTablebase,
    handler: Handler,
    parameters: Parameters,
}

/// The function behind one endpoint.
type Handler = fn(&AnyTablebase, Parameters) -> Result<Response>;

impl Api {
    /// Serves the puzzle of each of `tablebases`.
    pub fn new(tablebases: Vec<AnyTablebase>) -> Self {
        Self { tablebases }
    }

    /// Finds the handler for `path`, which is `puzzles` or `PUZZLE/ENDPOINT`. It returns quickly.
    pub fn route(&self, path: &str, mut parameters: Parameters) -> Routed {
        if path == "puzzles" {
            let puzzles = self.tablebases.iter().map(|tablebase| tablebase.puzzle());
            return Routed::Done(Response::new_json(&Vec::from_iter(
                puzzles.map(PuzzleJson::from),
            )));
        }
        let (puzzle_name, endpoint) = path.split_once('/').unwrap_or_default();
        let tablebase = self.tablebases.iter().find(|known| known.puzzle().name == puzzle_name);
        let Some((tablebase, handler)) = tablebase.zip(find_handler(endpoint)) else {
            return Routed::Done(Response::not_found());
        };
        let tablebase = match parameters.take_metric(tablebase) {
            Ok(tablebase) => tablebase,
            Err(error) => return Routed::Done(error.into()),
        };
        // Passing a look-up to another thread would take longer than the look-up itself.
        if endpoint == "distance"
            && let Some(response) = positions::look_up_in_open_table(&tablebase, &parameters)
        {
            return Routed::Done(response);
        }
        Routed::Pending(Job { tablebase, handler, parameters })
    }
}

fn find_handler(endpoint: &str) -> Option<Handler> {
    Some(match endpoint {
        "distance" => positions::get_distance,
        "distances" => positions::get_distances,
        "moves" => positions::list_moves,
        "solve" => positions::solve_position,
        "explain" => positions::explain_position,
        "board" => positions::describe_board,
        "edit" => positions::edit_board,
        "stats" => sets::count_instances,
        "deal" => sets::sample_instance,
        "hardest" => sets::find_hardest_instance,
        "export" => sets::export_instances,
        _ => return None,
    })
}

impl Routed {
    /// Returns the response, and first runs the job on this thread if there is one.
    pub fn into_response(self) -> Response {
        match self {
            Self::Done(response) => response,
            Self::Pending(job) => job.run(),
        }
    }
}

impl Job {
    /// Runs the handler on this thread.
    pub fn run(self) -> Response {
        (self.handler)(&self.tablebase, self.parameters).unwrap_or_else(Response::from)
    }
}
