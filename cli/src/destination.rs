//! Where the reports go.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};
use std::time::Duration;
use std::{env, fs};

use coverage::Coverage;
use explain::MachineReport;
use project::files::{self, Readers};
use report::text::{self, suite};
use report::{Format, LeftOut, MachineTest, Outcome, Styled, Verdict};

use crate::error::Error;
use crate::exit::Exit;
use crate::options::ReportOptions;
use crate::protected::{may_be_same_file, may_lie_in, reason_to_keep};
use crate::{host, output, trace};

/// The text goes to standard output, unless another report does.
pub struct Destination {
    reports: Vec<(Format, Place)>,
    machine_tests: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
enum Place {
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Fails now, not after a long search, if a file has no place to go. `inputs` are the files
    /// that the command reads, and the folders that hold nothing else.
    pub fn prepare(options: &ReportOptions, inputs: &[PathBuf]) -> Result<Self, Error> {
        let asked = [
            ("--json", Format::Json, &options.json),
            ("--junit-xml", Format::JUnitXml, &options.junit_xml),
            ("--sarif", Format::Sarif { source_root: source_root() }, &options.sarif),
            (
                "--lcov",
                Format::Lcov { folder: env::current_dir().unwrap_or_default() },
                &options.lcov,
            ),
            ("--html", Format::Html, &options.html),
        ];
        let (mut names, mut reports) = (Vec::new(), Vec::<(Format, Place)>::new());
        for (option, format, file) in asked {
            let Some(file) = file else { continue };
            let place = Place::named(file)?;
            if let Place::File(file) = &place {
                require_free(file, option, options, inputs)?;
            }
            if let Some(other) = reports.iter().position(|report| report.1.collides_with(&place)) {
                let other = names[other];
                return Err(Error::bad_input(format!(
                    "{other} and {option} name the same file; give each report its own"
                )));
            }
            names.push(option);
            reports.push((format, place));
        }
        reports.iter().try_for_each(|report| report.1.prepare())?;
        check_trace_folder(&options.trace_dir)?;
        let machine_tests = options.machine_tests.as_deref().map(prepare_folder);
        Ok(Self { reports, machine_tests: machine_tests.transpose()? })
    }

    pub fn publish(&self, outcome: &mut Outcome) -> Result<Exit, Error> {
        let (text, coverage) = (text::render(outcome), outcome.coverage.clone());
        self.write(std::slice::from_mut(outcome), coverage.as_ref(), &[], text)?;
        Ok(Verdict::of_command(std::slice::from_ref(outcome)).into())
    }

    pub fn show_progress(&self, outcome: &Outcome) -> Result<(), Error> {
        self.show(suite::progress(outcome))
    }

    pub fn publish_suite(
        &self,
        mut outcomes: Vec<Outcome>,
        coverages: Vec<Coverage>,
        left_out: &[LeftOut],
        elapsed: Duration,
    ) -> Result<Exit, Error> {
        let coverage = coverages.into_iter().reduce(|mut all, part| {
            all.merge(part);
            all
        });
        let text = suite::render(&outcomes, coverage.as_ref(), left_out, elapsed);
        self.write(&mut outcomes, coverage.as_ref(), left_out, text)?;
        Ok(Verdict::of_command(&outcomes).into())
    }

    /// Writes every report, even after one has failed.
    fn write(
        &self,
        outcomes: &mut [Outcome],
        coverage: Option<&Coverage>,
        left_out: &[LeftOut],
        text: Styled,
    ) -> Result<(), Error> {
        let peak_memory = host::peak_memory();
        outcomes.iter_mut().for_each(|outcome| outcome.peak_memory_bytes = peak_memory);
        let written = self.reports.iter().map(|(format, place)| {
            tracing::info!(?format, ?place, "writing a report");
            // The page shows the program's variables, and so whatever secrets it was given.
            let readers =
                if matches!(format, Format::Html) { Readers::Owner } else { Readers::Usual };
            place.write(&format.render(outcomes, coverage, left_out), readers)
        });
        let exported = self.machine_tests.iter().map(|it| write_machine_tests(it, outcomes));
        let result = written.chain(exported).fold(Ok(()), Result::and).and(self.show(text));
        // Sources are read as the reports come to them.
        let misread = outcomes.iter().flat_map(|outcome| outcome.sources.complaints());
        BTreeSet::from_iter(misread).iter().for_each(output::warn);
        result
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
    fn named(file: &Path) -> Result<Self, Error> {
        Ok(if file == Path::new("-") { Self::Stdout } else { Self::File(files::absolute(file)?) })
    }

    fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => {
                let holds = |folder, file| !files::is_stream(folder) && may_lie_in(file, folder);
                may_be_same_file(one, other) || holds(one, other) || holds(other, one)
            }
            _ => self == other,
        }
    }

