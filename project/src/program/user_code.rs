//! The globs of `--user-code`.

use classpath::ClassPath;
use wildmatch::WildMatch;

/// Says of a binary name whether one of the globs matches it.
pub(super) fn matcher(globs: &[String]) -> impl Fn(&str) -> bool + use<> {
    let globs: Vec<_> = globs.iter().map(|glob| WildMatch::new(&glob.replace('/', "."))).collect();
    move |class| globs.iter().any(|glob| glob.matches(class))
}

/// The globs that match no class of a class path, nor any in its fat jars.
pub fn unmatched_globs(mut globs: Vec<String>, class_path: &ClassPath) -> Vec<String> {
    globs.retain(|glob| {
        let matcher = matcher(std::slice::from_ref(glob));
        let matches = |name: &str| matcher(&name.replace('/', "."));
        !class_path.list_classes(usize::MAX).any(|class| matches(&class.name))
            && !class_path.nested_classes().any(|name| matches(name))
    });
    globs
}
