//! A handler's response, independent of its transport.

use serde::Serialize;

use crate::error::Error;
use crate::registry::schema::{ErrorJson, to_json};

/// A status, headers and a body.
#[derive(Debug)]
#[non_exhaustive]
pub struct Response {
    /// The HTTP status code.
    pub status: u16,
    /// Each header's lower-case name, and its value.
    pub headers: Vec<(&'static str, String)>,
    /// JSON, or an exported file.
    pub body: Vec<u8>,
}

impl Response {
    /// Creates a successful response.
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec![("content-type", content_type.into())],
            body: body.into(),
        }
    }

    pub(crate) fn new_json(value: &impl Serialize) -> Self {
        Self::new("application/json", to_json(value))
    }

    /// Creates an error response with the HTTP status code `status`.
    pub fn error(status: u16, error: &ErrorJson) -> Self {
        Self { status, ..Self::new_json(error) }
    }

    pub(crate) fn not_found() -> Self {
        Self::error(404, &ErrorJson::new("there is nothing at this path"))
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Missing(_) | Error::TooLarge(_) | Error::OutOfMemory(_) => 422,
            _ if error.is_input() => 400,
            _ => 500,
        };
        let mut body = ErrorJson::from(&error);
        // A WebAssembly module has less memory than the command would on the same machine.
        if cfg!(target_family = "wasm") && matches!(error, Error::OutOfMemory(_)) {
            body = body.with_command("puzzlebase serve");
        }
        Self::error(status, &body)
    }
}
