//! The command line.

mod build;
mod examples;
mod filter;
mod java_spelling;
mod layer;
mod mistakes;
pub mod paths;
mod reductions;
mod spelling;
mod strategy;
mod values;

use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

pub use build::{BuildOptions, ConfigOptions, FromJUnit};
use checker::SourceLine;
use clap::builder::NonEmptyStringValueParser;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use classpath::Jdk;
use execution::{Perturbation, Races, Semantics, SetUp, Sleeps, SpuriousWakeups, Timeouts};
pub use filter::TestFilter;
pub use layer::{Layer, PROPERTIES, Scope, Settable};
pub use mistakes::with_test_command;
use project::{Encoding, JavaOptions, ModuleOption, Program};
use reductions::ReductionOptions;
pub use strategy::{Figures, StrategyName};

use crate::error::Error;

pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    let typed = Vec::from_iter(words);
    let mut words = java_spelling::respell(typed.clone()).map_err(refusal)?;
    // `@ModelCheck` has more to say than a command line can hold.
    if let [_, option, file] = &words[..]
        && option == "--arguments-from"
    {
        let text = std::fs::read_to_string(file)?;
        words.splice(1.., text.split('\0').map(OsString::from));
    }
    if let Some(joined) = spelling::with_units_joined(&words)
        && CommandLine::try_parse_from(&joined).is_ok()
    {
        words = joined;
    }
    let parsed = CommandLine::try_parse_from(&words).map(|line| line.command);
    if let Some(advice) = mistakes::advice(&typed, &words, &parsed) {
        return Err(refusal(advice));
    }
    let mut command = parsed?;
    match &mut command {
        Command::Check(check) => check.checking.words = words.split_off(2),
        Command::Test(test) => test.checking.words = words.split_off(2),
        _ => {}
    }
    Ok(command)
}

fn refusal(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, message + "\n")
}

pub fn grammar() -> clap::Command {
    CommandLine::command()
}

/// A model checker for Java programs: it tries every thread schedule.
#[derive(Parser)]
#[command(name = "heddle", version, args_override_self = true, after_help = examples::HEDDLE)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Explore every schedule of a program
    #[command(after_help = examples::CHECK)]
    Check(Box<Check>),
    /// Explore every schedule of each JUnit, TestNG or jcstress test
    #[command(after_help = examples::TEST)]
    Test(Box<Test>),
    /// Run one recorded schedule again
    #[command(after_help = examples::REPLAY)]
    Replay(Replay),
    /// Serve a trace to an editor, by the Debug Adapter Protocol on the standard streams
    Dap {
        /// For a launch configuration that names no trace
        trace: Option<PathBuf>,
    },
    /// Run one schedule, with the output and exit code of `java -ea`
    #[command(after_help = examples::RUN)]
    Run(Run),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ProgramOptions {
    /// A class name, a .java file, a .class file, an executable .jar or a .jpf file
    pub target: OsString,
    /// How `-jar` is passed on.
    #[arg(long, hide = true)]
    jar: bool,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<String>,
    #[command(flatten)]
    pub surroundings: Surroundings,
}

#[derive(Args, Clone)]
pub struct Surroundings {
    /// Folders, jars and dir/*, as for java; also -cp and -classpath [default: CLASSPATH, or .]
    #[arg(long, value_name = "PATH")]
    pub class_path: Option<String>,
    /// Folders and jars with sources, for reports [default: the usual ones of Maven and Gradle]
    #[arg(long, value_name = "PATH")]
    pub source_path: Option<String>,
    /// The encoding of the sources [default: that of the Maven or Gradle build, or UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Set a system property
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = values::property)]
    pub properties: Vec<(String, String)>,
    /// Open a package of the JDK to reflection, as for java
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED", value_parser = values::package_for_readers)]
    add_opens: Vec<String>,
    /// Export a package of the JDK, as for java
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED", value_parser = values::package_for_readers)]
    add_exports: Vec<String>,
    /// Resolve further modules of the JDK, as for java
    #[arg(long, value_name = "MODULE", value_delimiter = ',', value_parser = NonEmptyStringValueParser::new())]
    add_modules: Vec<String>,
    /// The JDK whose class library runs [default: JAVA_HOME, or that of the java on PATH]
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// What availableProcessors() returns [default: 2, and in a check then 4]
    #[arg(long, value_name = "N", value_parser = values::processors)]
    pub processors: Option<NonZeroU32>,
    /// Also count these classes as the user's code, such as 'com.acme.*'
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub user_code: Vec<String>,
}

