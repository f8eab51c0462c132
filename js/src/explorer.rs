//! The back end of the static explorer: the request handler of `puzzlebase serve`, on in-memory
//! tables.

use std::cell::RefCell;
use std::sync::Mutex;

use puzzlebase::api::{Api, Job, Parameters, Response, Routed};
use puzzlebase::schema::{ProgressJson, to_json};
use puzzlebase::{AnyTablebase, PUZZLES};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::values::JsResult;

#[wasm_bindgen]
extern "C" {
    /// Receives the progress of a request.
    #[wasm_bindgen(typescript_type = "{ report(progressJson: string): void }")]
    pub type ProgressListener;

    #[wasm_bindgen(method)]
    fn report(listener: &ProgressListener, progress_json: &str);
}

thread_local! {
    /// The listener of the current request. An observer must be `Send`, so it cannot own one.
    static LISTENER: RefCell<Option<ProgressListener>> = const { RefCell::new(None) };
}

/// The request handler for every built-in puzzle.
#[wasm_bindgen]
pub struct Explorer(Api);

/// A [`Response`], for JavaScript.
#[wasm_bindgen(getter_with_clone)]
pub struct ExplorerResponse {
    /// The HTTP status code.
    pub status: u16,
    /// A JSON array of `[name, value]` pairs.
    pub headers: String,
    /// JSON, or an exported file.
    pub body: Vec<u8>,
}

#[wasm_bindgen]
impl Explorer {
    /// Creates a handler with no tables yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> JsResult<Self> {
        let tablebases = PUZZLES.iter().map(|puzzle| AnyTablebase::in_memory(puzzle.name));
        Ok(Self(Api::new(tablebases.collect::<Result<_, _>>()?)))
    }

    /// Answers the request for `/api/{path}`, whose `parameters` are a JSON object.
    #[wasm_bindgen(js_name = handleRequest)]
    pub fn handle_request(
        &self,
        path: &str,
        parameters: &str,
        listener: ProgressListener,
    ) -> ExplorerResponse {
        LISTENER.set(Some(listener));
        let routed = Parameters::from_json(parameters.as_bytes())
            .map(|parameters| self.0.route(path, parameters));
        let Response { status, headers, body, .. } = match routed {
            Ok(Routed::Done(response)) => response,
            Ok(Routed::Pending(job)) => run_with_progress(job),
            Err(error) => error.into(),
        };
        ExplorerResponse { status, headers: to_json(&headers), body }
    }
}

/// Runs `job`, and reports each change of its progress to [`LISTENER`].
fn run_with_progress(mut job: Job) -> Response {
    let progress = Mutex::new(ProgressJson::new(job.tablebase.puzzle().name));
    job.tablebase = job.tablebase.with_progress(move |event| {
        let mut progress = progress.lock().expect("the module has one thread");
        progress.record_event(event);
        LISTENER.with_borrow(|listener| {
            if let Some(listener) = listener.as_ref().filter(|_| progress.is_active()) {
                listener.report(&to_json(&*progress));
            }
        });
    });
    job.run()
}
