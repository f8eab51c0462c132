//! Generates the JavaScript bindings of a WebAssembly module:
//! `puzzlebase-bindgen MODULE DIRECTORY`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module_path, output_directory] = &arguments[..] else {
        bail!("usage: puzzlebase-bindgen MODULE DIRECTORY");
    };
    Bindgen::new()
        .input_path(module_path)
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_producers_section(true)
        .generate(output_directory)
}