impl ProgramOptions {
    pub fn program(&self) -> Result<Program, Error> {
        self.surroundings.check_paths()?;
        let options = self.surroundings.java_options();
        Ok(match self.jar {
            true => Program::of_jar(self.target.as_ref(), self.arguments.clone(), options)?,
            false => Program::new(&self.target, self.arguments.clone(), options)?,
        })
    }
}

impl Surroundings {
    pub fn jdk(&self) -> Result<Jdk, Error> {
        Ok(warn_if_new(Jdk::locate(self.jdk.as_deref())?))
    }

    pub fn check_paths(&self) -> Result<(), Error> {
        self.source_path.iter().for_each(|it| paths::check_source_path(it));
        match &self.class_path {
            Some(class_path) => paths::check_class_path(class_path)?,
            None => paths::check_environment(),
        }
        Ok(())
    }

    pub fn java_options(&self) -> JavaOptions {
        let Self { class_path, source_path, encoding, properties, processors, user_code, .. } =
            self.clone();
        let lists = [
            (ModuleOption::AddOpens, &self.add_opens),
            (ModuleOption::AddExports, &self.add_exports),
            (ModuleOption::AddModules, &self.add_modules),
        ];
        let module_options = (lists.into_iter())
            .flat_map(|(kind, values)| values.iter().map(move |value| (kind, value.clone())))
            .collect();
        JavaOptions {
            class_path,
            source_path,
            encoding,
            properties,
            module_options,
            processors,
            user_code,
        }
    }
}

/// A command may open its JDK several times, and warns once.
pub fn warn_if_new(jdk: Jdk) -> Jdk {
    static WARNED: Once = Once::new();
    if let Some(warning) = jdk.warning() {
        WARNED.call_once(|| crate::output::warn(warning));
    }
    jdk
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub program: ProgramOptions,
    /// First watch an execution, and warn of unprotected fields and of cycles in the lock order
    #[arg(long)]
    pub analyze: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub program: ProgramOptions,
    #[command(flatten)]
    pub checking: Checking,
}

#[derive(Args)]
pub struct Test {
    /// pkg.Class, pkg.Class#method, a glob over those, a .java file, or TestNG's suite.xml [default: every test]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
    /// Print the names of the selected tests, and check none
    #[arg(long)]
    pub list: bool,
    /// Start no further test after a violation
    #[arg(long)]
    pub fail_fast: bool,
    /// The time for all tests together. Each gets its first executions, and the rest goes to those
    /// that still show something new
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub max_total_time: Option<Duration>,
    #[command(flatten)]
    pub surroundings: Surroundings,
    #[command(flatten)]
    pub from_junit: FromJUnit,
    #[command(flatten)]
    pub build: BuildOptions,
    #[command(flatten)]
    pub filter: TestFilter,
    #[command(flatten)]
    pub checking: Checking,
}

#[derive(Args)]
pub struct Checking {
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub budgets: Budgets,
    #[command(flatten)]
    pub figures: Figures,
    #[command(flatten)]
    pub semantics: SemanticsOptions,
    #[command(flatten)]
    pub reports: ReportOptions,
    #[command(flatten)]
    pub config: ConfigOptions,
    /// All that follows the subcommand, for parsing it again over a [`Layer`].
    #[arg(skip)]
    pub words: Vec<OsString>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchOptions {
    /// The order of the search; auto runs dfs and several others together
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub strategy: StrategyName,
    /// Fixes every random choice [default: a new one, which the JSON names]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The most worker threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Search on after a violation, and report each distinct one
    #[arg(long)]
    pub keep_going: bool,
    /// Also look for fair cycles in which the program never ends
    #[arg(long)]
    pub livelocks: bool,
    /// List every distinct standard output of a complete execution
    #[arg(long)]
    pub outcomes: bool,
    #[command(flatten)]
    pub reductions: ReductionOptions,
    /// Report a failing schedule as it was found, and look for no simpler one
    #[arg(long)]
    pub no_shrink: bool,
    /// The place that goal, fsm and efsm steer toward [default: every assert, throw and test
    /// assertion in the user's code]
    #[arg(long = "target", value_name = "CLASS:LINE", value_delimiter = ',')]
    pub targets: Vec<SourceLine>,
}

#[derive(Args)]
#[command(next_help_heading = "Budgets (reaching one gives `incomplete`)")]
pub struct Budgets {
    /// Such as 30s, 5m or 1h30m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub max_time: Option<Duration>,
    /// The most states to visit
    #[arg(long, value_name = "N")]
    pub max_states: Option<u64>,
    /// The most transitions in one execution
    #[arg(long, value_name = "N")]
    pub max_depth: Option<u32>,
    /// Such as 512m or 4g [default: three quarters of what the machine has free]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub max_memory: Option<u64>,
    /// An incomplete search with at least N whole executions does not fail the command
    #[arg(long, value_name = "N")]
    pub allow_incomplete: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "Semantics")]
