//! Picks JSON and YAML out of a stream of lines.
//!
//! A list is read one item at a time, so its size does not matter. What does not
//! parse, as when a paste is cut off, is read as plain text.

use serde_json::Value;

use super::entries::Entries;
use super::objects::Object;
use super::shape::Shape;
use super::{Sink, json_log, pattern};

const MAX_OBJECT: usize = 16 << 20;
const MAX_DEPTH: usize = 100;

/// A line, and the limit that was broken there.
pub type Past = (u64, String);

#[derive(Default)]
pub struct Documents {
    format: Option<Format>,
    /// The object being gathered, and the line on which it starts.
    text: String,
    line: u64,
}

enum Format {
    Json(Nesting),
    Yaml,
}

/// The position within a JSON document.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_items: bool,
}

impl Documents {
    pub fn is_open(&self) -> bool {
        self.format.is_some()
    }

    /// Takes a line. The error is the limit that it broke.
    pub fn push(
        &mut self,
        number: u64,
        line: &str,
        entries: &mut Entries,
        sink: &mut dyn Sink,
    ) -> Result<(), Past> {
        let belongs = match self.format {
            Some(Format::Json(_)) => {
                !line.starts_with('{')
                    && pattern!(r#"^\s*(?:["{}\[\]]|-?[0-9.]+,?$|true|false|null|$)"#)
                        .is_match(line)
                    || line == "{"
            }
            Some(Format::Yaml) => {
                pattern!(r"^(?:\s|$|[a-z][A-Za-z]*:(?:\s|$))").is_match(line)
                    && Shape::of(line).0 != Shape::Log
                    || line.starts_with("  ")
            }
            None => false,
        };
        if !belongs {
            self.flush(entries, sink)?;
            if pattern!(r#"^\s*\{\s*(?:"|$)"#).is_match(line) {
                self.format = Some(Format::Json(Nesting::default()));
            } else if pattern!(r"^(?:- )?(?:apiVersion|kind): ").is_match(line) {
                self.format = Some(Format::Yaml);
            }
            self.line = number;
        }
        match self.format.take() {
            None => entries.push(number, line, sink),
            Some(Format::Yaml) => {
                self.text.extend([line, "\n"]);
                self.format = Some(Format::Yaml);
            }
            Some(Format::Json(nesting)) => self.json(nesting, number, line, entries, sink)?,
        }
        if self.text.len() > MAX_OBJECT {
            return Err((
                number,
                format!("an object is larger than {} MiB", MAX_OBJECT >> 20),
            ));
        }
        Ok(())
    }

    fn json(
        &mut self,
        mut nesting: Nesting,
        number: u64,
        line: &str,
        entries: &mut Entries,
        sink: &mut dyn Sink,
    ) -> Result<(), Past> {
        let (mut start, mut in_string, mut escaped) = (0, false, false);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b'{' | b'[' => {
                    nesting.depth += 1;
                    if nesting.depth > MAX_DEPTH {
                        return Err((number, format!("JSON is nested more than {MAX_DEPTH} deep")));
                    } else if nesting.depth == 2 {
                        nesting.in_items = line[..at].trim_end().ends_with("\"items\":");
                    } else if nesting.depth == 3 && nesting.in_items {
                        self.text.clear();
                        (start, self.line) = (at, number);
                    }
                }
                b'}' | b']' if nesting.depth > 0 => {
                    nesting.depth -= 1;
                    if nesting.depth == 0 || nesting.depth == 2 && nesting.in_items {
                        self.text.push_str(&line[start..=at]);
                        self.read(serde_json::from_str(&self.text).ok(), entries, sink);
                        (start, self.line) = (at + 1, number);
                    }
                }
                _ => {}
            }
        }
        if nesting.depth > 0 {
            self.text.extend([&line[start..], "\n"]);
            self.format = Some(Format::Json(nesting));
        } else if start < line.len() {
            entries.push(number, &line[start..], sink);
        }
        Ok(())
    }

    /// Ends the current document, complete or not. The error is the limit that it broke.
    pub fn flush(&mut self, entries: &mut Entries, sink: &mut dyn Sink) -> Result<(), Past> {
        match self.format.take() {
            Some(Format::Yaml) => match podmire_yaml::parse(&self.text) {
                Err(bad) if bad.is_past_a_limit => {
                    return Err((self.line + bad.place.0 as u64 - 1, bad.message));
                }
                parsed => self.read(parsed.ok(), entries, sink),
            },
            Some(Format::Json(_)) => {
                sink.cut_off(self.line);
                self.read(None, entries, sink);
            }
            None => {}
        }
        Ok(())
    }

    fn read(&mut self, value: Option<Value>, entries: &mut Entries, sink: &mut dyn Sink) {
        entries.flush(sink);
        let understood = value.is_some_and(|value| {
            // An item of a YAML list is a list of one.
            let value = value.get(0).unwrap_or(&value);
            json_log::read(value, self.line, &self.text, sink)
                || Object::new(value, self.line, &self.text).read(sink)
        });
        if !understood {
            for (number, line) in (self.line..).zip(self.text.lines()) {
                entries.push(number, line, sink);
            }
        }
        self.text.clear();
    }
}
