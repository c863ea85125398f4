//! Where build tools keep the sources of a folder of classes, or of a jar.

use std::fs;
use std::path::{Path, PathBuf};

pub const EXTENSIONS: [&str; 4] = ["java", "kt", "groovy", "scala"];
const LANGUAGES: [&str; 4] = ["java", "kotlin", "groovy", "scala"];
/// As far as from `build/classes/java/main` to its module.
const DEEPEST_OUTPUT: usize = 4;

/// The folders and jars to look in, the likeliest first. They need not exist.
pub fn roots_for(entry: &Path) -> Vec<PathBuf> {
    let mut roots = if entry.is_file() { source_jars(entry) } else { Vec::new() };
    roots.push(entry.to_owned());
    let own_set = match entry.file_name().and_then(|name| name.to_str()) {
        Some("test-classes") => "test",
        Some("classes") | None => "main",
        Some(name) => name,
    };
    for module in entry.ancestors().skip(1).take(DEEPEST_OUTPUT) {
        let src = module.join("src");
        let sets = [src.join(own_set), src.join("main")].into_iter().chain(children(&src));
        roots.extend(sets.flat_map(|set| LANGUAGES.map(|language| set.join(language))));
        roots.push(src);
        for generated in ["generated-sources", "generated-test-sources"] {
            roots.extend(children(&module.join(generated)));
        }
        let generators = children(&module.join("generated/sources"));
        roots.extend(generators.iter().map(|it| it.join("java").join(own_set)));
    }
    // What `javac -d out *.java` leaves.
    roots.extend(entry.parent().map(Path::to_owned));
    roots
}

/// Maven keeps it beside the jar, and Gradle's cache in a folder beside the jar's.
fn source_jars(jar: &Path) -> Vec<PathBuf> {
    let (Some(stem), Some(folder)) = (jar.file_stem(), jar.parent()) else { return Vec::new() };
    let name = format!("{}-sources.jar", stem.to_string_lossy());
    let siblings = folder.parent().map(children).unwrap_or_default();
    let folders = [folder.to_owned()].into_iter().chain(siblings);
    folders.map(|folder| folder.join(&name)).filter(|jar| jar.is_file()).collect()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort();
    children
}
