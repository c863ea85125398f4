//! The ways to name a program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use classpath::Jdk;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::javac::Compilation;
use super::source::{self, Compiled};
use crate::classes::read_class;
use crate::error::Error;
use crate::files::{absolute, root_above};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A binary name.
    Class(String),
    Source(PathBuf),
    ClassFile(PathBuf),
    Jar(PathBuf),
    /// The JUnit tests of the classes that the arguments name, or of a `.java` file.
    Tests(Option<PathBuf>),
}

pub struct Resolved {
    /// A binary name.
    pub main_class: String,
    /// The folder or jar that goes before the class path.
    pub entry: Option<PathBuf>,
    /// Holds what was compiled from a source, and deletes it when dropped.
    pub _compiled: Option<TempDir>,
}

impl Target {
    pub fn named(word: &OsStr) -> Result<Self, Error> {
        let path = Path::new(word);
        Ok(match (path.extension().and_then(OsStr::to_str), word.to_str()) {
            (Some("java"), _) => Self::Source(absolute(path)?),
            (Some("class"), _) => Self::ClassFile(absolute(path)?),
            (Some("jar" | "JAR"), _) => Self::Jar(absolute(path)?),
            (_, Some(name)) if !name.split(['.', '/']).any(str::is_empty) => {
                Self::Class(name.replace('/', "."))
            }
            _ => return Err(not_a_target(path)),
        })
    }

    pub fn resolve(&self, jdk: &Jdk, compilation: Compilation) -> Result<Resolved, Error> {
        Ok(match self {
            Self::Class(name) => {
                Resolved { main_class: name.clone(), entry: None, _compiled: None }
            }
            Self::Source(file) => source::compile(file, jdk, compilation)?.into(),
            Self::Tests(file) => {
                let main_class = runtime_stubs::TEST_DRIVER.to_owned();
                match file {
                    Some(file) => {
                        Resolved { main_class, ..source::compile(file, jdk, compilation)?.into() }
                    }
                    None => Resolved { main_class, entry: None, _compiled: None },
                }
            }
            Self::ClassFile(file) => resolve_class_file(file)?,
            Self::Jar(file) => Resolved {
                main_class: classpath::main_class_of_jar(file)?,
                entry: Some(file.clone()),
                _compiled: None,
            },
        })
    }
}

impl From<Compiled> for Resolved {
    fn from(Compiled { main_class, classes, scratch }: Compiled) -> Self {
        Self { main_class, entry: Some(classes), _compiled: Some(scratch) }
    }
}

pub fn not_a_target(path: &Path) -> Error {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let advice = match &ending[..] {
        _ if path.is_dir() => {
            "It is a folder: name the .java file that has the main method, or give a folder of \
             classes with -cp and name the class. `heddle test` checks the tests of a project"
        }
        "java" | "class" | "jar" => "Rename the file so that its ending is in lower case",
        "kt" | "scala" | "groovy" | "clj" => {
            "Heddle compiles only Java: compile it, give its classes and libraries with -cp, and \
             name the main class"
        }
        "war" | "zip" => "Put -jar before an archive that `java -jar` can run",
        "xml" | "gradle" | "kts" => {
            "`heddle test` checks the tests of the project that you stand in"
        }
        _ => "Name a class with its package, as in pkg.Main, and give its folder or jar with -cp",
    };
    Error::bad_input(format!(
        "the target '{}' is not a class name, nor a .java, .class, .jar or .jpf file. {advice}",
        path.display()
    ))
}

pub fn resolve_class_file(file: &Path) -> Result<Resolved, Error> {
    let name = read_class(file)?.name;
    let main_class = name.replace('/', ".");
    let place = format!("{name}.class");
    let root = root_above(file, Path::new(&place)).ok_or_else(|| {
        Error::bad_input(format!(
            "{} holds the class {main_class}, so its path must end in {place}; \
             `javac -d FOLDER` lays classes out that way",
            file.display()
        ))
    })?;
    Ok(Resolved { main_class, entry: Some(root), _compiled: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ending_tells_the_kind_of_target() {
        let here = std::env::current_dir().unwrap();
        let named = |word: &str| Target::named(word.as_ref()).ok();
        assert_eq!(named("pkg/Main"), Some(Target::Class("pkg.Main".into())));
        assert_eq!(named("pkg.Main$1"), Some(Target::Class("pkg.Main$1".into())));
        assert_eq!(named("./a/B.java"), Some(Target::Source(here.join("a/B.java"))));
        assert_eq!(named("B.class"), Some(Target::ClassFile(here.join("B.class"))));
        assert_eq!(named("app-1.0.jar"), Some(Target::Jar(here.join("app-1.0.jar"))));
        for word in ["", ".", "../Main", "/tmp/Main", "classes/"] {
            assert_eq!(named(word), None, "{word}");
        }
    }
}
