//! Where the reports go.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jvm::report::Coverage;

use super::{Outcome, html, json, junit_xml, lcov, machine_tests, sarif, suite, text};
use crate::exit::{Error, Exit};
use crate::options::ReportOptions;
use crate::output::Styled;
use crate::{files, output};

/// The text goes to standard output, unless another report does.
pub struct Destination {
    reports: Vec<(Format, Place)>,
    machine_tests: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    JUnitXml,
    Sarif,
    Lcov,
    Html,
}

#[derive(PartialEq)]
enum Place {
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Fails now, not after a long search, if a file has no place to go.
    pub fn prepare(options: &ReportOptions) -> Result<Self, Error> {
        let asked = [
            ("--json", Format::Json, &options.json),
            ("--junit-xml", Format::JUnitXml, &options.junit_xml),
            ("--sarif", Format::Sarif, &options.sarif),
            ("--lcov", Format::Lcov, &options.lcov),
            ("--html", Format::Html, &options.html),
        ];
        let (mut names, mut reports) = (Vec::new(), Vec::<(Format, Place)>::new());
        for (option, format, file) in asked {
            let Some(file) = file else { continue };
            let place = Place::prepare(file, option)?;
            if let Some(other) = reports.iter().position(|report| report.1 == place) {
                let other = names[other];
                return Err(Error::bad_input(format!("{other} and {option} name the same file")));
            }
            names.push(option);
            reports.push((format, place));
        }
        let machine_tests = options.machine_tests.as_deref().map(machine_tests::prepare);
        Ok(Self { reports, machine_tests: machine_tests.transpose()? })
    }

    pub fn publish(&self, outcome: &Outcome) -> Result<Exit, Error> {
        let text = text::render(outcome);
        self.write(std::slice::from_ref(outcome), outcome.coverage.as_ref(), text)?;
        Ok(outcome.verdict().exit())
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
        let written = self.reports.iter().map(|(format, place)| {
            place.write(&match format {
                Format::Json => json::render(outcomes),
                Format::JUnitXml => junit_xml::render(outcomes),
                Format::Sarif => sarif::render(outcomes),
                Format::Lcov => coverage.map(lcov::render).unwrap_or_default(),
                Format::Html => html::render(outcomes, coverage),
            })
        });
        let exported = self.machine_tests.iter().map(|it| machine_tests::write(it, outcomes));
        written.chain(exported).fold(Ok(()), Result::and).and(self.show(text))
    }

    fn show(&self, text: Styled) -> Result<(), Error> {
        if self.reports.iter().any(|report| report.1 == Place::Stdout) {
            output::to_stderr(text);
            Ok(())
        } else {
            output::to_stdout(text)
        }
    }
}

impl Place {
    fn prepare(file: &Path, option: &str) -> Result<Self, Error> {
        if file == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let file = files::absolute(file)?;
        if file.is_dir() {
            let file = file.display();
            return Err(Error::bad_input(format!("{file} is a folder, and {option} names a file")));
        }
        fs::create_dir_all(file.parent().unwrap_or(&file))
            .map_err(|error| Error::file("make the folder of", &file, error))?;
        Ok(Self::File(file))
    }

    fn write(&self, report: &str) -> Result<(), Error> {
        match self {
            Self::Stdout => output::to_stdout(report),
            Self::File(file) => files::write_atomically(file, report.as_bytes())
                .map_err(|it| Error::file("write", file, it)),
        }
    }
}
