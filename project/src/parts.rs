//! The class paths whose tests make up a run: one that is given, or those of a project's modules.

use std::path::PathBuf;

use classpath::Jdk;
use mc_core::Budget;

use crate::build_tool::{Module, TestTask};
use crate::discovery::Discovery;
use crate::error::Error;
use crate::program::{JavaOptions, Program, Tests};
use crate::selection::Selection;
use crate::setting::Setting;
use crate::tags::TagExpression;
use crate::test::Test;

/// One class path with tests.
pub struct Part<'a> {
    pub setting: Setting,
    build: Option<(&'a Module, &'a TestTask)>,
}

/// The parts of a project that have selected tests.
pub struct Parts<'a> {
    pub runnable: Vec<Part<'a>>,
    /// The names of the modules whose tests are left out for want of JUnit.
    pub without_junit: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    /// With `follows_toolchains`, the JDK that a module's build chooses takes the place of `jdk`.
    pub fn of(
        modules: &'a [Module],
        selection: &Selection,
        options: &JavaOptions,
        jdk: &Jdk,
        follows_toolchains: bool,
    ) -> Self {
        let sources = modules.iter().flat_map(|module| &module.sources).map(|it| it.folder.clone());
        let sources: Vec<PathBuf> = sources.filter(|folder| folder.is_dir()).collect();
        let mut without_junit = Vec::new();
        let parts = selected_tasks(selection, modules, &mut without_junit).into_iter().map(
            |(module, task, tests)| {
                let mut program =
                    Program::of_module(options.clone(), task.class_path.clone(), tests)
                        .in_build(&task.jvm_arguments, &task.user_jars);
                program.source_path.extend(sources.iter().cloned());
                // A toolchain that is too old to be checked on compiles classes that a newer JDK runs.
                let toolchain = task.jdk.as_deref().filter(|_| follows_toolchains);
                let toolchain = toolchain.and_then(|home| Jdk::locate(Some(home)).ok());
                let setting = Setting {
                    working_directory: Some(task.working_directory.clone()),
                    environment: task.environment.clone(),
                    ..Setting::new(toolchain.as_ref().unwrap_or(jdk), program)
                };
                Part { setting, build: Some((module, task)) }
            },
        );
        Self { runnable: parts.collect(), without_junit }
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
        self.filter(&mut discovery.tests, selection)?;
        Ok(discovery)
    }

    /// Surefire makes it too.
    fn make_working_directory(&self) -> Result<(), Error> {
        let Some(directory) = &self.setting.working_directory else { return Ok(()) };
        std::fs::create_dir_all(directory)
            .and_then(|()| self.setting.real_working_directory().map(drop))
            .map_err(|error| Error::file("enter the working directory", directory, error))
    }

    /// Drops the tests that the build would not run. Its filters give way to a selector that names
    /// the class, and its tags to those that the user asks for.
    fn filter(&self, tests: &mut Vec<Test>, selection: &Selection) -> Result<(), Error> {
        let Some((module, task)) = self.build else { return Ok(()) };
        let asked = selection.included_tags();
        let parse = |text: &String| {
            text.parse::<TagExpression>().map_err(|cause| {
                Error::bad_input(format!(
                    "the build of {} has the tags `{text}`: {cause}",
                    module.name
                ))
            })
        };
        let is_asked_for = |tag: &String| {
            asked.iter().any(|it| it.fits(std::slice::from_ref(tag)) && !it.fits(&[]))
        };
        let included = task.included_tags.iter().filter(|_| asked.is_empty()).map(parse);
        let included = included.collect::<Result<Vec<_>, _>>()?;
        let excluded = task.excluded_tags.iter().filter(|tag| !is_asked_for(tag)).map(parse);
        let excluded = excluded.collect::<Result<Vec<_>, _>>()?;
        tests.retain(|test| {
            // A class that cannot be listed has no `#`, and any test may be in it.
            let is_filtered = test.name.contains('#') && !selection.names(&test.name);
            test.has_right_tags(&included, &excluded)
                && (!is_filtered || task.filter_admits(&test.name))
        });
        Ok(())
    }
}

fn selected_tasks<'a>(
    selection: &Selection,
    modules: &'a [Module],
    without_junit: &mut Vec<&'a str>,
) -> Vec<(&'a Module, &'a TestTask, Tests)> {
    let tasks = modules.iter().flat_map(|module| module.tasks.iter().map(move |it| (module, it)));
    let source = selection.source.as_ref().map(|it| it.canonicalize().unwrap_or(it.clone()));
    let mut selected = Vec::new();
    for (module, task) in tasks.clone() {
        let classes = match &source {
            Some(file) => module.classes_from(file, task),
            None => selected_classes(selection, module, task),
        };
        if !classes.is_empty() && has_test_framework(&task.class_path) {
            selected.push((module, task, Tests::Classes(classes)));
        } else if !classes.is_empty() {
            without_junit.push(&module.name);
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
    selected
}

/// A class that a selector names is checked even if no task of its module would run it.
fn selected_classes(selection: &Selection, module: &Module, task: &TestTask) -> Vec<String> {
    let is_first = std::ptr::eq(task, &module.tasks[0]);
    let mut classes = selection.classes(&task.test_folders);
    classes.retain(|class| {
        let is_in_no_task = || !module.tasks.iter().any(|task| task.classes.contains(class));
        task.classes.contains(class)
            || is_first
                && selection.names(class)
                && is_in_no_task()
                && task.file_of(class).is_some()
    });
    classes
}

pub fn has_test_framework(class_path: &[PathBuf]) -> bool {
    let mut names = class_path.iter().filter_map(|entry| entry.file_name());
    names.any(|name| ["junit", "jcstress"].iter().any(|it| name.to_string_lossy().contains(it)))
}
