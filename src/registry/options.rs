//! Converts structured option values, from JSON or JavaScript, to the command's syntax.

use serde_json::Value;

use super::PUZZLES;
use crate::dataset::ExportOption;
use crate::error::{Error, Result};

/// Formats `value` as the text that [`Export::set`](crate::Export::set) takes for the option
/// `name`.
///
/// The option's form decides whether an array is a size (`7x5`), a list (`id,prompt`) or a range
/// (`8..12`). An object becomes `train=0.8,test=0.2`.
pub fn format_option_value(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::Array(items) => {
            let separator = match find_form(name) {
                "WxH" | "NxN" => "x",
                form if form.contains(',') => ",",
                _ if items.len() == 2 => "..",
                _ => {
                    return Err(Error::option(
                        name,
                        format!("cannot be {value}: a range has two ends"),
                    ));
                }
            };
            Ok(Vec::from_iter(items.iter().map(format_scalar)).join(separator))
        }
        Value::Object(entries) => {
            let pairs =
                entries.iter().map(|(key, value)| format!("{key}={}", format_scalar(value)));
            Ok(Vec::from_iter(pairs).join(","))
        }
        scalar => Ok(format_scalar(scalar)),
    }
}

/// Returns the form of an export's or any puzzle's option. It is empty for a flag or an unknown
/// name.
fn find_form(name: &str) -> &'static str {
    let mut scope_options = PUZZLES.iter().flat_map(|puzzle| puzzle.options);
    let scope_form = scope_options.find(|option| option.name == name).map(|option| option.form);
    ExportOption::find(name).and_then(|option| option.form).or(scope_form).unwrap_or("")
}

/// `null` is empty, as is the open end of a range.
fn format_scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