    fn prepare(&self) -> Result<(), Error> {
        let Self::File(file) = self else { return Ok(()) };
        let made = match files::is_stream(file) {
            true => Ok(()),
            false => fs::create_dir_all(files::resolved(file).parent().unwrap_or(file)),
        };
        made.and_then(|()| files::require_writable(file)).map_err(|error| unwritable(file, &error))
    }

    fn write(&self, report: &str, readers: Readers) -> Result<(), Error> {
        match self {
            Self::Stdout => output::to_stdout(report),
            Self::File(file) => files::write_output(file, readers, report.as_bytes())
                .map_err(|it| Error::file("write", file, it)),
        }
    }
}

/// Refuses a report's file if it is the user's, or if something else is to go there.
fn require_free(
    file: &Path,
    option: &str,
    options: &ReportOptions,
    inputs: &[PathBuf],
) -> Result<(), Error> {
    let refuse = |what: &str| {
        Err(Error::bad_input(format!(
            "{option} names the file to write, and {} is {what}; give it another name",
            file.display()
        )))
    };
    if files::resolved(file).is_dir() || file.to_string_lossy().ends_with(is_separator) {
        return refuse("a folder");
    }
    if let Some(kind) = reason_to_keep(file, inputs) {
        return refuse(kind);
    }
    // A replay writes no trace, and has no such folder.
    if let Ok(traces) = files::absolute(&options.trace_dir) {
        let name = files::resolved(file).to_string_lossy().to_lowercase();
        if may_lie_in(&traces, file) || may_lie_in(file, &traces) && name.ends_with(trace::ENDING) {
            return refuse("where traces go");
        }
    }
    match &options.machine_tests {
        Some(tests) if may_lie_in(&files::absolute(tests)?, file) => refuse("where tests go"),
        _ => Ok(()),
    }
}

/// Code hosts want paths from the top of the repository.
fn source_root() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_else(|_| "/".into());
    here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned()
}

fn prepare_folder(folder: &Path) -> Result<PathBuf, Error> {
    let folder = files::absolute(folder)?;
    let made = fs::create_dir_all(&folder).and_then(|()| files::require_room_in(&folder));
    made.map_err(|error| unwritable(&folder, &error))?;
    Ok(folder)
}

/// Only a violation needs the folder, so the default one must not stop a check in a checkout that is
/// read-only.
fn check_trace_folder(folder: &Path) -> Result<(), Error> {
    // A replay writes no trace, and has no such folder.
    let Ok(absolute) = files::absolute(folder) else { return Ok(()) };
    let Err(error) = files::require_room_in(&absolute) else { return Ok(()) };
    let complaint = format!(
        "cannot write traces in {}: {error}; --trace-dir chooses another folder",
        absolute.display()
    );
    if folder != Path::new(trace::USUAL_FOLDER) {
        return Err(Error::bad_input(complaint));
    }
    output::warn(complaint);
    Ok(())
}

fn unwritable(place: &Path, error: &io::Error) -> Error {
    let cause = match place.ancestors().skip(1).find(|it| it.is_file()) {
        Some(file) => format!("{} is a file, and no folder", file.display()),
        None => error.to_string(),
    };
    let place = place.display();
    Error::bad_input(format!("cannot write {place}: {cause}; name a place where you can write"))
}

/// Writes every test, even after one has failed.
fn write_machine_tests(folder: &Path, outcomes: &[Outcome]) -> Result<(), Error> {
    let mut machines = outcomes.iter().flat_map(|it| &it.observations.machines).peekable();
    if machines.peek().is_none() {
        output::warn("no state machine was checked, so --machine-tests writes none");
    }
    machines.map(|machine| write_machine_test(folder, machine)).fold(Ok(()), Result::and)
}

fn write_machine_test(folder: &Path, machine: &MachineReport) -> Result<(), Error> {
    let Some(test) = MachineTest::of(machine) else {
        return Err(Error::bad_input(format!(
            "no test can call the declaration of the state machine {}: make all of it in a method \
             such as `static StateMachine<Door> chart()`, which has no parameters and is not private",
            machine.chart.name
        )));
    };
    let file = folder.join(&test.path);
    let is_free = match fs::read(&file) {
        Ok(old) => MachineTest::is_generated(&old),
        Err(error) => error.kind() == ErrorKind::NotFound,
    };
    if !is_free {
        let file = file.display();
        return Err(Error::bad_input(format!(
            "Heddle did not write {file}, and will not replace it"
        )));
    }
    tracing::info!(?file, "writing a generated test");
    fs::create_dir_all(file.parent().unwrap_or(folder))
        .and_then(|()| files::write_output(&file, Readers::Usual, test.source.as_bytes()))
        .map_err(|error| Error::file("write", &file, error))
}
