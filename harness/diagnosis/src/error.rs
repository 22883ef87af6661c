//! Why input could not be diagnosed.

use std::io;

/// Input or signatures that cannot be used. Each error names the file at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, folder or archive could not be read.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Read {
        /// The path, or the name given to a stream.
        name: String,
        /// What the system or the decompressor said.
        cause: io::Error,
        /// Some text came before the damage. That has been read, and the diagnosis names the rest.
        partly: bool,
    },
    /// The input holds no text. That is no proof of health, so it is refused.
    #[error("{name} holds no text to diagnose")]
    #[non_exhaustive]
    Empty {
        /// The path, or the name given to a stream.
        name: String,
    },
    /// The input is past one of the stated limits.
    #[error("{name}:{line}: {limit}")]
    #[non_exhaustive]
    Limit {
        /// The file, or the member of an archive.
        name: String,
        /// The line at which reading stopped.
        line: u64,
        /// The limit, in words.
        limit: String,
    },
    /// A file of signatures is not valid.
    #[error("{name}: {problem}")]
    #[non_exhaustive]
    Signatures {
        /// The file.
        name: String,
        /// What is wrong, and where.
        problem: String,
    },
}

impl Error {
    pub(crate) fn read(name: impl ToString, cause: impl Into<io::Error>) -> Self {
        Self::Read {
            name: name.to_string(),
            cause: cause.into(),
            partly: false,
        }
    }

    /// The same, knowing whether text came before it.
    pub(crate) fn after_text(mut self, has_text: bool) -> Self {
        if let Self::Read { partly, .. } = &mut self {
            *partly |= has_text;
        }
        self
    }
}
