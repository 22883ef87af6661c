//! The entry point: evidence in, a diagnosis out.

use std::io::Read;
use std::path::Path;

use crate::diagnosis::Ledger;
use crate::{Diagnosis, Error, evidence};

/// Gathers evidence from any number of sources, in bounded memory, and diagnoses it.
#[derive(Default)]
pub struct Diagnoser {
    ledger: Ledger,
}

impl Diagnoser {
    /// A diagnoser that knows the built-in signatures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file of signatures. They apply to what is read afterwards, and are tried
    /// before the built-in ones.
    pub fn add_signatures(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.display().to_string();
        let text = std::fs::read_to_string(path).map_err(|error| Error::read(&name, error))?;
        self.ledger
            .add_signatures(&text)
            .map_err(|problem| Error::Signatures { name, problem })
    }

    /// Reads a file, a `.gz`, a `.tar.gz` or a whole folder. Evidence names the files of
    /// a folder relative to it.
    ///
    /// Input that is missing, unreadable or wholly empty is an error. In a folder or an archive, a
    /// damaged file is read as far as it goes, and named in [`Diagnosis::damaged`].
    pub fn read_path(&mut self, path: &Path) -> Result<(), Error> {
        evidence::read_path(path, &mut self.ledger)
    }

    /// Reads a stream, which evidence will call `name`. A name such as
    /// `nodes/NODE/kubelet.log` also says which node it is from.
    ///
    /// An empty stream is an [`Error::Empty`], after which the diagnoser is still usable.
    pub fn read(&mut self, name: &str, mut input: impl Read) -> Result<(), Error> {
        evidence::read_stream(name, &mut input, &mut self.ledger)
    }

    /// Diagnoses all that was read.
    pub fn finish(self) -> Diagnosis {
        self.ledger.conclude()
    }
}

/// Diagnoses one file, archive or folder with the built-in signatures.
pub fn diagnose(path: &Path) -> Result<Diagnosis, Error> {
    let mut diagnoser = Diagnoser::new();
    diagnoser.read_path(path)?;
    Ok(diagnoser.finish())
}
