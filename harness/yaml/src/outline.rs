//! Where each key and item of a document is, and how each scalar is written.

use crate::Place;
use crate::events::{Events, Kind};

/// A value in a text that [`crate::documents`] has read.
#[derive(Default)]
pub struct Outline {
    /// Where it starts; for a map's value, where its key does.
    pub place: Place,
    /// A scalar's text. It tells `1.30` from `1.3`.
    pub text: Option<String>,
    /// Its entries by key, or its items by their number from 0.
    pub parts: Vec<(String, Outline)>,
}

impl Outline {
    /// The first document that is not empty.
    pub fn of(text: &str) -> Self {
        let mut events = Events::of(crate::without_bom(text));
        let first =
            std::iter::from_fn(|| Self::read(&mut events)).find(|root| !root.parts.is_empty());
        first.unwrap_or(Self {
            place: (1, 1),
            ..Self::default()
        })
    }

    /// The next value, if the list or map has not ended.
    fn read(events: &mut Events<'_>) -> Option<Self> {
        let event = events.next()?;
        let mut value = Self {
            place: event.place,
            ..Self::default()
        };
        match event.kind {
            Kind::End => return None,
            Kind::Alias(_) => {}
            Kind::Scalar(text) => value.text = Some(text),
            Kind::List => {
                while let Some(item) = Self::read(events) {
                    value.parts.push((value.parts.len().to_string(), item));
                }
            }
            Kind::Map => {
                while let Some(Self { place, text, .. }) = Self::read(events) {
                    value.parts.push((
                        text.unwrap_or_default(),
                        Self {
                            place,
                            ..Self::read(events)?
                        },
                    ));
                }
            }
        }
        Some(value)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.parts
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, part)| part)
    }

    /// Where the keys lead; or to its nearest ancestor, if that is not there.
    pub fn locate(&self, path: &[String]) -> Place {
        let further = path
            .split_first()
            .and_then(|(key, rest)| Some(self.get(key)?.locate(rest)));
        further.unwrap_or(self.place)
    }
}
