//! What a class path lacks, and where the user will find it.

use std::path::{Path, PathBuf};

use classpath::{ClassPath, Jdk, LAUNCHER_FOLDERS};
use runtime_stubs::{JUNIT_PACKAGES, STRESS_TEST_ANNOTATION};

use crate::classes::{RELEASE, has_tests, lineage, load, simple_name};
use crate::error::Error;
use crate::likeness::most_like;

/// Where builds and people put classes and sources, from the current folder.
const CLASS_FOLDERS: [&str; 6] =
    ["target/classes", "build/classes/java/main", "out", "bin", "classes", "build"];
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "src/main/java"];
const TEST_FOLDER: &str = "src/test/java";

/// The current folder is the default class path, and may be a whole home.
const MOST_FILES_SEARCHED: usize = 20_000;
const MOST_ENTRIES_SHOWN: usize = 20;

/// Refuses a main class that is not there, and one that is meant for `heddle test`.
pub fn require_program(class: &str, class_path: &ClassPath, jdk: &Jdk) -> Result<(), Error> {
    let classes = lineage(class_path, &class.replace('.', "/"));
    let has_main = classes.iter().flat_map(|it| &it.methods).any(|method| method.name == "main");
    if !has_main && has_tests(class_path, class) {
        return Err(Error::TestClass(class.to_owned()));
    }
    require_class(class, class_path, jdk)
}

/// Says where a class was looked for, if it is not there.
pub fn require_class(class: &str, class_path: &ClassPath, jdk: &Jdk) -> Result<(), Error> {
    let name = class.replace('.', "/");
    if let Some(found) = class_path.find_class(&name)? {
        return match load(class_path, &name).filter(|it| it.name != name) {
            Some(other) => Err(Error::bad_input(format!(
                "{name}.class in {} holds the class {}. Name the class in that way, and give -cp \
                 the folder from which {}.class leads to it",
                found.entry.display(),
                other.name.replace('/', "."),
                other.name,
            ))),
            None => Ok(()),
        };
    }
    if jdk.find_class(&name)?.is_some() {
        return Ok(());
    }
    let (entries, advice) = (listed(class_path), advice(&name, class_path));
    Err(Error::bad_input(format!("cannot find the class {class}; {entries}\n{advice}")))
}

/// Refuses a class path on which no test could run, before anything is compiled or started.
pub fn require_framework(class_path: &ClassPath) -> Result<(), Error> {
    if has_framework(class_path) {
        return Ok(());
    }
    let with_jars = |folder: &&PathBuf| {
        let jars = classpath::expand(&folder.join("*").to_string_lossy());
        ClassPath::open(&jars, RELEASE).is_ok_and(|it| has_framework(&it))
    };
    let advice = match class_path.entries().iter().find(with_jars) {
        Some(folder) => format!(
            "The jars in {} count only if `/*` follows that folder in -cp.",
            folder.display()
        ),
        None => {
            "Give the jars of the framework with -cp too, as in -cp 'classes:lib/*'. A program \
                 with a main method is checked with `heddle check`."
                .to_owned()
        }
    };
    Err(Error::NoFramework(format!("{}\n{advice}", listed(class_path))))
}

fn has_framework(class_path: &ClassPath) -> bool {
    let of_jcstress = STRESS_TEST_ANNOTATION.trim_matches(['L', ';']);
    JUNIT_PACKAGES.iter().any(|package| class_path.has_folder(package))
        || load(class_path, of_jcstress).is_some()
}

fn listed(class_path: &ClassPath) -> String {
    let mut entries = Vec::from_iter(class_path.entries().iter().map(|it| (it.exists(), it)));
    let hidden = entries.len().saturating_sub(MOST_ENTRIES_SHOWN);
    if hidden > 0 {
        // Those that are missing tell most.
        entries.sort_by_key(|it| it.0);
    }
    let lines = entries.iter().take(MOST_ENTRIES_SHOWN).map(|(exists, entry)| {
        format!("\n  {}{}", entry.display(), if *exists { "" } else { " (does not exist)" })
    });
    match (lines.collect::<String>(), hidden) {
        (none, _) if none.is_empty() => "the class path is empty, since `*` matches no jar.".into(),
        (lines, 0) => format!("the class path is:{lines}"),
        (lines, _) => format!("the class path is:{lines}\n  and {hidden} more"),
    }
}

/// `name` is in internal form.
fn advice(name: &str, class_path: &ClassPath) -> String {
    let has = |name: &str| matches!(class_path.find_class(name), Ok(Some(_)));
    if let Some(folder) = LAUNCHER_FOLDERS.into_iter().find(|it| has(&format!("{it}/{name}"))) {
        return format!(
            "It lies under {folder}, where `java -cp` does not look either. Unpack the archive, \
             and give that folder and the jars in `lib` beside it with -cp."
        );
    }
    if Path::new(TEST_FOLDER).join(format!("{name}.java")).is_file() {
        return "It is among the project's tests, which `heddle test` builds and checks without -cp."
            .to_owned();
    }
    let is_compiled_in = |folder: &&str| Path::new(folder).join(format!("{name}.class")).is_file();
    if let Some(folder) = CLASS_FOLDERS.into_iter().find(is_compiled_in) {
        return format!("It lies in {folder}; give that folder with -cp.");
    }
    let roots = SOURCE_FOLDERS.iter().map(PathBuf::from).chain(class_path.entries().to_vec());
    if let Some(source) = roots.map(|it| it.join(format!("{name}.java"))).find(|it| it.is_file()) {
        return format!("Name {} as the target to have it compiled.", source.display());
    }
    let class = name.replace('/', ".");
    if let Some((outer, member)) = class.rsplit_once('.').filter(|it| has(&it.0.replace('.', "/")))
    {
        return match has(&format!("{}${member}", outer.replace('.', "/"))) {
            true => format!("A nested class is named {outer}${member}, in quotes for the shell."),
            false => format!("{outer} is a class, and one of its tests is named {outer}#{member}."),
        };
    }
    // Among the many classes of libraries, some name is like any other.
    let simple = simple_name(&class);
    let candidates = class_path.list_classes(MOST_FILES_SEARCHED).filter_map(|it| {
        let class = it.name.replace('/', ".");
        (it.is_in_folder || simple_name(&class) == simple).then_some(class)
    });
    match most_like(simple, candidates, |it| simple_name(it)) {
        // Its own name, since the folder of its package may lie below an entry.
        Some(like) => {
            let own = load(class_path, &like.replace('.', "/")).map(|it| it.name.replace('/', "."));
            match own.filter(|own| *own != like) {
                Some(own) => format!(
                    "The class {own} lies in {}.class; give the folder of its package's root with -cp.",
                    like.replace('.', "/")
                ),
                None => format!("Did you mean {like}?"),
            }
        }
        None => "Give the name with its package, and its folder or jar with -cp.".to_owned(),
    }
}
