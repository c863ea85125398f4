//! The class paths whose tests make up a run: that of `-cp`, or those of a project's modules.

use std::path::PathBuf;

use classpath::Jdk;

use crate::exit::Error;
use crate::files::absolute;
use crate::options::Test as Options;
use crate::output;
use crate::program::{Program, Tests};
use crate::project::{Module, Project, TestTask};
use crate::setting::Setting;
use crate::suite::{Selection, TagExpression, Test};

pub struct Part<'a> {
    pub setting: Setting,
    pub build: Option<(&'a Module, &'a TestTask)>,
}

/// The modules of the project that the user stands in, built. Empty if a class path is given.
pub fn modules(options: &Options) -> Result<Vec<Module>, Error> {
    // Many a shell has a `CLASSPATH` that is not meant for tests.
    let inherited = classpath::expand(&std::env::var("CLASSPATH").unwrap_or_default());
    let is_given = options.surroundings.class_path.is_some() || has_junit(&inherited);
    match Project::find(&absolute(".".as_ref())?).filter(|_| !is_given) {
        Some(project) => {
            project.build(&Jdk::locate(options.surroundings.jdk.as_deref())?, &options.build)
        }
        None => Ok(Vec::new()),
    }
}

pub fn parts<'a>(
    options: &Options,
    selection: &Selection,
    modules: &'a [Module],
) -> Result<Vec<Part<'a>>, Error> {
    let jdk = Jdk::locate(options.surroundings.jdk.as_deref())?;
    if modules.is_empty() {
        let program = Program::of_tests(options.surroundings.clone(), selection)
            .in_build(&options.from_junit.jvm_arguments, &options.from_junit.user_jars);
        return Ok(vec![Part { setting: Setting::new(&jdk, program), build: None }]);
    }
    let sources = modules.iter().flat_map(|module| &module.sources).map(|it| it.folder.clone());
    let sources: Vec<PathBuf> = sources.filter(|folder| folder.is_dir()).collect();
    let parts = selected_tasks(selection, modules).into_iter().map(|(module, task, tests)| {
        let mut program =
            Program::of_module(options.surroundings.clone(), task.class_path.clone(), tests)
                .in_build(&task.jvm_arguments, &task.user_jars);
        program.source_path.extend(sources.iter().cloned());
        // A toolchain that is too old to be checked on compiles classes that a newer JDK runs.
        let toolchain = task.jdk.as_deref().filter(|_| options.surroundings.jdk.is_none());
        let toolchain = toolchain.and_then(|home| Jdk::locate(Some(home)).ok());
        let setting = Setting {
            working_directory: Some(task.working_directory.clone()),
            environment: task.environment.clone(),
            ..Setting::new(toolchain.as_ref().unwrap_or(&jdk), program)
        };
        Part { setting, build: Some((module, task)) }
    });
    Ok(parts.collect())
}

impl Part<'_> {
    /// Surefire makes it too.
    pub fn make_working_directory(&self) -> Result<(), Error> {
        let Some(directory) = &self.setting.working_directory else { return Ok(()) };
        std::fs::create_dir_all(directory)
            .and_then(|()| self.setting.real_working_directory().map(drop))
            .map_err(|error| Error::file("enter the working directory", directory, error))
    }

    /// Drops the tests that the build would not run. Its filters give way to a selector that names
    /// the class, and its tags to those that the user asks for.
    pub fn filter(
        &self,
        tests: &mut Vec<Test>,
        selection: &Selection,
        asked: &[TagExpression],
    ) -> Result<(), Error> {
        let Some((module, task)) = self.build else { return Ok(()) };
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
) -> Vec<(&'a Module, &'a TestTask, Tests)> {
    let tasks = modules.iter().flat_map(|module| module.tasks.iter().map(move |it| (module, it)));
    let source = selection.source.as_ref().map(|it| it.canonicalize().unwrap_or(it.clone()));
    let mut selected = Vec::new();
    for (module, task) in tasks.clone() {
        let classes = match &source {
            Some(file) => module.classes_from(file, task),
            None => selected_classes(selection, module, task),
        };
        if !classes.is_empty() && has_junit(&task.class_path) {
            selected.push((module, task, Tests::Classes(classes)));
        } else if !classes.is_empty() {
            let name = &module.name;
            output::to_stderr(&format!(
                "warning: {name} has no JUnit, so its tests are left out\n"
            ));
        }
    }
    if let Some(file) = source.filter(|_| selected.is_empty()) {
        // The innermost module around the file, or else the last, which may depend on the others.
        let depth = |module: &Module| {
            file.starts_with(&module.folder).then(|| module.folder.iter().count())
        };
        let around = tasks.filter(|it| has_junit(&it.1.class_path)).max_by_key(|it| depth(it.0));
        selected.extend(around.map(|(module, task)| (module, task, Tests::Source(file.clone()))));
    }
    selected
}

pub fn no_tests(options: &Options) -> Error {
    let cause = "the build has no JUnit test here, or its settings leave out all of them";
    Error::bad_input(match &options.selectors[..] {
        [] => format!("no tests were found: {cause}"),
        selectors => format!(
            "the selector {} matches no test that the build runs here; `heddle test --list` shows those",
            selectors.join(" ")
        ),
    })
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

fn has_junit(class_path: &[PathBuf]) -> bool {
    let mut names = class_path.iter().filter_map(|entry| entry.file_name());
    names.any(|name| name.to_string_lossy().contains("junit"))
}