pub struct SemanticsOptions {
    /// What a data race in the user's code counts as
    #[arg(long, value_name = "MODE", default_value = "warn", value_parser = values::one_of(
        &[("warn", Races::Warn), ("error", Races::Error), ("off", Races::Off)]
    ))]
    pub races: Races,
    /// Whether a read may see the earlier writes that the Java memory model allows, or only the latest
    #[arg(long, value_name = "MODEL", default_value = "java", value_parser = values::one_of(
        &[("java", MemoryModel::Java), ("sc", MemoryModel::SequentiallyConsistent)]
    ))]
    memory_model: MemoryModel,
    /// Throwable classes that may end a task, or a thread other than the main or test thread
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub ignore_uncaught: Vec<String>,
    /// Whether a timed wait expires only when nothing else can happen, or at any moment. With all,
    /// so may a sleep of any length
    #[arg(long, value_name = "MODE", default_value = "last", value_parser = values::one_of(
        &[("last", Timeouts::Last), ("any", Timeouts::Any), ("all", Timeouts::All)]
    ))]
    timeouts: Timeouts,
    /// Whether a short sleep may end while other threads could run
    #[arg(long, value_name = "MODE", default_value = "unordered", value_parser = values::one_of(
        &[("unordered", Sleeps::Unordered), ("ordered", Sleeps::Ordered)]
    ))]
    sleeps: Sleeps,
    /// How long threads may stall in one execution while the clock moves [default: 100ms, or 0 with
    /// --sleeps ordered]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    max_stall: Option<Duration>,
    /// Let every wait, await and park return for no reason [default: one that your code calls]
    #[arg(long, overrides_with = "no_spurious_wakeups")]
    spurious_wakeups: bool,
    /// Let none of them do so
    #[arg(long, overrides_with = "spurious_wakeups")]
    no_spurious_wakeups: bool,
    /// Clear a weak reference only at System.gc()
    #[arg(long)]
    no_collection: bool,
    /// Give unseeded random numbers one fixed seed, and try no other values
    #[arg(long, overrides_with = "ignore_seeds")]
    no_random: bool,
    /// Try the values of your code's draws from seeded generators too
    #[arg(long, overrides_with = "no_random")]
    ignore_seeds: bool,
    /// Try no other identity hashes, UUIDs or unspecified orders
    #[arg(long)]
    no_arbitrary: bool,
    /// Whether a test's set-up is explored with it, or runs on one schedule and gets a result of its
    /// own. With auto, it is explored if that can be done to the end
    #[arg(long, value_name = "MODE", default_value = "auto", value_parser = values::one_of(
        &[("auto", SetUp::Auto), ("explore", SetUp::Explored), ("once", SetUp::Fixed)]
    ))]
    set_up: SetUp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum MemoryModel {
    #[default]
    Java,
    SequentiallyConsistent,
}

