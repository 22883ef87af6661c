//! All of podmire's YAML. **Not a stable API**: depend on `podmire`.
//!
//! `serde_yaml` is archived upstream, so nothing else names it. It builds values, but has no limits
//! to speak of and tells no places. Those come from the events of the parser beneath it, so the two
//! cannot disagree on what a text means.

mod events;
mod limits;
mod outline;
mod spaces;

pub use outline::Outline;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A line and a column, from 1.
pub type Place = (usize, usize);

/// Text that is not YAML, or not what was wanted.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Malformed {
    pub place: Place,
    pub message: String,
    /// It may well be YAML, and is too deep or too large to be read.
    pub is_past_a_limit: bool,
}

impl Malformed {
    /// Something wrong at a place in `text`. If a tab or an odd space may be the reason, it says so.
    pub fn at(text: &str, place: Place, message: &str) -> Self {
        let (place, message) = match spaces::suspect(text, place.0) {
            Some((place, name)) => (
                place,
                format!("this is {name}, where YAML needs a plain space ({message})"),
            ),
            None => (place, message.to_owned()),
        };
        Self {
            place,
            message,
            is_past_a_limit: false,
        }
    }
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn read<T>(
    text: &str,
    build: impl FnOnce(serde_yaml::Deserializer<'_>) -> serde_yaml::Result<T>,
) -> Result<T, Malformed> {
    let text = without_bom(text);
    limits::check(text)?;
    build(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
        let place = error
            .location()
            .map_or((1, 1), |at| (at.line(), at.column()));
        Malformed::at(text, place, &error.to_string())
    })
}

/// The documents of a file, but for the empty ones.
pub fn documents(text: &str) -> Result<Vec<Value>, Malformed> {
    read(text, |reader| {
        let mut documents = Vec::new();
        for document in reader {
            let mut value = serde_yaml::Value::deserialize(document)?;
            value.apply_merge()?;
            if !value.is_null() {
                documents.push(Value::deserialize(value)?);
            }
        }
        Ok(documents)
    })
}

/// The one document of a text.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Malformed> {
    read(text, |reader| T::deserialize(reader))
}

pub fn to_string(value: &impl Serialize) -> std::io::Result<String> {
    serde_yaml::to_string(value).map_err(std::io::Error::other)
}
