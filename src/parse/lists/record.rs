//! One record of a list, and its fields.

use std::borrow::Cow;

use super::csv::CsvRow;
use super::json::{JsonObject, decode_joined_strings};
use crate::error::{Error, Result, position_error};

/// One record of a list.
pub enum Record<'a> {
    /// A text that can only be a position.
    Position(&'a str),
    Json(JsonObject<'a>),
    Csv(CsvRow<'a>),
    /// A record with no usable fields, and why.
    Invalid(String),
}

/// The fields of a record that say which distance is requested.
pub struct Row<'a> {
    pub position: Cow<'a, str>,
    pub metric: Option<Cow<'a, str>>,
}

/// The text of a record's `moves` field, or why it has none.
pub type Reply<'a> = Result<Cow<'a, str>, String>;

impl<'a> Record<'a> {
    /// The record's text, if it has no fields.
    pub fn as_line(&self) -> Option<&'a str> {
        if let Self::Position(text) = self { Some(text) } else { None }
    }

    /// Returns the record's position and metric, or why the record is invalid.
    pub fn to_row(&self) -> Result<Row<'a>> {
        match self {
            Self::Position(text) => Ok(Row { position: Cow::Borrowed(text), metric: None }),
            Self::Json(JsonObject { error: Some(message), .. }) | Self::Invalid(message) => {
                Err(Error::Position(message.clone()))
            }
            Self::Json(object) => get_json_row(object),
            Self::Csv(row) => {
                let get_cell = |name| row.get_cell(name).map(|cell| cell.trim_matches([' ', '\t']));
                Ok(Row {
                    position: get_cell("position").unwrap_or_default().into(),
                    metric: get_cell("metric").filter(|name| !name.is_empty()).map(Cow::from),
                })
            }
        }
    }

    /// Returns the record's position and metric, and its reply. A missing, overlong or malformed
    /// `moves` field is a fault of the reply, and not of the record.
    pub fn to_attempt(&self) -> Result<(Row<'a>, Reply<'a>)> {
        let reply = match self {
            Self::Position(_) => {
                return Err(position_error!(
                    "expected a JSON object or a CSV row, with `position` and `moves`"
                ));
            }
            Self::Json(object @ JsonObject { error: Some(message), invalid_field, .. })
                if invalid_field.as_deref() == Some("moves")
                    && let Ok(row) = get_json_row(object) =>
            {
                return Ok((row, Err(message.clone())));
            }
            Self::Json(object) => object.get_value("moves")?.and_then(decode_joined_strings),
            Self::Csv(row) => row.get_cell("moves").map(Cow::from),
            Self::Invalid(_) => None,
        };
        let missing = || "the row has no `moves` that is a string or a list of strings".to_owned();
        Ok((self.to_row()?, reply.ok_or_else(missing)))
    }

    /// Appends `"name":value,` to `out` for each field whose name is not in `excluded_names`.
    pub fn write_json_fields(
        &self,
        excluded_names: &[&str],
        out: &mut Vec<u8>,
    ) -> serde_json::Result<()> {
        let mut write_field = |name: &str, json_value: &str| {
            if !excluded_names.contains(&name) {
                serde_json::to_writer(&mut *out, name)?;
                [":", json_value, ","].iter().for_each(|part| out.extend(part.as_bytes()));
            }
            Ok(())
        };
        match self {
            Self::Json(object) => {
                object.fields.iter().try_for_each(|(name, value)| write_field(name, value.get()))
            }
            Self::Csv(row) => row
                .cells()
                .try_for_each(|(name, cell)| write_field(name, &serde_json::to_string(cell)?)),
            Self::Position(_) | Self::Invalid(_) => Ok(()),
        }
    }
}

fn get_json_row<'a>(object: &JsonObject<'a>) -> Result<Row<'a>> {
    let position = object.get_string("position")?;
    Ok(Row {
        position: position.ok_or_else(|| position_error!("the object has no `position`"))?,
        metric: object.get_string("metric")?.filter(|name| !name.trim().is_empty()),
    })
}
