//! Which of the tests that were found a build would run.

use std::collections::BTreeMap;

use classfile::access::PUBLIC;
use classpath::ClassPath;

use crate::build_tool::{Framework, Question, TagRule, TestTask};
use crate::classes::{load, mentions};
use crate::discovery::{Discovery, shorten_names};
use crate::error::Error;
use crate::selection::Selection;
use crate::tags::TagExpression;
use crate::test::Test;
use crate::unique_id::{self, TESTNG, VINTAGE};

const VINTAGE_ENGINE: &str = "org/junit/vintage/engine/VintageTestEngine";
/// With it, JUnit 4 runs a class of the platform's.
const PLATFORM_RUNNER: &str = "Lorg/junit/platform/runner/JUnitPlatform;";

/// Who would run a test.
#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Of(Framework),
    /// The build has excluded the test's engine or its class.
    Declined,
    /// The build has nothing that knows the test.
    Missing,
}

/// Drops the tests that the build would not run. Its filters give way to a selector that names the
/// class, and its tags to those that the user asks for.
pub(crate) fn apply(
    task: &TestTask,
    selection: &Selection,
    discovery: &mut Discovery,
) -> Result<(), Error> {
    let launch = discovery.suite.launch();
    let (mut tests, mut left_out) = (Vec::new(), BTreeMap::<String, usize>::new());
    let runners: Vec<_> =
        discovery.tests.iter().map(|it| runner_of(it, task, &launch.class_path)).collect();
    // An old Surefire, or Gradle's default, passes over JUnit 5. Nobody means that for all tests.
    let knows_none = !runners.is_empty() && runners.iter().all(|it| *it == Some(Runner::Missing));
    for (test, runner) in std::mem::take(&mut discovery.tests).into_iter().zip(runners) {
        match runner {
            Some(Runner::Of(framework)) => tests.push((test, Some(framework))),
            Some(_) if knows_none => tests.push((test, Some(Framework::Platform))),
            Some(_) if !selection.names(&test.name) => {
                *left_out.entry(kind_of(&test)).or_default() += 1;
            }
            _ => tests.push((test, None)),
        }
    }
    discovery.is_unknown_to_build = knows_none;
    discovery.left_out.extend(left_out.into_iter().map(|(kind, count)| {
        let tests = if count == 1 { "test" } else { "tests" };
        format!("{count} {tests} of {kind}, which the build does not run")
    }));

    let tags = task.tags(selection);
    let questions: Vec<_> =
        tests.iter().filter_map(|(test, it)| Some(question(test, (*it)?))).collect();
    let mut answers =
        task.filter.ask(&questions, &tags, &task.class_path, &launch.jdk)?.into_iter();
    let has_platform = knows_none || task.frameworks.contains(&Framework::Platform);
    let expressions = match has_platform && task.tag_rule != TagRule::Ignored {
        true => [expressions(&tags[0])?, expressions(&tags[1])?],
        false => Default::default(),
    };
    for (mut test, framework) in tests {
        if task.tag_rule == TagRule::WithSimpleNames
            && unique_id::engine(&test.found.id) == Some(VINTAGE)
        {
            let simple = test.found.tags.iter().filter_map(|it| it.rsplit(['.', '$']).next());
            test.found.tags.extend(simple.map(str::to_owned).collect::<Vec<_>>());
        }
        let is_admitted = framework.and_then(|_| answers.next()).is_none_or(|answer| {
            answer.has_right_categories && (answer.has_right_name || selection.names(&test.name))
        });
        // TestNG has chosen its groups itself.
        let has_tags = framework.is_none_or(|it| it == Framework::Platform);
        if is_admitted && (!has_tags || test.has_right_tags(&expressions[0], &expressions[1])) {
            discovery.tests.push(test);
        }
    }
    shorten_names(&mut discovery.tests);
    Ok(())
}

/// `None` for a class that cannot be listed, and for what no build tool runs.
fn runner_of(test: &Test, task: &TestTask, class_path: &ClassPath) -> Option<Runner> {
    let engine = unique_id::engine(&test.found.id)?;
    let has = |framework| task.frameworks.contains(&framework);
    let is_public = || {
        load(class_path, &test.found_in.replace('.', "/")).is_none_or(|it| it.access & PUBLIC != 0)
    };
    let has_vintage = || matches!(class_path.find_class(VINTAGE_ENGINE), Ok(Some(_)));
    let is_listed = |engines: &[String]| engines.iter().any(|it| it.trim() == engine);
    Some(match engine {
        TESTNG if !has(Framework::Testng) => Runner::Missing,
        TESTNG if task.testng.suites.is_empty() || unique_id::is_of_suite_file(&test.found.id) => {
            Runner::Of(Framework::Testng)
        }
        TESTNG => Runner::Declined,
        VINTAGE if has(Framework::Junit4) => Runner::Of(Framework::Junit4),
        _ if has(Framework::Junit4) && mentions(class_path, &test.found_in, PLATFORM_RUNNER) => {
            Runner::Of(Framework::Junit4)
        }
        _ if !has(Framework::Platform) => Runner::Missing,
        _ if is_listed(&task.excluded_engines) => Runner::Declined,
        _ if !task.included_engines.is_empty() && !is_listed(&task.included_engines) => {
            Runner::Declined
        }
        VINTAGE if !has_vintage() => Runner::Missing,
        VINTAGE if !is_public() => Runner::Declined,
        _ => Runner::Of(Framework::Platform),
    })
}

fn kind_of(test: &Test) -> String {
    match unique_id::engine(&test.found.id).unwrap_or_default() {
        TESTNG => "TestNG".to_owned(),
        VINTAGE => "JUnit 3 or 4".to_owned(),
        engine => format!("the engine {engine}"),
    }
}

fn question(test: &Test, framework: Framework) -> Question {
    let mut path = test.found.path.clone();
    let mut method = path.pop().unwrap_or_default();
    if framework == Framework::Platform {
        // It knows a parameterized test of JUnit 4 by its method alone.
        method.truncate(method.find('[').unwrap_or(method.len()));
    }
    if framework != Framework::Testng && path.first() != Some(&test.found_in) {
        path.insert(0, test.found_in.clone());
    }
    if path.last().map(String::as_str) != Some(test.class()) {
        path.push(test.class().to_owned());
    }
    [vec![format!("{framework:?}").to_lowercase()], path, vec![method]].concat()
}

fn expressions(texts: &[String]) -> Result<Vec<TagExpression>, Error> {
    let parse = |text: &String| {
        text.parse()
            .map_err(|cause| Error::bad_input(format!("the build has the tags `{text}`: {cause}")))
    };
    texts.iter().map(parse).collect()
}
