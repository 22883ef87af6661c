//! Printing that never panics, whatever has become of the reader.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

static LOST: OnceLock<std::io::Error> = OnceLock::new();

/// Why output was lost, if any was. A command goes on, since it may have clusters to remove.
pub fn lost() -> Option<&'static std::io::Error> {
    LOST.get()
}

/// Prints a line. A reader that has gone, as `head` does, is no error.
pub fn say(text: impl Display) {
    if let Err(error) = writeln!(std::io::stdout(), "{text}")
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        LOST.get_or_init(|| error);
    }
}

/// Prints a line to standard error.
pub fn note(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}
