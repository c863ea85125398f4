//! JUnit's unique ids, such as `[engine:junit-jupiter]/[class:A]/[test-template:b(int)]`.

use execution::{ChildRun, FoundTest, TestRun};

// The kinds of segment.
pub const TEMPLATE: &str = "test-template";
pub const INVOCATION: &str = "test-template-invocation";
pub const CLASS_INVOCATION: &str = "class-template-invocation";

// The engines that need a word of their own.
pub(crate) const VINTAGE: &str = "junit-vintage";
pub(crate) const TESTNG: &str = "testng-native";

/// The platform's name for what runs a test. Heddle runs JUnit 3 and 4 without their engine.
pub(crate) fn engine(id: &str) -> Option<&str> {
    let (name, _) = id.strip_prefix("[engine:")?.split_once(']')?;
    Some(if matches!(name, "junit3" | "junit4") { VINTAGE } else { name })
}

/// Whether a test of TestNG's has its place in a suite file.
pub(crate) fn is_of_suite_file(id: &str) -> bool {
    id.contains("]/[suite:")
}

/// Whether a test's results are numbered as it runs.
pub(crate) fn has_invocations(test: &FoundTest) -> bool {
    end_of_class_template(&test.id).is_some() || !kinds_of_children(test).is_empty()
}

/// The run of a test, in the form that shares its start with its siblings' if it can have that.
pub fn run_of(id: String, predecessors: Vec<String>) -> TestRun {
    // JUnit makes an invocation only if it was selected from the start.
    let Some(container) = parent(&id).filter(|_| !id.contains(":#")) else {
        return TestRun::new(id, predecessors);
    };
    let outside = predecessors.iter().take_while(|it| !it.starts_with(container)).count();
    if predecessors[outside..].iter().any(|it| parent(it) != Some(container)) {
        return TestRun::new(id, predecessors);
    }
    let (container, mut predecessors) = (container.to_owned(), predecessors);
    let siblings = predecessors.split_off(outside);
    TestRun::Within(Box::new(ChildRun { outside: predecessors, container, siblings, test: id }))
}

fn parent(id: &str) -> Option<&str> {
    id.rfind("]/[").map(|end| &id[..=end])
}

/// That of the last segment.
pub fn kind(id: &str) -> Option<&str> {
    id.rsplit_once("]/[").and_then(|(_, last)| last.split(':').next())
}

/// Of the children that have results of their own.
pub fn kinds_of_children(test: &FoundTest) -> &'static [&'static str] {
    match kind(&test.id) {
        Some(TEMPLATE) if !test.is_repeated => &[INVOCATION],
        Some("test-factory") => &["dynamic-test", "dynamic-container"],
        _ => &[],
    }
}

pub fn child(id: &str, kind: &str, number: u32) -> String {
    format!("{id}/[{kind}:#{number}]")
}

/// Where the first segment ends that is a parameterized class, nested or not.
pub fn end_of_class_template(id: &str) -> Option<usize> {
    let start = ["[class-template:", "[nested-class-template:"].map(|kind| id.find(kind));
    let start = start.into_iter().flatten().min()?;
    Some(start + id[start..].find(']')? + 1)
}
