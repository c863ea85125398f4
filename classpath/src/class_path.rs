//! The search for a class through folders and jars, in the order that `java` takes.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Error;
use crate::folder;
use crate::jar::{self, Jar, NestedClasses};

/// The folders and jars of a program.
pub struct ClassPath {
    entries: Vec<PathBuf>,
    sources: Vec<Source>,
    /// Every answer so far: a class is leaked once, and stays the same if its file changes.
    answers: Mutex<FxHashMap<Box<str>, Option<Found>>>,
    nested: OnceLock<Vec<NestedClasses>>,
}

/// A class on the class path.
pub struct PathClass<'a> {
    pub bytes: &'static [u8],
    /// The folder or jar that holds it.
    pub entry: &'a Path,
    pub is_in_folder: bool,
}

/// A class file in a folder or a jar. An earlier entry may hide it.
pub struct ListedClass<'a> {
    /// In internal form.
    pub name: String,
    pub entry: &'a Path,
    pub is_in_folder: bool,
}

struct Source {
    path: PathBuf,
    /// `None` for a folder.
    jar: Option<Jar>,
}

#[derive(Clone, Copy)]
struct Found {
    bytes: &'static [u8],
    source: usize,
}

impl ClassPath {
    /// Opens folders and jars, and those that their manifests' `Class-Path` names. A missing entry
    /// is skipped, as `java` does. `release` selects from multi-release jars.
    pub fn open(entries: &[PathBuf], release: u16) -> Result<Self, Error> {
        let mut sources = Vec::new();
        let mut opened = FxHashSet::default();
        let mut pending: Vec<_> = entries.iter().rev().cloned().collect();
        while let Some(path) = pending.pop() {
            let Ok(real_path) = path.canonicalize() else { continue };
            if !opened.insert(real_path.clone()) {
                continue;
            }
            if real_path.is_dir() {
                sources.push(Source { path, jar: None });
            } else if real_path.is_file() {
                let jar = match Jar::open(&path, release) {
                    Err(_) if is_resource(&path) => continue,
                    opened => opened?,
                };
                pending.extend(jar.manifest().class_path(&real_path).into_iter().rev());
                sources.push(Source { path, jar: Some(jar) });
            }
        }
        Ok(Self {
            entries: entries.to_vec(),
            sources,
            answers: Mutex::default(),
            nested: OnceLock::new(),
        })
    }

    /// The entries that it was opened with: the value of `java.class.path`.
    pub fn entries(&self) -> &[PathBuf] {
        &self.entries
    }

    /// Looks up a class by its internal name.
    pub fn find_class(&self, name: &str) -> Result<Option<PathClass<'_>>, Error> {
        if is_class_name(name) { self.find_file(&format!("{name}.class")) } else { Ok(None) }
    }

    /// Looks up a class by the path of its file, which must be one that stays inside a folder.
    pub fn find_file(&self, file: &str) -> Result<Option<PathClass<'_>>, Error> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = match answers.get(file) {
            Some(&answer) => answer,
            None => *answers.entry(file.into()).or_insert(self.load(file)?),
        };
        Ok(answer.map(|Found { bytes, source }| {
            let Source { path, jar } = &self.sources[source];
            PathClass { bytes, entry: path, is_in_folder: jar.is_none() }
        }))
    }

    /// The class files of each entry in turn, sorted by name. It looks at no more than `allowance`
    /// files and folders in all, jars apart.
    pub fn list_classes(&self, mut allowance: usize) -> impl Iterator<Item = ListedClass<'_>> {
        self.sources.iter().flat_map(move |Source { path, jar }| {
            let mut names = Vec::new();
            match jar {
                Some(jar) => names = jar.class_names(),
                None => folder::add_class_names(path, "", &mut names, &mut allowance),
            }
            names.sort();
            let is_in_folder = jar.is_none();
            names.into_iter().map(move |name| ListedClass { name, entry: path, is_in_folder })
        })
    }

    /// The internal names of the classes that only the launcher of a fat jar can find.
    pub fn nested_classes(&self) -> impl Iterator<Item = &String> {
        self.nested().iter().flat_map(|it| it.in_folder.iter().chain(&it.in_jars))
    }

    /// Whether a class lies in a jar within a jar, and not among that one's own classes.
    pub fn is_in_nested_jar(&self, name: &str) -> bool {
        self.nested().iter().any(|it| it.in_jars.contains(name) && !it.in_folder.contains(name))
    }

    fn nested(&self) -> &[NestedClasses] {
        let jars = self.sources.iter().filter_map(|source| source.jar.as_ref());
        self.nested.get_or_init(|| jars.map(Jar::nested_classes).collect())
    }

    /// The first folder or jar with a class of a package, whose name is in internal form.
    pub fn find_package(&self, package: &str) -> Option<&Path> {
        if !package.is_empty() && !is_class_name(package) {
            return None;
        }
        let found = self.sources.iter().find(|source| match &source.jar {
            Some(jar) => jar.has_package(package),
            None => folder::has_classes(&source.path.join(package)),
        });
        found.map(|source| source.path.as_path())
    }

    /// Whether an entry has this folder, whose name ends in `/`.
    pub fn has_folder(&self, folder: &str) -> bool {
        self.sources.iter().any(|source| match &source.jar {
            Some(jar) => jar.has_folder(folder),
            None => source.path.join(folder).is_dir(),
        })
    }

    /// Few entries with the same classes, for a tool that would keep every jar open. Each run of
    /// jars becomes one jar in `scratch`.
    pub fn merged(&self, scratch: &Path) -> Result<Vec<PathBuf>, Error> {
        let runs = self.sources.chunk_by(|one, next| one.jar.is_some() && next.jar.is_some());
        let entry_for = |(number, run): (usize, &[Source])| {
            if let [only] = run {
                return Ok(only.path.clone());
            }
            let file = scratch.join(format!("libraries-{number}.jar"));
            jar::merge(run.iter().filter_map(|it| it.jar.as_ref()), &file).map_err(|error| {
                Error(format!("cannot merge the jars into {}: {error}", file.display()))
            })?;
            Ok(file)
        };
        runs.enumerate().map(entry_for).collect()
    }

    /// The manifest of an entry. It is empty for a folder, and for a jar that has none.
    pub fn manifest(&self, entry: &Path) -> &[u8] {
        let source = self.sources.iter().find(|source| source.path == entry);
        source.and_then(|source| source.jar.as_ref()).map_or(&[], Jar::manifest_bytes)
    }

    fn load(&self, file: &str) -> Result<Option<Found>, Error> {
        for (source, Source { path, jar }) in self.sources.iter().enumerate() {
            let bytes = match jar {
                Some(jar) => jar.read(file)?,
                None => folder::read(path, file)?,
            };
            if let Some(bytes) = bytes {
                return Ok(Some(Found { bytes: Box::leak(bytes.into_boxed_slice()), source }));
            }
        }
        Ok(None)
    }
}

/// Builds put files such as POMs and native libraries on a class path, and `java` passes over them.
/// With one of these endings, a file that is no archive is a mistake that the user should hear of.
fn is_resource(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    !["jar", "java", "class"].iter().any(|it| ending.eq_ignore_ascii_case(it))
}

/// A program can ask for any text, and only a class name is sure to stay inside a folder.
fn is_class_name(name: &str) -> bool {
    let is_forbidden =
        |c| matches!(c, '.' | ';' | '[' | '\0') || (cfg!(windows) && matches!(c, '\\' | ':'));
    name.split('/').all(|part| !part.is_empty() && !part.contains(is_forbidden))
}
