//! From selectors to the tests of a JUnit suite, and the results of checking each.

mod invocations;
mod queue;
mod selection;

use classpath::Jdk;
use jvm::{Launch, Suite, TestNote};

use crate::exit::Error;
use crate::program::Launcher;
use crate::trace::Setting;
pub use queue::{Pace, check_tests};
pub use selection::{Selection, Selector, candidates};

/// A test that discovery has found, or a method that makes tests when it runs.
#[derive(Clone)]
pub struct Test {
    /// JUnit's unique id.
    pub id: String,
    /// `pkg.Class#method`.
    pub name: String,
    is_repeated: bool,
    /// Which of the run's class paths it was found on.
    pub origin: usize,
}

/// The tests of one class path, and the VM that has found them.
pub struct Discovery<'a> {
    pub tests: Vec<Test>,
    suite: Suite,
    source: Source<'a>,
}

/// What a further worker needs to make a VM of its own.
struct Source<'a> {
    setting: &'a Setting,
    launcher: Launcher<'a>,
}

impl<'a> Discovery<'a> {
    pub fn new(setting: &'a Setting, jdk: Jdk) -> Result<Self, Error> {
        let (launch, launcher) = setting.program.launch(jdk)?;
        let (suite, tests) = discover(launch)?;
        Ok(Self { tests, suite, source: Source { setting, launcher } })
    }

    pub fn class_path(&self) -> Result<classpath::ClassPath, Error> {
        Ok(self.source.launcher.launch_again()?.class_path)
    }
}

impl Source<'_> {
    fn boot_again(&self) -> Result<Suite, Error> {
        Ok(discover(self.launcher.launch_again()?)?.0)
    }
}

const LAUNCHER: &str = "org/junit/platform/launcher/core/LauncherFactory";

/// Boots a VM, and has the user's JUnit discover the tests in it.
fn discover(launch: Launch) -> Result<(Suite, Vec<Test>), Error> {
    if launch.class_path.find_class(LAUNCHER)?.is_none() {
        return Err(Error::bad_input(
            "the class path lacks junit-platform-launcher, which build tools add by themselves; \
             add it with -cp, and junit-vintage-engine for JUnit 3 and 4",
        ));
    }
    let suite = Suite::discover(launch, runtime_stubs::library())?;
    let (mut tests, mut problems, mut is_ready) = (Vec::new(), String::new(), false);
    for note in suite.take_notes() {
        match note {
            TestNote::Found { id, name, is_repeated } => {
                tests.push(Test { id, name, is_repeated, origin: 0 })
            }
            TestNote::Problem(description) => problems += &format!("\n  {description}"),
            other => is_ready |= other == TestNote::Ready,
        }
    }
    if !problems.is_empty() {
        return Err(Error::bad_input(format!("JUnit cannot discover the tests:{problems}")));
    }
    if !is_ready {
        let reason = "Heddle does not model a discovery that starts a thread or ends the program";
        return Err(jvm::Failure::Unsupported(reason.to_owned()).into());
    }
    number_namesakes(&mut tests);
    Ok((suite, tests))
}

/// JUnit 4's parameterized tests are found one by one, all under their method's name.
fn number_namesakes(tests: &mut [Test]) {
    let names: Vec<String> = tests.iter().map(|test| test.name.clone()).collect();
    for (position, test) in tests.iter_mut().enumerate() {
        let count = |names: &[String]| names.iter().filter(|&name| *name == test.name).count();
        if count(&names) > 1 {
            test.name = format!("{}[{}]", test.name, count(&names[..=position]));
        }
    }
}
