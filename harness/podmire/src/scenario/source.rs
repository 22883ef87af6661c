//! Where a scenario and the files beside it are read from.

use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};

static SUITES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/suites");
static MANIFESTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/manifests");

/// No scenario or manifest is nearly this large.
const LARGEST: u64 = 32 << 20;

/// A file or folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Disk(PathBuf),
    /// Below `suites` or `manifests`, as built into this program.
    BuiltIn(PathBuf),
}

pub fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|e| e.eq_ignore_ascii_case("yaml") || e.eq_ignore_ascii_case("yml"))
}

fn files_below(directory: &'static Dir<'static>) -> Vec<&'static Path> {
    let nested = directory.dirs().flat_map(files_below);
    directory
        .files()
        .map(|file| file.path())
        .chain(nested)
        .collect()
}

impl Source {
    /// The built-in scenarios.
    pub fn built_in() -> Vec<Self> {
        let mut files = files_below(&SUITES);
        files.sort();
        files
            .into_iter()
            .filter(|file| is_yaml(file))
            .map(|file| Self::BuiltIn(Path::new("suites").join(file)))
            .collect()
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::BuiltIn(path)) = self;
        path
    }

    /// The file that this one names.
    pub fn beside(&self, relative: &str) -> Self {
        let joined = self.path().with_file_name("").join(relative);
        match self {
            Self::Disk(_) => Self::Disk(joined),
            Self::BuiltIn(_) => {
                Self::BuiltIn(joined.components().fold(PathBuf::new(), |mut path, part| {
                    match part {
                        Component::ParentDir => drop(path.pop()),
                        other => path.push(other),
                    }
                    path
                }))
            }
        }
    }

    pub fn read(&self) -> std::io::Result<String> {
        match self {
            Self::Disk(path) if path.metadata()?.len() > LARGEST => {
                Err(std::io::ErrorKind::FileTooLarge.into())
            }
            Self::Disk(path) => crate::files::read_text(path),
            Self::BuiltIn(path) => {
                let find = |(name, root): (&str, &'static Dir<'static>)| {
                    root.get_file(path.strip_prefix(name).ok()?)
                };
                let file = [("suites", &SUITES), ("manifests", &MANIFESTS)]
                    .into_iter()
                    .find_map(find);
                file.and_then(|file| file.contents_utf8())
                    .map(str::to_owned)
                    .ok_or(std::io::ErrorKind::NotFound.into())
            }
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path().display().fmt(f)
    }
}
