//! A request's parameters, from a query string or a JSON object.

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::dataset::Export;
use crate::error::{Error, Result, position_error, require_option};
use crate::registry::options::format_option_value;
use crate::registry::{AnyPosition, AnyTablebase};
use crate::solver::Selection;

/// Parameters by name. A handler removes each one that it reads, so any that remain are unknown.
#[derive(Debug, Default)]
pub struct Parameters(Map<String, Value>);

impl Parameters {
    /// Parses the part of a URL after the `?`. A name with no value is a flag that is set.
    pub fn from_query_string(text: &str) -> Result<Self> {
        let decode = |text: &str| {
            percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
        };
        let mut parameters = Self::default();
        for pair in text.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, "true"));
            parameters.insert(decode(name), decode(value).into())?;
        }
        Ok(parameters)
    }

    /// Parses a JSON object. A `null` value counts as absent.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        Self::default().with_json(json)
    }

    /// Adds the entries of a JSON object, and fails if one is present already.
    pub(crate) fn with_json(mut self, json: &[u8]) -> Result<Self> {
        let object: Map<String, Value> = serde_json::from_slice(json)
            .map_err(|cause| position_error!("the body is not a JSON object: {cause}"))?;
        for (name, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
            self.insert(name, value)?;
        }
        Ok(self)
    }

    fn insert(&mut self, name: String, value: Value) -> Result<()> {
        require_option!(&name, !self.0.contains_key(&name), "is given twice");
        self.0.insert(name, value);
        Ok(())
    }

    /// Returns the string value of `name`, if there is no other parameter.
    pub(super) fn get_sole_text(&self, name: &str) -> Option<&str> {
        self.0.get(name).filter(|_| self.0.len() == 1)?.as_str()
    }

    pub(super) fn take_text(&mut self, name: &str) -> Option<String> {
        self.0.remove(name).map(into_text)
    }

    /// Removes and deserializes a parameter. In a query string, its value is written as JSON.
    pub(super) fn take_json<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.take_text(name).map(|text| serde_json::from_str(&text)).transpose();
        value.map_err(|cause| Error::option(name, format!("has the wrong form: {cause}")))
    }

    /// Removes `metric`, and returns a clone of `tablebase` that uses it.
    pub(super) fn take_metric(&mut self, tablebase: &AnyTablebase) -> Result<AnyTablebase> {
        match self.take_text("metric") {
            Some(metric) => tablebase.clone().with_metric(metric.parse()?),
            None => Ok(tablebase.clone()),
        }
    }

    /// Parses `position`, which must be the only parameter left.
    pub(super) fn into_position(mut self, tablebase: &AnyTablebase) -> Result<AnyPosition> {
        let text = require_parameter("position", self.take_text("position"))?;
        self.reject_remaining()?;
        tablebase.parse(&text)
    }

    /// Interprets the parameters as the options of an export. `position`, if it is present, selects
    /// the space of its board, pieces and goal.
    pub fn into_export(mut self, tablebase: &AnyTablebase) -> Result<Export<AnyPosition>> {
        let mut export = Export::default();
        if let Some(text) = self.take_text("position") {
            export.selection = Selection::Like(tablebase.parse(&text)?);
        }
        for (name, value) in self.0 {
            export.set(&name, &format_option_value(&name, &value)?)?;
        }
        Ok(export)
    }

    /// Fails if any parameter has not been removed.
    pub(super) fn reject_remaining(self) -> Result<()> {
        match self.0.keys().next() {
            Some(name) => Err(Error::option(name, "does not apply to this endpoint")),
            None => Ok(()),
        }
    }
}

/// Returns `value`, or an error that says that the parameter `name` is missing.
pub(super) fn require_parameter<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::option(name, "is missing"))
}

/// Returns a string's contents, or any other value as JSON.
fn into_text(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}
