//! Why a selector matches nothing, and what the user will have meant.

use std::path::Path;

use super::{Selector, is_suite_file};
use crate::classes::simple_name;
use crate::error::Error;
use crate::likeness::most_like;
use crate::test::Test;

const LIST: &str = "`heddle test --list` shows those that there are";
const FOLDER: &str = "is a folder; run `heddle test` in a module's folder for its tests, select a \
                      package with 'pkg.*', or give a folder of classes with -cp";

/// What can be told from the word alone, and so before a build.
pub fn require_well_formed(word: &str) -> Result<(), Error> {
    let (path, class) = (Path::new(word), word.split('#').next().unwrap_or(word));
    let cause = if word.ends_with(".java") || is_suite_file(word) {
        path.metadata().map_err(|error| Error::file("read", path, error))?;
        if path.file_name().is_none_or(|name| name != "pom.xml") {
            return Ok(());
        }
        "is the file of a build; run `heddle test` in its folder, without it".to_owned()
    } else if class.ends_with(".jar") && path.is_file() {
        "is a jar; give it with -cp, with `:` between the entries".to_owned()
    } else if path.is_dir() && (word.ends_with('/') || word.starts_with(['.', '/'])) {
        FOLDER.to_owned()
    } else if let Some((class, method)) = class.split_once("::") {
        format!("has `::` where `#` belongs; write {class}#{method}")
    } else if class.contains(',') {
        "has a comma; give each selector as a word of its own".to_owned()
    } else if class.is_empty() {
        "names no class; write pkg.Class#method, or *#method for a method of any class".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::bad_input(format!("the selector {word} {cause}")))
}

/// `classes` are those that may have tests.
pub fn no_class(selector: &Selector, classes: Vec<String>) -> Error {
    let Selector { text, class, .. } = selector;
    let as_method = class.rsplit_once('.').filter(|it| classes.iter().any(|class| class == it.0));
    let with_package = Selector::new(format!("*.{text}"));
    let advice = if let Some((class, method)) = as_method {
        format!("; did you mean {class}#{method}?")
    } else if classes.iter().any(|it| it.starts_with(&format!("{class}."))) {
        format!("; the tests of that package are '{class}.*'")
    } else if Path::new(text).is_dir() {
        format!(", and {FOLDER}")
    } else if !selector.is_name() && classes.iter().any(|it| with_package.has_class(it)) {
        format!("; a glob matches the package too, so did you mean '{}'?", with_package.text)
    } else if let Some(like) = most_like(simple_name(class), &classes, |it| simple_name(it)) {
        format!("; did you mean {like}{}?", &text[class.len()..])
    } else {
        format!("; {LIST}")
    };
    Error::bad_input(format!("the selector {text} matches no class{advice}"))
}

/// `tests` are those that the framework has listed.
pub fn no_test(selector: &Selector, tests: &[Test]) -> Error {
    let method_of = |name: &'_ str| name.split_once('#').map_or("", |it| it.1).to_owned();
    let of_class = tests.iter().filter(|test| selector.has_class(test.class()));
    let methods = Vec::from_iter(of_class.map(|test| (method_of(&test.name), &test.name)));
    let typed = method_of(&selector.text);
    let typed = typed.split('(').next().unwrap_or_default();
    let advice = match most_like(typed, &methods, |it| &it.0) {
        Some((_, name)) => format!("did you mean {name}?"),
        None if !methods.is_empty() => LIST.to_owned(),
        None if selector.is_name() => format!(
            "{} has none that runs, and a program with a main method is checked with `heddle check`",
            selector.class
        ),
        None => format!(
            "{LIST}, and a glob that finds tests in a folder looks into a jar only for the classes \
             that --user-code names"
        ),
    };
    Error::bad_input(format!("the selector {} matches no test; {advice}", selector.text))
}
