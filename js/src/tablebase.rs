//! The calls of the npm package. `package/types.d.ts` documents them.

use puzzlebase::api::Parameters;
use puzzlebase::schema::{BoardJson, SolutionJson, to_json};
use puzzlebase::{AnyTablebase, Format};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::values::JsResult;

/// The limit on an export as JSON Lines. A JavaScript string cannot hold much more than twice this.
const MAX_EXPORT_BYTES: usize = 256_000_000;

/// One puzzle's in-memory tables, in one metric.
#[wasm_bindgen]
pub struct Tablebase(AnyTablebase);

#[wasm_bindgen]
impl Tablebase {
    /// Creates a tablebase with no tables. `metric` defaults to the puzzle's first.
    #[wasm_bindgen(constructor)]
    pub fn new(puzzle: &str, metric: Option<String>) -> JsResult<Self> {
        let tablebase = AnyTablebase::in_memory(puzzle)?;
        Ok(Self(match metric {
            Some(metric) => tablebase.with_metric(metric.parse()?)?,
            None => tablebase,
        }))
    }

    /// Adds the table whose file holds `bytes`.
    #[wasm_bindgen(js_name = addTable)]
    pub fn add_table(&self, bytes: Vec<u8>) -> JsResult<()> {
        self.0.add_table(bytes)?;
        Ok(())
    }

    /// Returns the metric's name.
    pub fn metric(&self) -> String {
        self.0.metric().name().into()
    }

    /// Returns the distance, or `undefined` if `position` is unsolvable.
    pub fn distance(&self, position: &str) -> JsResult<Option<u32>> {
        Ok(self.0.distance(&self.0.parse(position)?)?)
    }

    /// Returns the legal moves, as JSON.
    pub fn moves(&self, position: &str) -> JsResult<String> {
        Ok(to_json(&self.0.moves(&self.0.parse(position)?)?))
    }

    /// Returns an optimal solution, as JSON.
    pub fn solve(&self, position: &str) -> JsResult<String> {
        Ok(to_json(&SolutionJson::new(&self.0, &self.0.parse(position)?)?))
    }

    /// Returns the drawing, the pieces and the path of each move, as JSON.
    pub fn board(&self, position: &str) -> JsResult<String> {
        Ok(to_json(&BoardJson::new(&self.0.parse(position)?, self.0.metric())?))
    }

    /// Returns the rows that `options`, a JSON object, selects, as JSON Lines.
    #[wasm_bindgen(js_name = exportRows)]
    pub fn export_rows(&self, options: &str) -> JsResult<Vec<u8>> {
        let export = Parameters::from_json(options.as_bytes())?.into_export(&self.0)?;
        Ok(self.0.export(&export)?.write_to_memory(Format::Jsonl, MAX_EXPORT_BYTES)?.0)
    }
}
