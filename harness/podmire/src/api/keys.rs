//! From typed arguments to the keys of a scenario.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};

/// A step's keys.
#[derive(Clone, Debug, Default)]
pub struct Keys(pub Map<String, Value>);

impl Keys {
    pub fn with(mut self, key: &str, value: impl Argument) -> Self {
        self.0.insert(key.to_owned(), value.written());
        self
    }

    /// Adds to the list under a key.
    pub fn and(mut self, key: &str, value: impl Argument) -> Self {
        let mut all: Vec<Value> = self
            .0
            .get(key)
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default();
        all.push(value.written());
        self.0.insert(key.to_owned(), all.into());
        self
    }
}

/// Something that can be a key's value.
pub trait Argument {
    /// As a scenario writes it.
    fn written(self) -> Value;
}

macro_rules! arguments {
    ($($type:ty => $write:expr,)*) => {$(
        impl Argument for $type {
            fn written(self) -> Value {
                let write: fn($type) -> Value = $write;
                write(self)
            }
        }
    )*};
}

arguments! {
    Value => |value| value,
    &str => |text| text.into(),
    bool => Value::from,
    u8 => Value::from,
    u32 => Value::from,
    u64 => Value::from,
    i32 => Value::from,
    f64 => Value::from,
    &Path => |path| path.to_string_lossy().into(),
    Duration => |time| humantime::format_duration(time).to_string().into(),
    crate::Cause => |cause| cause.id().into(),
    crate::scenario::State => |state| state.name().into(),
}

/// Methods that each set one key, for a type whose first field is [`Keys`].
macro_rules! setters {
    ($($(#[$doc:meta])+ $name:ident($argument:ident: $type:ty) = $key:literal;)*) => {$(
        $(#[$doc])+
        pub fn $name(mut self, $argument: $type) -> Self {
            self.0 = self.0.with($key, $argument);
            self
        }
    )*};
}
pub(super) use setters;
