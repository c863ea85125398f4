//! Where the reports go.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jvm::report::Coverage;

use super::{Outcome, json, lcov, suite, text};
use crate::exit::{Error, Exit};
use crate::output::Styled;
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

    pub fn publish(&self, outcome: &Outcome) -> Result<Exit, Error> {
        let text = text::render(outcome);
        self.write(std::slice::from_ref(outcome), outcome.coverage.as_ref(), text)?;
        Ok(outcome.verdict().1)
    }

    pub fn show_progress(&self, outcome: &Outcome) -> Result<(), Error> {
        self.show(suite::progress(outcome))
    }

    pub fn publish_suite(
        &self,
        mut outcomes: Vec<Outcome>,
        elapsed: Duration,
    ) -> Result<Exit, Error> {
        // Each worker counts what all its tests have run, so coverage belongs to the suite.
        let parts = outcomes.iter_mut().filter_map(|outcome| outcome.coverage.take());
        let coverage = parts.reduce(|mut all, part| {
            all.merge(part);
            all
        });
        self.write(&outcomes, coverage.as_ref(), suite::render(&outcomes, elapsed))?;
        Ok(suite::exit(&outcomes))
    }

    /// Writes every report, even after one has failed.
    fn write(
        &self,
        outcomes: &[Outcome],
        coverage: Option<&Coverage>,
        text: Styled,
    ) -> Result<(), Error> {
        let json = self.json.write(|| json::render(outcomes));
        let lcov = self.lcov.write(|| coverage.map(lcov::render).unwrap_or_default());
        json.and(lcov).and(self.show(text))
    }

    fn show(&self, text: Styled) -> Result<(), Error> {
        if self.json == Place::Stdout || self.lcov == Place::Stdout {
            output::to_stderr(text);
            Ok(())
        } else {
            output::to_stdout(text)
        }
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
