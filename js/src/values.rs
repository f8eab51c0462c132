//! Converts results and errors to JavaScript values.

use puzzlebase::Error;
use puzzlebase::schema::{ErrorJson, to_json};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, js_name = parse)]
    pub fn parse_json(text: &str) -> JsValue;

    #[wasm_bindgen(js_namespace = Object, js_name = assign)]
    fn assign_properties(target: JsValue, source: JsValue) -> JsValue;
}

/// The result of an exported function. An `Err` is thrown.
pub type JsResult<T> = Result<T, Exception>;

/// A library error. It becomes an `Error` that has the fields of [`ErrorJson`] as properties.
pub struct Exception(Error);

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Exception> for JsValue {
    fn from(Exception(error): Exception) -> Self {
        let properties = parse_json(&to_json(&ErrorJson::from(&error)));
        assign_properties(JsError::new(&error.to_string()).into(), properties)
    }
}
