//! What class files tell without a VM, mostly about tests.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use classfile::ClassFile;
use classfile::access::PUBLIC;
use classpath::{ClassPath, ListedClass};
use runtime_stubs::{JUNIT_PACKAGES, STRESS_TEST_ANNOTATION};

use crate::error::Error;

/// A listing leaves out the variants in a multi-release jar, so any release will do.
pub(crate) const RELEASE: u16 = 17;

/// The classes in these folders that may hold tests, of their own or inherited.
pub(crate) fn candidates(folders: &[PathBuf]) -> Vec<String> {
    // The launch reports an entry that cannot be read.
    let Ok(class_path) = ClassPath::open(folders, RELEASE) else { return Vec::new() };
    candidates_if(&class_path, &|_, listed| listed.is_in_folder)
}

/// The same for folders and jars. `is_wanted` is told a binary name, and where the class lies.
pub(crate) fn candidates_if(
    class_path: &ClassPath,
    is_wanted: &dyn Fn(&str, &ListedClass<'_>) -> bool,
) -> Vec<String> {
    let wanted = class_path.list_classes(usize::MAX).filter_map(|listed| {
        let class = listed.name.replace('/', ".");
        // A file without its own name belongs to another entry, which lies inside this one.
        let is_candidate = is_wanted(&class, &listed)
            && may_hold_tests(&class)
            && mentions(class_path, &class, &listed.name);
        is_candidate.then_some(class)
    });
    let mut classes: Vec<String> = wanted.collect();
    classes.sort();
    classes.dedup();
    classes
}

/// Whether a class is a test of jcstress's, or has a test of JUnit's or TestNG's, of its own or
/// inherited. A library that only builds on JUnit has none.
pub(crate) fn has_tests(class_path: &ClassPath, class: &str) -> bool {
    let marks_test = |descriptor: &str| {
        descriptor.strip_prefix('L').is_some_and(is_junits)
            && ["Test;", "/TestFactory;", "/TestTemplate;", "/Factory;"]
                .iter()
                .any(|it| descriptor.ends_with(it))
    };
    let declares_one = |class: &ClassFile| {
        let mut annotations = class.methods.iter().flat_map(|it| class.annotations(&it.attributes));
        class.super_name == Some("junit/framework/TestCase")
            || annotations.any(|it| marks_test(it.descriptor))
            || (class.annotations(&class.attributes).iter())
                .any(|it| it.descriptor == STRESS_TEST_ANNOTATION || marks_test(it.descriptor))
    };
    let name = class.replace('.', "/");
    !is_junits(&name) && lineage(class_path, &name).iter().any(declares_one)
}

/// `name` is in internal form.
pub(crate) fn is_junits(name: &str) -> bool {
    JUNIT_PACKAGES.iter().any(|package| name.starts_with(package))
}

/// The jar from which a class is loaded, unless that is a folder.
pub(crate) fn jar_of<'a>(class_path: &'a ClassPath, class: &str) -> Option<&'a Path> {
    let found = class_path.find_class(&class.replace('.', "/")).ok()??;
    (!found.is_in_folder).then_some(found.entry)
}

/// For a class that JUnit cannot look into. The others may well lack an optional dependency.
pub(crate) fn looks_like_test(class_path: &ClassPath, class: &str) -> bool {
    let simple_name = simple_name(class);
    simple_name.contains("Test")
        || simple_name.ends_with("IT")
        || mentions(class_path, class, "junit/")
        || mentions(class_path, class, "org/testng/annotations/")
        || mentions(class_path, class, STRESS_TEST_ANNOTATION)
}

/// Whether it is nested and not public, as the samples are that a test hands to a runner of its own.
pub(crate) fn is_hidden(class_path: &ClassPath, class: &str) -> bool {
    let file = || load(class_path, &class.replace('.', "/"));
    class.contains('$') && file().is_some_and(|it| it.access & PUBLIC == 0)
}

/// A binary name without its package.
pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The outermost first.
pub fn with_outer_classes(class: &str) -> impl Iterator<Item = &str> {
    class.match_indices('$').map(|(end, _)| &class[..end]).chain([class])
}

/// A class, its superclasses, then their interfaces. `name` is in internal form.
pub fn lineage(class_path: &ClassPath, name: &str) -> Vec<ClassFile> {
    let mut seen = HashSet::new();
    let mut load = |name: &str| load(class_path, name).filter(|class| seen.insert(class.name));
    let first = load(name);
    let mut classes: Vec<_> = std::iter::successors(first, |it| load(it.super_name?)).collect();
    let mut next = 0;
    while let Some(class) = classes.get(next) {
        classes.extend(class.interfaces.clone().into_iter().filter_map(&mut load));
        next += 1;
    }
    classes
}

pub fn load(class_path: &ClassPath, name: &str) -> Option<ClassFile> {
    ClassFile::parse(class_path.find_class(name).ok()??.bytes).ok()
}

/// False for local and anonymous classes, and for `package-info` and its like.
pub(crate) fn may_hold_tests(class: &str) -> bool {
    let mut nested = class.split('$').skip(1);
    !class.contains('-') && !nested.any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

pub(crate) fn mentions(class_path: &ClassPath, class: &str, text: &str) -> bool {
    let found = class_path.find_class(&class.replace('.', "/")).ok().flatten();
    found.is_some_and(|it| it.bytes.windows(text.len()).any(|part| part == text.as_bytes()))
}

/// The binary name for a word that ends in `.class`, whether or not it is the path of a file.
pub(crate) fn class_named_by(word: &str) -> String {
    let name = read_class(word.as_ref()).map_or(word.trim_end_matches(".class"), |it| it.name);
    name.replace('/', ".")
}

pub(crate) fn read_class(file: &Path) -> Result<ClassFile, Error> {
    classpath::check_size(file.metadata().map_or(0, |it| it.len()), || file.display().to_string())?;
    let bytes = fs::read(file).map_err(|error| Error::file("read", file, error))?;
    ClassFile::parse(bytes.leak()).map_err(|error| {
        let file = file.display();
        Error::bad_input(format!("{file} is not a valid class file ({error}); compile it again"))
    })
}
