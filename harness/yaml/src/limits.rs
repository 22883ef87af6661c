//! What a text would grow to, worked out before any of it is built. `docs/scenarios.md` states these.

use std::collections::HashMap;

use crate::Malformed;
use crate::events::{Event, Events, Kind};

const MOST_DEPTH: usize = 128;
const MOST_VALUES: u64 = 2_000_000;
/// What all of a text's aliases may stand for.
const MOST_REPEATED: Size = Size {
    values: 100_000,
    bytes: 16 << 20,
};

#[derive(Clone, Copy, Default)]
struct Size {
    values: u64,
    bytes: u64,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, more: Self) {
        self.values += more.values;
        self.bytes += more.bytes;
    }
}

/// An alias within its own anchor's value never ends.
const ENDLESS: Size = Size {
    values: u32::MAX as u64,
    bytes: 0,
};

pub fn check(text: &str) -> Result<(), Malformed> {
    let (mut whole, mut repeated) = (Size::default(), Size::default());
    let mut anchors: HashMap<String, Size> = HashMap::new();
    // Each list or map that has not ended, and the size of the whole before it.
    let mut open: Vec<(Option<String>, Size)> = Vec::new();
    for Event {
        kind,
        anchor,
        place,
    } in Events::of(text)
    {
        match kind {
            Kind::Scalar(value) => {
                let size = Size {
                    values: 1,
                    bytes: value.len() as u64,
                };
                whole += size;
                anchors.extend(anchor.map(|name| (name, size)));
            }
            Kind::Alias(name) => {
                let size = anchors.get(&name).copied().unwrap_or_default();
                whole += size;
                repeated += size;
            }
            Kind::List | Kind::Map => {
                anchors.extend(anchor.clone().map(|name| (name, ENDLESS)));
                open.push((anchor, whole));
                whole.values += 1;
            }
            Kind::End => {
                if let Some((Some(name), before)) = open.pop() {
                    anchors.insert(
                        name,
                        Size {
                            values: whole.values - before.values,
                            bytes: whole.bytes - before.bytes,
                        },
                    );
                }
            }
        }
        let message = if open.len() > MOST_DEPTH {
            format!("YAML is nested more than {MOST_DEPTH} deep")
        } else if repeated.values > MOST_REPEATED.values {
            format!(
                "YAML aliases stand for more than {} values",
                MOST_REPEATED.values
            )
        } else if repeated.bytes > MOST_REPEATED.bytes {
            format!(
                "YAML aliases stand for more than {} MiB of text",
                MOST_REPEATED.bytes >> 20
            )
        } else if whole.values > MOST_VALUES {
            format!("YAML has more than {MOST_VALUES} values")
        } else {
            continue;
        };
        return Err(Malformed {
            place,
            message,
            is_past_a_limit: true,
        });
    }
    Ok(())
}
