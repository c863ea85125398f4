//! What a build tool says of one module. Both tools write this as JSON.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use classfile::ClassFile;
use classpath::ClassPath;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::classes::RELEASE;
use crate::classes::candidates;
use crate::error::Error;
use crate::setting::Variables;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) build_folder: PathBuf,
    /// Files and folders, which need not exist.
    pub(crate) build_files: Vec<PathBuf>,
    pub(crate) sources: Vec<SourceFolder>,
    pub(crate) tasks: Vec<TestTask>,
    /// Why the module could not be described.
    problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceFolder {
    pub(crate) folder: PathBuf,
    /// Where Maven puts its classes or its copies.
    pub(crate) output: Option<PathBuf>,
}

/// An execution of Surefire, or Gradle's task `test`.
#[derive(Serialize, Deserialize)]
pub struct TestTask {
    pub(crate) class_path: Vec<PathBuf>,
    /// The entries that must exist.
    jars: Vec<PathBuf>,
    /// What the modules of this build have made.
    pub(crate) user_jars: Vec<PathBuf>,
    pub(crate) test_folders: Vec<PathBuf>,
    /// Those that the includes and excludes let through.
    pub(crate) classes: BTreeSet<String>,
    /// Globs over `pkg.Class.method`, as in Gradle's `filter`.
    included_tests: Vec<String>,
    excluded_tests: Vec<String>,
    pub(crate) included_tags: Vec<String>,
    pub(crate) excluded_tags: Vec<String>,
    pub(crate) jvm_arguments: Vec<String>,
    pub(crate) environment: Variables,
    pub(crate) working_directory: PathBuf,
    pub(crate) jdk: Option<PathBuf>,
    #[serde(default)]
    pub(crate) build_files: Vec<PathBuf>,
}

impl Module {
    /// Those of all its test tasks together.
    pub fn class_path(&self) -> Result<ClassPath, Error> {
        let entries: Vec<_> = self.tasks.iter().flat_map(|task| task.class_path.clone()).collect();
        Ok(ClassPath::open(&entries, RELEASE)?)
    }

    pub(super) fn read_all(folder: &Path) -> Result<Vec<Self>, Error> {
        let entries = fs::read_dir(folder).map_err(|error| Error::file("read", folder, error))?;
        let files: BTreeSet<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        files.iter().map(|file| Self::read(file)).collect()
    }

    fn read(file: &Path) -> Result<Self, Error> {
        let bytes = fs::read(file).map_err(|error| Error::file("read", file, error))?;
        let module: Self = serde_json::from_slice(&bytes).map_err(|error| {
            Error::bad_input(format!("the build tool's description is not understood: {error}"))
        })?;
        match &module.problem {
            Some(problem) => Err(Error::bad_input(format!(
                "cannot find out how the tests of {} run: {problem}",
                module.name
            ))),
            None => Ok(module),
        }
    }

    pub(super) fn require_jars(&self) -> Result<(), Error> {
        match self.tasks.iter().flat_map(|task| &task.jars).find(|jar| !jar.exists()) {
            Some(jar) => Err(Error::bad_input(format!(
                "the tests of {} need {}, which does not exist",
                self.name,
                jar.display()
            ))),
            None => Ok(()),
        }
    }

    /// The test classes that the build has compiled from a file.
    pub(crate) fn classes_from(&self, file: &Path, task: &TestTask) -> Vec<String> {
        let places: Vec<&Path> =
            self.sources.iter().filter_map(|it| file.strip_prefix(&it.folder).ok()).collect();
        let files: HashSet<PathBuf> =
            task.test_folders.iter().flat_map(|folder| class_files_of(&places, folder)).collect();
        let mut classes = candidates(&task.test_folders);
        classes.retain(|class| task.file_of(class).is_some_and(|file| files.contains(&file)));
        classes
    }
}

impl TestTask {
    pub(crate) fn file_of(&self, class: &str) -> Option<PathBuf> {
        let place = class.replace('.', "/") + ".class";
        self.test_folders.iter().map(|folder| folder.join(&place)).find(|file| file.is_file())
    }

    /// `test` is `pkg.Class#method`.
    pub(crate) fn filter_admits(&self, test: &str) -> bool {
        let test = test.split('[').next().unwrap_or(test);
        let outer_classes = test.match_indices(['$', '#']).map(|(end, _)| &test[..end]);
        let whole = test.replace('#', ".");
        let names: Vec<&str> = outer_classes.chain([whole.as_str()]).collect();
        let package = test.split('#').next().and_then(|it| it.rfind('.')).map_or(0, |dot| dot + 1);
        let matches = |glob: &String| {
            // Gradle takes a glob that starts with a capital for a simple name.
            let starts = [0, if glob.starts_with(char::is_uppercase) { package } else { 0 }];
            let glob = WildMatch::new(glob);
            names.iter().any(|name| {
                starts.iter().filter_map(|&at| name.get(at..)).any(|it| glob.matches(it))
            })
        };
        (self.included_tests.is_empty() || self.included_tests.iter().any(matches))
            && !self.excluded_tests.iter().any(matches)
    }
}

/// The class files in `output` that come from the sources at `places`, such as `pkg/Name.java`.
pub(super) fn class_files_of(places: &[&Path], output: &Path) -> Vec<PathBuf> {
    let places: HashSet<&Path> = places.iter().copied().collect();
    let packages: BTreeSet<&Path> = places.iter().filter_map(|place| place.parent()).collect();
    let in_package = |package: &Path| {
        let files = fs::read_dir(output.join(package)).into_iter().flatten().flatten();
        let mut files: Vec<PathBuf> = files.map(|entry| entry.path()).collect();
        files.retain(|file| source_of(file).is_some_and(|it| places.contains(&*package.join(it))));
        files
    };
    packages.into_iter().flat_map(in_package).collect()
}

fn source_of(file: &Path) -> Option<String> {
    let stem = file.file_name()?.to_str()?.strip_suffix(".class")?;
    let class = ClassFile::parse(fs::read(file).ok()?.leak()).ok();
    match class.and_then(|class| class.source_file()) {
        Some(name) => Some(name.to_owned()),
        None => Some(format!("{}.java", stem.split('$').next()?)),
    }
}
