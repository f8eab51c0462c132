//! Parses one line of JSON Lines without decoding or copying its values.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::{Result, position_error, require};

/// A JSON object's fields in order. If the line is invalid, it has the fields before the error.
#[derive(Default)]
pub struct JsonObject<'a> {
    pub fields: Vec<(Cow<'a, str>, &'a RawValue)>,
    /// Why the line is invalid, if it is.
    pub error: Option<String>,
    /// The name of the field in whose value the error is.
    pub invalid_field: Option<Cow<'a, str>>,
}

impl<'a> JsonObject<'a> {
    /// Parses `line`, which may have been truncated if it has more than `max_bytes`.
    pub fn parse(line: &'a str, max_bytes: usize) -> Self {
        let mut object = Self { fields: Vec::with_capacity(8), ..Self::default() };
        let mut parser = serde_json::Deserializer::from_str(line);
        let result = parser.deserialize_map(&mut object).and_then(|()| parser.end());
        object.error = match result {
            _ if line.len() > max_bytes => {
                Some(format!("the line is too long: the limit is {max_bytes} bytes"))
            }
            result => result.err().map(|error| format!("the line is not valid JSON: {error}")),
        };
        object
    }

    /// The value of the field `name`, unless it is absent or `null`. A duplicate is an error.
    pub fn get_value(&self, name: &str) -> Result<Option<&'a RawValue>> {
        let mut values = self.fields.iter().filter(|field| field.0 == name).map(|field| field.1);
        let value = values.next();
        require!(values.next().is_none(), "the object has `{name}` twice");
        Ok(value.filter(|value| value.get() != "null"))
    }

    /// The value of the field `name`, which must be a string if it is present.
    pub fn get_string(&self, name: &str) -> Result<Option<Cow<'a, str>>> {
        let decode =
            |value| decode_string(value).ok_or_else(|| position_error!("`{name}` is not a string"));
        self.get_value(name)?.map(decode).transpose()
    }
}

impl<'de> de::Visitor<'de> for &mut JsonObject<'de> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(LossyString(name)) = map.next_key()? {
            match map.next_value() {
                Ok(value) => self.fields.push((name, value)),
                Err(error) => {
                    self.invalid_field = Some(name);
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}

/// Decodes a string, or joins a list of strings with spaces. Any other value gives `None`.
pub fn decode_joined_strings(value: &RawValue) -> Option<Cow<'_, str>> {
    if !value.get().starts_with('[') {
        return decode_string(value);
    }
    let strings: Vec<LossyString> = serde_json::from_str(value.get()).ok()?;
    let mut text = String::with_capacity(value.get().len());
    strings.iter().for_each(|string| text.extend([&string.0, " "]));
    Some(text.into())
}

fn decode_string(value: &RawValue) -> Option<Cow<'_, str>> {
    let contents = value.get().strip_prefix('"')?.strip_suffix('"')?;
    match memchr::memchr(b'\\', contents.as_bytes()) {
        None => Some(contents.into()),
        Some(_) => serde_json::from_str(value.get()).ok().map(|LossyString(text)| text),
    }
}

/// A JSON string in which an unpaired surrogate, such as half of an emoji, is replaced.
struct LossyString<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for LossyString<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Only as bytes does `serde_json` accept such a string.
        deserializer.deserialize_bytes(LossyStringVisitor)
    }
}

struct LossyStringVisitor;

impl<'de> de::Visitor<'de> for LossyStringVisitor {
    type Value = LossyString<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(LossyString(String::from_utf8_lossy(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        Ok(LossyString(text.into_owned().into()))
    }
}