impl From<SemanticsOptions> for Semantics {
    fn from(options: SemanticsOptions) -> Self {
        let SemanticsOptions { races, timeouts, sleeps, .. } = options;
        let max_stall = match (options.max_stall, sleeps) {
            (Some(time), _) => time.as_nanos().min(vm::END_OF_TIME.into()) as u64,
            (None, Sleeps::Ordered) => 0,
            (None, Sleeps::Unordered) => Self::DEFAULT_MAX_STALL,
        };
        let spurious_wakeups = match (options.spurious_wakeups, options.no_spurious_wakeups) {
            (true, _) => SpuriousWakeups::Any,
            (_, true) => SpuriousWakeups::Never,
            _ => SpuriousWakeups::Once,
        };
        let without = [
            options.no_collection.then_some(Perturbation::Collection),
            options.no_random.then_some(Perturbation::Random),
            (options.memory_model != MemoryModel::Java).then_some(Perturbation::Reordering),
            options.no_arbitrary.then_some(Perturbation::Arbitrary),
        ];
        let without = without.into_iter().flatten().collect();
        Self {
            races,
            timeouts,
            sleeps,
            spurious_wakeups,
            max_stall,
            without,
            ignores_seeds: options.ignore_seeds,
            set_up: options.set_up,
            ..Self::default()
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportOptions {
    /// Write the result as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the result as JUnit XML, in the form of Surefire; - is standard output
    #[arg(long, value_name = "FILE")]
    pub junit_xml: Option<PathBuf>,
    /// Write the findings as SARIF 2.1.0; - is standard output
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Write the coverage of the user's code as an LCOV tracefile; - is standard output
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// Where traces go
    #[arg(long, value_name = "DIR", default_value = crate::trace::USUAL_FOLDER)]
    pub trace_dir: PathBuf,
    /// Write a page that steps through each violation; - is standard output
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the shortest sequences of each state machine as a JUnit test, under this source folder
    #[arg(long, value_name = "DIR")]
    pub machine_tests: Option<PathBuf>,
}

impl ReportOptions {
    pub fn wants_coverage(&self) -> bool {
        self.lcov.is_some() || self.html.is_some()
    }
}

#[derive(Args)]
pub struct Replay {
    /// A trace that `heddle check` or `heddle test` wrote
    pub trace: PathBuf,
    /// In place of the recorded class path; also -cp and -classpath
    #[arg(long, value_name = "PATH")]
    pub class_path: Option<String>,
    /// In place of the recorded source path
    #[arg(long, value_name = "PATH")]
    pub source_path: Option<String>,
    /// In place of the recorded encoding of the sources
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// In place of the recorded JDK
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Write the result as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a page that steps through the schedule; - is standard output
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Go through the schedule line by line, with commands from standard input
    #[arg(long)]
    pub step: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(line: &str) -> Box<Check> {
        match parse(format!("heddle check {line}").split(' ').map(OsString::from)) {
            Ok(Command::Check(check)) => check,
            Ok(_) => panic!("not a check"),
            Err(error) => panic!("{error}"),
        }
    }

    #[test]
    fn the_class_path_has_the_spellings_of_java() {
        for option in ["-cp", "-classpath", "--class-path"] {
            assert_eq!(
                check(&format!("{option} a:b Main")).program.surroundings.class_path.unwrap(),
                "a:b"
            );
        }
    }

    #[test]
    fn the_arguments_of_the_program_stay_as_they_are() {
        assert_eq!(check("Main -- -cp --seed --").program.arguments, ["-cp", "--seed", "--"]);
    }

    #[test]
    fn a_unit_may_be_a_word_of_its_own_unless_it_is_the_target() {
        let read = |line| {
            let Check { program, checking } = *check(line);
            let Budgets { max_time, max_memory, .. } = checking.budgets;
            format!("{max_time:?} {max_memory:?} {:?} {:?}", program.target, program.arguments)
        };
        assert_eq!(
            read("--max-time 2 min --max-memory 4 GB A"),
            read("--max-time 120 --max-memory 4g A")
        );
        assert_eq!(read("--max-time 2 m"), read("m --max-time 2"));
        assert_eq!(
            read("--max-time 2 Min --max-memory 4 -- G"),
            read("--max-memory 4 Min --max-time 2 -- G")
        );
    }

    #[test]
    fn properties_add_up() {
        let properties = check("-Da=b=c -Dflag Main").program.surroundings.properties;
        assert_eq!(properties, [("a".into(), "b=c".into()), ("flag".into(), String::new())]);
    }

    #[test]
    fn the_last_of_a_repeated_option_counts() {
        let semantics = Semantics::from(check("--races off Main --races error").checking.semantics);
        assert_eq!(semantics, Semantics { races: Races::Error, ..Semantics::default() });
    }
}
