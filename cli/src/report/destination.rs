//! Where the reports go.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Outcome, json, lcov, text};
use crate::exit::{Error, Exit};
use crate::{output, program};

/// The text goes to standard output, unless another report does.
pub struct Destination {
    json: Place,
    lcov: Place,
}

#[derive(PartialEq)]
enum Place {
    Nowhere,
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Fails now, not after a long search, if a file has no place to go.
    pub fn prepare(json: Option<PathBuf>, lcov: Option<PathBuf>) -> Result<Self, Error> {
        let (json, lcov) = (Place::prepare(json, "--json")?, Place::prepare(lcov, "--lcov")?);
        if json == lcov && json != Place::Nowhere {
            return Err(Error::bad_input("--json and --lcov name the same file"));
        }
        Ok(Self { json, lcov })
    }

    pub fn wants_coverage(&self) -> bool {
        self.lcov != Place::Nowhere
    }

    /// Writes every report, even after one has failed.
    pub fn publish(&self, outcome: &Outcome) -> Result<Exit, Error> {
        let json = self.json.write(|| json::render(outcome));
        let lcov =
            self.lcov.write(|| outcome.coverage.as_ref().map(lcov::render).unwrap_or_default());
        let text = text::render(outcome);
        let shown = if self.json == Place::Stdout || self.lcov == Place::Stdout {
            output::to_stderr(&text);
            Ok(())
        } else {
            output::to_stdout(&text)
        };
        json.and(lcov).and(shown).map(|()| outcome.verdict().1)
    }
}

impl Place {
    fn prepare(file: Option<PathBuf>, option: &str) -> Result<Self, Error> {
        let file = match file {
            None => return Ok(Self::Nowhere),
            Some(file) if file == Path::new("-") => return Ok(Self::Stdout),
            Some(file) => program::absolute(&file)?,
        };
        if file.is_dir() {
            let file = file.display();
            return Err(Error::bad_input(format!("{file} is a folder, and {option} names a file")));
        }
        fs::create_dir_all(file.parent().unwrap_or(&file))
            .map_err(|error| Error::file("make the folder of", &file, error))?;
        Ok(Self::File(file))
    }

    fn write(&self, render: impl FnOnce() -> String) -> Result<(), Error> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stdout => output::to_stdout(&render()),
            Self::File(file) => {
                fs::write(file, render()).map_err(|it| Error::file("write", file, it))
            }
        }
    }
}
