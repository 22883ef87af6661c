//! The one error type. Its kind decides verdicts and exit codes.

use std::fmt;

/// A result with podmire's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something did not go through.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The cluster did not do what was expected of it.
    Failed,
    /// An argument or a file is wrong.
    Input,
    /// podmire could not find out: it got no cluster, or lost it. This says nothing of any bug.
    Inconclusive,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn failed(message: impl fmt::Display) -> Self {
        Self {
            kind: ErrorKind::Failed,
            message: message.to_string(),
        }
    }

    /// The same error, saying first what it is about.
    #[cfg(target_os = "linux")]
    pub(crate) fn about(self, what: &str) -> Self {
        Self {
            message: format!("{what}: {}", self.message),
            ..self
        }
    }

    /// The same error, with more at its end.
    #[cfg(target_os = "linux")]
    pub(crate) fn and(self, more: impl fmt::Display) -> Self {
        Self {
            message: format!("{}{more}", self.message),
            ..self
        }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self {
            kind: ErrorKind::Input,
            message: format!("{message:#}"),
        }
    }

    pub(crate) fn inconclusive(message: impl fmt::Display) -> Self {
        Self {
            kind: ErrorKind::Inconclusive,
            message: format!("{message:#}"),
        }
    }
}

/// Any trouble that nobody has put a kind to is the harness's own.
#[doc(hidden)]
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::inconclusive(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let redacted = podmire_diagnosis::redact(&self.message);
        f.write_str(&podmire_diagnosis::printable(&redacted))
    }
}

/// As [`fmt::Display`], since this is what a failing test prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}
