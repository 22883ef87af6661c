//! libyaml's events, as an iterator.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use unsafe_libyaml as unsafe_sys;

use crate::Place;

pub enum Kind {
    Scalar(String),
    Alias(String),
    List,
    Map,
    /// Of a list or a map.
    End,
}

pub struct Event {
    pub kind: Kind,
    /// The name that it gives its value, for aliases.
    pub anchor: Option<String>,
    pub place: Place,
}

/// The values of all documents. It ends early, and silently, at what is not YAML.
pub struct Events<'a> {
    /// Boxed, since it points to itself.
    parser: Box<MaybeUninit<unsafe_sys::yaml_parser_t>>,
    text: PhantomData<&'a str>,
}

impl<'a> Events<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut parser = Box::<unsafe_sys::yaml_parser_t>::new_uninit();
        // SAFETY: the parser is initialised first, never moves, and does not outlive the text.
        unsafe {
            assert!(unsafe_sys::yaml_parser_initialize(parser.as_mut_ptr()).ok);
            unsafe_sys::yaml_parser_set_encoding(
                parser.as_mut_ptr(),
                unsafe_sys::YAML_UTF8_ENCODING,
            );
            unsafe_sys::yaml_parser_set_input_string(
                parser.as_mut_ptr(),
                text.as_ptr(),
                text.len() as u64,
            );
        }
        Self {
            parser,
            text: PhantomData,
        }
    }
}

/// Copies an event that is about a value.
///
/// # Safety
///
/// The parser has made `event`, and it has not been deleted.
unsafe fn copy(event: &unsafe_sys::yaml_event_t) -> Option<Event> {
    // SAFETY: the event's type says which part of its data is there, and each text in that is
    // absent or ends in a zero byte.
    unsafe {
        let text = |start: *mut u8| {
            (!start.is_null()).then(|| CStr::from_ptr(start.cast()).to_string_lossy().into_owned())
        };
        let (kind, anchor) = match event.type_ {
            unsafe_sys::YAML_SCALAR_EVENT => {
                let scalar = event.data.scalar;
                let bytes = std::slice::from_raw_parts(scalar.value, scalar.length as usize);
                (
                    Kind::Scalar(String::from_utf8_lossy(bytes).into_owned()),
                    text(scalar.anchor),
                )
            }
            unsafe_sys::YAML_ALIAS_EVENT => (Kind::Alias(text(event.data.alias.anchor)?), None),
            unsafe_sys::YAML_SEQUENCE_START_EVENT => {
                (Kind::List, text(event.data.sequence_start.anchor))
            }
            unsafe_sys::YAML_MAPPING_START_EVENT => {
                (Kind::Map, text(event.data.mapping_start.anchor))
            }
            unsafe_sys::YAML_SEQUENCE_END_EVENT | unsafe_sys::YAML_MAPPING_END_EVENT => {
                (Kind::End, None)
            }
            _ => return None,
        };
        let place = (
            event.start_mark.line as usize + 1,
            event.start_mark.column as usize + 1,
        );
        Some(Event {
            kind,
            anchor,
            place,
        })
    }
}

impl Iterator for Events<'_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        loop {
            let mut raw = MaybeUninit::<unsafe_sys::yaml_event_t>::uninit();
            // SAFETY: the parser is initialised, and so is the event once it has been parsed.
            unsafe {
                if unsafe_sys::yaml_parser_parse(self.parser.as_mut_ptr(), raw.as_mut_ptr()).fail {
                    return None;
                }
                let (is_past_the_end, event) = (
                    raw.assume_init_ref().type_ == unsafe_sys::YAML_NO_EVENT,
                    copy(raw.assume_init_ref()),
                );
                unsafe_sys::yaml_event_delete(raw.as_mut_ptr());
                if is_past_the_end || event.is_some() {
                    return event;
                }
            }
        }
    }
}

impl Drop for Events<'_> {
    fn drop(&mut self) {
        // SAFETY: the parser is initialised, and not used again.
        unsafe { unsafe_sys::yaml_parser_delete(self.parser.as_mut_ptr()) }
    }
}
