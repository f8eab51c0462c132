//! The native side of `run.js`: times one call on one thread, up to the JSON that the package
//! parses.
//!
//! It reads `{puzzle, call, inputs, seconds}` from standard input, and prints `[first, later]`: the
//! seconds that the first call took, and the mean of later calls.

use std::hint::black_box;
use std::time::Instant;

use puzzlebase::api::Parameters;
use puzzlebase::schema::{BoardJson, SolutionJson, to_json};
use puzzlebase::{AnyTablebase, Format, Result};
use serde_json::Value;

fn run_call(tablebase: &AnyTablebase, call: &str, input: &Value) -> Result<()> {
    let position = || tablebase.parse(input.as_str().unwrap_or_default());
    match call {
        "distance" => _ = black_box(tablebase.distance(&position()?)?),
        "moves" | "hint" => _ = black_box(to_json(&tablebase.moves(&position()?)?)),
        "solve" => _ = black_box(to_json(&SolutionJson::new(tablebase, &position()?)?)),
        "board" => _ = black_box(to_json(&BoardJson::new(&position()?, tablebase.metric())?)),
        "export" => {
            let export =
                Parameters::from_json(to_json(input).as_bytes())?.into_export(tablebase)?;
            black_box(tablebase.export(&export)?.write_to_memory(Format::Jsonl, usize::MAX)?);
        }
        _ => panic!("`{call}` is not a call of the package"),
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let case: Value = serde_json::from_reader(std::io::stdin())?;
    let tablebase = AnyTablebase::in_memory(case["puzzle"].as_str().ok_or("no puzzle")?)?;
    let call = case["call"].as_str().ok_or("no call")?;
    let inputs = case["inputs"].as_array().ok_or("no inputs")?;
    let min_seconds = case["seconds"].as_f64().ok_or("no seconds")?;
    let run_all = || inputs.iter().try_for_each(|input| run_call(&tablebase, call, input));

    let start = Instant::now();
    run_call(&tablebase, call, &inputs[0])?;
    let first = start.elapsed().as_secs_f64();

    let measure_mean = || -> Result<f64> {
        let (start, mut call_count) = (Instant::now(), 0);
        while start.elapsed().as_secs_f64() < min_seconds {
            run_all()?;
            call_count += inputs.len();
        }
        Ok(start.elapsed().as_secs_f64() / call_count as f64)
    };
    measure_mean()?;
    println!("[{first}, {}]", measure_mean()?);
    Ok(())
}
