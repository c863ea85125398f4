//! The class paths whose tests make up a run: that of `-cp`, or those of a project's modules.

use project::files::absolute;
use project::{
    Build, Discovery, Module, Part, Parts, Program, Project, Selection, Setting,
    has_test_framework, unmatched_globs,
};
use report::LeftOut;

use crate::error::Error;
use crate::options::Test as Options;
use crate::output;

/// The modules of the project that the user stands in, built. Empty if a class path is given.
pub fn modules(options: &Options) -> Result<Vec<Module>, Error> {
    if let Some(folder) = &options.build.described {
        return Ok(Module::described_in(folder)?);
    }
    // Many a shell has a `CLASSPATH` that is not meant for tests.
    let inherited = classpath::expand(&std::env::var("CLASSPATH").unwrap_or_default());
    let is_given = options.surroundings.class_path.is_some() || has_test_framework(&inherited);
    let Some(project) = Project::find(&absolute(".".as_ref())?).filter(|_| !is_given) else {
        return Ok(Vec::new());
    };
    Ok(project.build(&Build {
        jdk: &options.surroundings.jdk()?,
        arguments: &options.build.build_arguments,
        is_forced: options.build.rebuild,
        on_start: &|tool, folder| {
            output::to_stderr(&format!("building the tests with {tool} in {}\n", folder.display()));
        },
    })?)
}

pub fn parts<'a>(
    options: &Options,
    selection: &Selection,
    modules: &'a [Module],
) -> Result<(Vec<Part<'a>>, Vec<LeftOut>), Error> {
    let Options { surroundings, from_junit, .. } = options;
    let (jdk, java_options) = (surroundings.jdk()?, surroundings.java_options());
    if modules.is_empty() {
        surroundings.check_paths()?;
        let program = Program::of_tests(java_options, selection)
            .map_err(|error| match error {
                project::Error::NoFramework(_) if surroundings.class_path.is_none() => no_project(),
                error => error.into(),
            })?
            .in_build(&from_junit.jvm_arguments, &from_junit.user_jars);
        return Ok((vec![Part::standalone(Setting::new(&jdk, program))], Vec::new()));
    }
    let parts = Parts::of(modules, selection, &java_options, &jdk, surroundings.jdk.is_none())?;
    parts.warnings.iter().for_each(output::warn);
    let left_out = parts.left_out.into_iter();
    let left_out = left_out.map(|(module, tests)| LeftOut { module: module.to_owned(), tests });
    Ok((parts.runnable, left_out.collect()))
}

/// The tests that were found, and that their build does not run.
pub fn left_out_of(parts: &[Part], discoveries: &[Discovery]) -> Vec<LeftOut> {
    let mut left_out = Vec::new();
    for (part, discovery) in parts.iter().zip(discoveries) {
        let module = part.module_name().unwrap_or_default();
        if discovery.is_unknown_to_build {
            output::warn(format_args!(
                "the build of {module} is not set up for the framework of its tests, and runs none \
                 of them; Heddle checks them all the same"
            ));
        }
        let named = |tests: &String| LeftOut { module: module.to_owned(), tests: tests.clone() };
        left_out.extend(discovery.left_out.iter().map(named));
    }
    left_out
}

/// The globs of `--user-code` that match no class. One may be for a module without selected tests.
pub fn unmatched_user_code(
    options: &Options,
    discoveries: &[Discovery],
    modules: &[Module],
) -> Result<Vec<String>, Error> {
    let launches = discoveries.iter().map(|it| &it.suite.launch().class_path);
    let mut globs = launches.fold(options.surroundings.user_code.clone(), unmatched_globs);
    for module in modules {
        if !globs.is_empty() {
            globs = unmatched_globs(globs, &module.class_path()?);
        }
    }
    Ok(globs)
}

/// For a user who gives no class path, and stands in no project.
fn no_project() -> Error {
    let here = absolute(".".as_ref()).unwrap_or_default();
    let children = std::fs::read_dir(&here).into_iter().flatten().flatten().map(|it| it.path());
    let nearby = children.filter(|it| Project::find(it).is_some()).min();
    let nearby = nearby.map(|it| format!(" There is one in {}.", it.display())).unwrap_or_default();
    Error::bad_input(format!(
        "found no tests to check: there is no pom.xml or build.gradle in {} or above it, and no -cp.\n\
         Run `heddle test` in a Maven or Gradle project.{nearby}\n\
         Or give the compiled tests and the jars of their framework: heddle test -cp 'classes:lib/*'\n\
         Or check a program that has a main method: heddle check Main.java",
        here.display()
    ))
}

pub fn no_tests(options: &Options) -> Error {
    let cause =
        "the build has no test of JUnit or TestNG here, or its settings leave out all of them";
    Error::bad_input(match &options.selectors[..] {
        [] => format!("no tests were found: {cause}"),
        selectors => format!(
            "the selector {} matches no test that the build runs here; `heddle test --list` shows those",
            selectors.join(" ")
        ),
    })
}
