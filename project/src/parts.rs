//! The class paths whose tests make up a run: one that is given, or those of a project's modules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use classpath::{ClassPath, Jdk};
use mc_core::Budget;

use crate::build_choice;
use crate::build_tool::{Framework, Module, TestTask};
use crate::classes::{RELEASE, is_hidden};
use crate::discovery::Discovery;
use crate::encoding::Encoding;
use crate::error::Error;
use crate::program::{JavaOptions, Program, Tests};
use crate::selection::Selection;
use crate::setting::Setting;
use crate::testng::TestNg;
use crate::unique_id::{VINTAGE, engine};

/// One class path with tests.
pub struct Part<'a> {
    pub setting: Setting,
    build: Option<(&'a Module, &'a TestTask)>,
}

/// The parts of a project that have selected tests.
pub struct Parts<'a> {
    pub runnable: Vec<Part<'a>>,
    /// The tests that no part has: the name of their module, and which they are.
    pub left_out: Vec<(&'a str, String)>,
    /// What the user should hear, as of the JDKs that the build chooses.
    pub warnings: BTreeSet<String>,
}

impl<'a> Parts<'a> {
    /// With `follows_toolchains`, the JDK that a module's build chooses takes the place of `jdk`.
    pub fn of(
        modules: &'a [Module],
        selection: &Selection,
        options: &JavaOptions,
        jdk: &Jdk,
        follows_toolchains: bool,
    ) -> Result<Self, Error> {
        let sources = modules.iter().flat_map(|module| &module.sources).map(|it| it.folder.clone());
        let sources: Vec<PathBuf> = sources.filter(|folder| folder.is_dir()).collect();
        let left_out = modules.iter().flat_map(|module| {
            module.left_out.iter().map(|tests| (module.name.as_str(), tests.clone()))
        });
        let warnings = modules.iter().flat_map(|module| module.warnings.clone()).collect();
        let tasks = || modules.iter().flat_map(|module| &module.tasks);
        if selection.has_selectors() {
            let entries = Vec::from_iter(tasks().flat_map(|task| task.class_path.clone()));
            let tests = tasks().flat_map(|task| task.classes.iter().cloned());
            selection.require_classes(&ClassPath::open(&entries, RELEASE)?, tests)?;
        }
        let mut parts = Self { runnable: Vec::new(), left_out: left_out.collect(), warnings };
        for (module, task, tests) in selected_tasks(selection, modules, &mut parts.left_out)? {
            let encoding = options.encoding.clone().or_else(|| parts.encoding_of(module));
            let options = JavaOptions { encoding, ..options.clone() };
            let mut program = Program::of_module(options, task.class_path.clone(), tests)
                .in_build(&task.jvm_arguments, &task.user_jars);
            program.source_path.extend(sources.iter().cloned());
            let (class_path, testng) = (open(task)?, testng_of(task, selection));
            let all = Vec::from_iter(chosen_classes(task, selection)?);
            program.follow_classes(&class_path, selection, &testng, &all);
            let toolchain = task.jdk.as_deref().filter(|_| follows_toolchains);
            let toolchain = toolchain.and_then(|home| parts.toolchain(home, jdk));
            let setting = Setting {
                working_directory: Some(task.working_directory.clone()),
                environment: task.environment.clone(),
                ..Setting::new(toolchain.as_ref().unwrap_or(jdk), program)
            };
            parts.runnable.push(Part { setting, build: Some((module, task)) });
        }
        Ok(parts)
    }

    fn encoding_of(&mut self, module: &Module) -> Option<Encoding> {
        let name = module.encoding.as_ref()?;
        let encoding = name.parse().ok();
        if encoding.is_none() {
            self.warnings.insert(format!(
                "the build has its sources in {name}, which Heddle cannot read, so reports show \
                 them as UTF-8; --encoding names another"
            ));
        }
        encoding
    }

    /// One that is too old to be checked on compiles classes that a newer JDK runs.
    fn toolchain(&mut self, home: &Path, jdk: &Jdk) -> Option<Jdk> {
        let toolchain = Jdk::locate(Some(home)).ok();
        self.warnings.extend(match &toolchain {
            Some(toolchain) => toolchain.warning().filter(|_| toolchain.home() != jdk.home()),
            None => Some(format!(
                "the build runs tests on {}, which Heddle cannot use, so they are checked on JDK {}",
                home.display(),
                jdk.release()
            )),
        });
        toolchain
    }
}

