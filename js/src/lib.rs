//! The WebAssembly module behind `package/index.js` and `worker.js`.
//!
//! It only converts arguments, results and errors. Results cross to JavaScript as JSON, in the
//! forms of [`puzzlebase::schema`].

mod explorer;
mod tablebase;
mod values;

use wasm_bindgen::prelude::wasm_bindgen;

/// Makes a panic throw its message, where it would otherwise throw `unreachable`.
#[wasm_bindgen(start)]
fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
