//! The classes of a class path that may hold tests.

use std::path::PathBuf;

use classpath::ClassPath;

/// A listing leaves out the variants in a multi-release jar, so any release will do.
const RELEASE: u16 = 17;

/// The classes in these folders that may hold tests, of their own or inherited.
pub fn candidates(folders: &[PathBuf]) -> Vec<String> {
    candidates_if(folders, &|_, is_in_folder| is_in_folder)
}

/// The same for folders and jars. `is_wanted` is also told whether the class lies in a folder.
pub fn candidates_if(entries: &[PathBuf], is_wanted: &dyn Fn(&str, bool) -> bool) -> Vec<String> {
    // The launch reports an entry that cannot be read.
    let Ok(class_path) = ClassPath::open(entries, RELEASE) else { return Vec::new() };
    let wanted = class_path.list_classes(usize::MAX).filter_map(|listed| {
        let class = listed.name.replace('/', ".");
        // A file without its own name belongs to another entry, which lies inside this one.
        let is_candidate = is_wanted(&class, listed.is_in_folder)
            && may_hold_tests(&class)
            && mentions(&class_path, &class, &listed.name);
        is_candidate.then_some(class)
    });
    let mut classes: Vec<String> = wanted.collect();
    classes.sort();
    classes.dedup();
    classes
}

/// For a class that JUnit cannot look into. The others may well lack an optional dependency.
pub fn looks_like_test(class_path: &ClassPath, class: &str) -> bool {
    let simple_name = class.rsplit('.').next().unwrap_or(class);
    simple_name.contains("Test")
        || simple_name.ends_with("IT")
        || mentions(class_path, class, "junit/")
}

/// False for local and anonymous classes, and for `package-info` and its like.
fn may_hold_tests(class: &str) -> bool {
    let mut nested = class.split('$').skip(1);
    !class.contains('-') && !nested.any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

fn mentions(class_path: &ClassPath, class: &str, text: &str) -> bool {
    let found = class_path.find_class(&class.replace('.', "/")).ok().flatten();
    found.is_some_and(|it| it.bytes.windows(text.len()).any(|part| part == text.as_bytes()))
}