impl Part<'_> {
    /// A class path that no build describes.
    pub fn standalone(setting: Setting) -> Self {
        Self { setting, build: None }
    }

    pub fn module_name(&self) -> Option<&str> {
        self.build.map(|(module, _)| module.name.as_str())
    }

    /// Finds the tests, less those that the build leaves out. The budget is for each class.
    pub fn discover(&self, selection: &Selection, budget: Budget) -> Result<Discovery<'_>, Error> {
        self.make_working_directory()?;
        let jdk = Jdk::locate(Some(&self.setting.jdk.home))?;
        let mut discovery = Discovery::new(&self.setting, jdk, selection, budget)?;
        match self.build {
            Some((_, task)) => build_choice::apply(task, selection, &mut discovery)?,
            None => {
                let class_path = &discovery.suite.launch().class_path;
                discovery.tests.retain(|test| {
                    engine(&test.found.id) != Some(VINTAGE)
                        || selection.names(&test.found_in)
                        || !is_hidden(class_path, &test.found_in)
                });
            }
        }
        Ok(discovery)
    }

    /// Surefire makes it too.
    fn make_working_directory(&self) -> Result<(), Error> {
        let Some(directory) = &self.setting.working_directory else { return Ok(()) };
        std::fs::create_dir_all(directory)
            .and_then(|()| self.setting.real_working_directory().map(drop))
            .map_err(|error| Error::file("enter the working directory", directory, error))
    }
}

fn selected_tasks<'a>(
    selection: &Selection,
    modules: &'a [Module],
    left_out: &mut Vec<(&'a str, String)>,
) -> Result<Vec<(&'a Module, &'a TestTask, Tests)>, Error> {
    let tasks = modules.iter().flat_map(|module| module.tasks.iter().map(move |it| (module, it)));
    let source = selection.source.as_ref().map(|it| it.canonicalize().unwrap_or(it.clone()));
    let mut selected = Vec::new();
    for (module, task) in tasks.clone() {
        let classes = match &source {
            Some(file) => module.classes_from(file, task),
            None => selected_classes(selection, module, task)?,
        };
        if !classes.is_empty() && has_test_framework(&task.class_path) {
            selected.push((module, task, Tests::Classes(classes)));
        } else if !classes.is_empty() {
            left_out.push((&module.name, "tests that use neither JUnit nor TestNG".to_owned()));
        }
    }
    if let Some(file) = source.filter(|_| selected.is_empty()) {
        // The innermost module around the file, or else the last, which may depend on the others.
        let depth = |module: &Module| {
            file.starts_with(&module.folder).then(|| module.folder.iter().count())
        };
        let around =
            tasks.filter(|it| has_test_framework(&it.1.class_path)).max_by_key(|it| depth(it.0));
        selected.extend(around.map(|(module, task)| (module, task, Tests::Source(file.clone()))));
    }
    Ok(selected)
}

/// A class that a selector names is checked even if no task of its module would run it.
fn selected_classes(
    selection: &Selection,
    module: &Module,
    task: &TestTask,
) -> Result<Vec<String>, Error> {
    let may_add = |class: &str| {
        std::ptr::eq(task, &module.tasks[0])
            && selection.suites.is_empty()
            && !module.tasks.iter().any(|task| task.classes.contains(class))
            && task.file_of(class).is_some()
    };
    Ok(selection.classes_among(&chosen_classes(task, selection)?, &may_add))
}

/// Those of the build, or those of the selected suite files that the task has compiled.
fn chosen_classes(task: &TestTask, selection: &Selection) -> Result<BTreeSet<String>, Error> {
    if selection.suites.is_empty() {
        return Ok(task.classes.clone());
    }
    let mut classes = testng_of(task, selection).read_suites(&open(task)?)?.classes;
    classes.retain(|class| task.file_of(class).is_some());
    Ok(classes)
}

fn testng_of(task: &TestTask, selection: &Selection) -> TestNg {
    let mut testng = task.testng.clone();
    if !selection.suites.is_empty() {
        testng.suites.clone_from(&selection.suites);
    }
    if task.frameworks.contains(&Framework::Testng) {
        testng.groups = task.tags(selection);
    }
    testng
}

fn open(task: &TestTask) -> Result<ClassPath, Error> {
    Ok(ClassPath::open(&task.class_path, RELEASE)?)
}

pub fn has_test_framework(class_path: &[PathBuf]) -> bool {
    let mut names = class_path.iter().filter_map(|entry| entry.file_name());
    names.any(|name| {
        ["junit", "testng", "jcstress"].iter().any(|it| name.to_string_lossy().contains(it))
    })
}
