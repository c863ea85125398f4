//! Has the user's test framework find the tests of one class path, and gives each a name of its own.

use std::collections::{HashMap, HashSet};

use checker::Suite;
use classpath::Jdk;
use execution::FoundTest;
use mc_core::Budget;
use vm::Failure;

use crate::classes::looks_like_test;
use crate::error::Error;
use crate::program::{Launcher, boot_suite};
use crate::selection::Selection;
use crate::setting::Setting;
use crate::test::Test;

/// The tests of one class path, and the VM that has found them.
pub struct Discovery<'a> {
    pub tests: Vec<Test>,
    /// Names the tests that were found, and that the build has no runner for.
    pub left_out: Vec<String>,
    /// That holds for all, so they are kept.
    pub is_unknown_to_build: bool,
    pub suite: Suite,
    pub setting: &'a Setting,
    pub launcher: Launcher<'a>,
}

impl<'a> Discovery<'a> {
    pub(crate) fn new(
        setting: &'a Setting,
        jdk: Jdk,
        selection: &Selection,
        budget: Budget,
    ) -> Result<Self, Error> {
        let (launch, launcher) = setting.launch(jdk)?;
        let classes = launcher.test_classes(&launch)?;
        let mut suite = boot_suite(launch)?;
        let mut tests = Vec::new();
        for (class, listed) in classes.iter().zip(suite.list(&classes, budget)) {
            let test = |name, found, obstacle| Test {
                name,
                found_in: class.clone(),
                found,
                origin: 0,
                obstacle,
                invocation: Vec::new(),
            };
            match listed {
                Ok(found) => {
                    tests.extend(found.into_iter().map(|it| test(it.name.clone(), it, None)))
                }
                // Any class may hold tests if a budget has kept JUnit from saying.
                Err(failure)
                    if matches!(failure, Failure::Incomplete(_))
                        || selection.names(class)
                        || looks_like_test(&suite.launch().class_path, class) =>
                {
                    let unknown = FoundTest { id: class.clone(), ..FoundTest::default() };
                    tests.push(test(class.clone(), unknown, Some(obstacle(class, failure))));
                }
                Err(_) => {}
            }
        }
        // A nested class is found by itself, and with the class around it.
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert(test.found.id.clone()));
        name_suites(&mut tests);
        number_namesakes(&mut tests);
        tracing::info!(classes = classes.len(), tests = tests.len(), "discovered tests");
        Ok(Self {
            tests,
            left_out: Vec::new(),
            is_unknown_to_build: false,
            suite,
            setting,
            launcher,
        })
    }

    pub fn class_path(&self) -> Result<classpath::ClassPath, Error> {
        Ok(self.launcher.launch_again()?.class_path)
    }
}

fn obstacle(class: &str, failure: Failure) -> Failure {
    let told = |cause| format!("the test framework cannot discover the tests of {class}: {cause}");
    match failure {
        Failure::BadInput(cause) => Failure::BadInput(told(cause)),
        Failure::Unsupported(cause) => Failure::Unsupported(told(cause)),
        Failure::Incomplete(cause) => Failure::Incomplete(format!(
            "while the test framework listed the tests of {class}: {cause}"
        )),
    }
}

/// A test that is also found through a suite runs there with the suite's set-up, as another test.
fn name_suites(tests: &mut [Test]) {
    let mut finders = HashMap::<String, HashSet<String>>::new();
    for test in &*tests {
        finders.entry(test.name.clone()).or_default().insert(test.found_in.clone());
    }
    for test in tests {
        let rest = test.name.strip_prefix(&test.found_in);
        if finders[&test.name].len() > 1 && !rest.is_some_and(|rest| rest.starts_with('#')) {
            test.name = format!("{}[{}]", test.name, test.found_in);
        }
    }
}

/// Takes the suite out of the name of a test that a build runs only there.
pub(crate) fn shorten_names(tests: &mut [Test]) {
    let short = |test: &Test| test.name.replacen(&format!("[{}]", test.found_in), "", 1);
    let mut counts = HashMap::<String, usize>::new();
    tests.iter().for_each(|test| *counts.entry(short(test)).or_default() += 1);
    for test in tests {
        if counts[&short(test)] == 1 {
            test.name = short(test);
        }
    }
}

/// JUnit 4's parameterized tests are found one by one, all under their method's name.
fn number_namesakes(tests: &mut [Test]) {
    let mut positions = HashMap::<String, Vec<usize>>::new();
    for (position, test) in tests.iter().enumerate() {
        positions.entry(test.name.clone()).or_default().push(position);
    }
    for namesakes in positions.into_values().filter(|it| it.len() > 1) {
        for (number, position) in (1..).zip(namesakes) {
            tests[position].name += &format!("[{number}]");
        }
    }
}
