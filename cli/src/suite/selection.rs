//! Selectors: which classes to look into, and which of their tests to check.

use std::fs;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::Test;
use crate::exit::Error;
use crate::program::absolute;

pub struct Selection {
    /// A `.java` file, all of whose tests count.
    pub source: Option<PathBuf>,
    selectors: Vec<Selector>,
}

pub struct Selector {
    text: String,
    class: String,
    method: Option<WildMatch>,
}

impl Selection {
    pub fn new(words: Vec<String>) -> Result<Self, Error> {
        let (sources, names): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|it| it.ends_with(".java"));
        if sources.len() > 1 || !sources.is_empty() && !names.is_empty() {
            return Err(Error::bad_input(
                "a .java file must be the only selector; compile the tests and use -cp for more",
            ));
        }
        let selectors = names.into_iter().map(Selector::new);
        let source = sources.first().map(|file| absolute(Path::new(file))).transpose()?;
        Ok(Self { source, selectors: selectors.collect() })
    }

    /// The classes for JUnit to look into. Globs search the folders among `entries`.
    pub fn classes(&self, entries: &[PathBuf]) -> Vec<String> {
        let (globs, named): (Vec<_>, Vec<_>) =
            self.selectors.iter().partition(|it| it.class.contains(['*', '?']));
        let mut classes: Vec<String> =
            named.iter().map(|selector| selector.class.clone()).collect();
        if self.selectors.is_empty() || !globs.is_empty() {
            let mut found = candidates(entries);
            found
                .retain(|class| globs.is_empty() || globs.iter().any(|glob| glob.has_class(class)));
            classes.extend(found);
        }
        classes.sort();
        classes.dedup();
        classes
    }

    /// Whether a selector spells out the class of a test, or this class.
    pub fn names(&self, test_or_class: &str) -> bool {
        let class = test_or_class.split('#').next().unwrap_or_default();
        let is_named = |it: &Selector| !it.class.contains(['*', '?']) && it.has_class(class);
        self.source.is_some() || self.selectors.iter().any(is_named)
    }

    /// The selected tests. Each selector must match one.
    pub fn choose(&self, tests: &[Test]) -> Result<Vec<Test>, Error> {
        if let Some(idle) =
            self.selectors.iter().find(|it| !tests.iter().any(|test| it.matches(test)))
        {
            return Err(Error::bad_input(format!(
                "the selector {} matches no test; `heddle test --list` shows those that there are",
                idle.text
            )));
        }
        if tests.is_empty() {
            return Err(Error::bad_input(
                "no tests were found; -cp must hold the folder of compiled tests, and their JUnit engine",
            ));
        }
        let is_chosen =
            |test| self.selectors.is_empty() || self.selectors.iter().any(|it| it.matches(test));
        Ok(tests.iter().filter(|&test| is_chosen(test)).cloned().collect())
    }
}

impl Selector {
    pub fn new(text: String) -> Self {
        let (class, method) =
            text.split_once('#').map_or((&text[..], None), |(class, method)| (class, Some(method)));
        Self { class: class.replace('/', "."), method: method.map(WildMatch::new), text }
    }

    /// Whether it names the class, or one that the class is nested in.
    fn has_class(&self, class: &str) -> bool {
        let pattern = WildMatch::new(&self.class);
        let outer = class.match_indices('$').map(|(end, _)| &class[..end]);
        outer.chain([class]).any(|name| pattern.matches(name))
    }

    fn matches(&self, test: &Test) -> bool {
        self.matches_name(&test.name)
    }

    pub fn matches_name(&self, name: &str) -> bool {
        let (class, method) = name.split_once('#').unwrap_or((name, ""));
        let unnumbered = method.split('[').next().unwrap_or(method);
        let has_method =
            |pattern: &WildMatch| pattern.matches(method) || pattern.matches(unnumbered);
        self.has_class(class) && self.method.as_ref().is_none_or(has_method)
    }
}

/// The classes in these folders that may hold tests, of their own or inherited.
pub fn candidates(folders: &[PathBuf]) -> Vec<String> {
    let mut classes = Vec::new();
    folders.iter().for_each(|folder| add_candidates(folder, "", &mut classes));
    classes.sort();
    classes
}

fn add_candidates(folder: &Path, package: &str, classes: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_candidates(&path, &format!("{package}{name}."), classes);
        } else if let Some(stem) = name.strip_suffix(".class") {
            let is_local =
                stem.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
            let class = format!("{package}{stem}");
            if !is_local && !stem.contains('-') && is_file_of(&path, &class) {
                classes.push(class);
            }
        }
    }
}

/// False for a class of another class path entry that lies inside this one.
fn is_file_of(path: &Path, class: &str) -> bool {
    let name = class.replace('.', "/");
    fs::read(path).is_ok_and(|bytes| bytes.windows(name.len()).any(|it| it == name.as_bytes()))
}
