//! What a build tool says of one module. Both tools write this as JSON.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use classfile::ClassFile;
use classpath::ClassPath;
use serde::{Deserialize, Serialize};

use super::filter::ToolFilter;
use crate::argument_file;
use crate::classes::RELEASE;
use crate::classes::candidates;
use crate::error::Error;
use crate::selection::Selection;
use crate::setting::Variables;
use crate::testng::TestNg;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) build_folder: PathBuf,
    /// Files and folders, which need not exist.
    pub(crate) build_files: Vec<PathBuf>,
    pub(crate) sources: Vec<SourceFolder>,
    /// That of the sources, if the build declares one.
    pub(crate) encoding: Option<String>,
    pub(crate) tasks: Vec<TestTask>,
    /// Names the tests that no task has, such as Failsafe's.
    pub(crate) left_out: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// Why the module could not be described.
    problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceFolder {
    pub(crate) folder: PathBuf,
    /// Where Maven puts its classes or its copies.
    pub(crate) output: Option<PathBuf>,
}

/// An execution of Surefire, or one of Gradle's test tasks.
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
    pub(crate) frameworks: Vec<Framework>,
    pub(crate) included_engines: Vec<String>,
    pub(crate) excluded_engines: Vec<String>,
    /// The platform's tag expressions, JUnit 4's categories or TestNG's groups.
    included_tags: Vec<String>,
    excluded_tags: Vec<String>,
    #[serde(default)]
    pub(crate) tag_rule: TagRule,
    pub(crate) filter: ToolFilter,
    pub(crate) testng: TestNg,
    pub(crate) jvm_arguments: Vec<String>,
    pub(crate) environment: Variables,
    pub(crate) working_directory: PathBuf,
    pub(crate) jdk: Option<PathBuf>,
    #[serde(default)]
    pub(crate) build_files: Vec<PathBuf>,
}

/// What a task hands its classes to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Platform,
    /// It runs the tests of JUnit 3 too.
    Junit4,
    Testng,
}

/// What a task's tags mean to the tests of the platform.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TagRule {
    #[default]
    Plain,
    /// A category of JUnit 4 may be named without its package.
    WithSimpleNames,
    /// They are only TestNG's groups.
    Ignored,
}

impl Module {
    /// Those of all its test tasks together.
    pub fn class_path(&self) -> Result<ClassPath, Error> {
        let entries: Vec<_> = self.tasks.iter().flat_map(|task| task.class_path.clone()).collect();
        Ok(ClassPath::open(&entries, RELEASE)?)
    }

    /// Those that a plugin has described from inside a build, so that no tool has to be started.
    pub fn described_in(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut modules = Self::read_all(folder)?;
        modules.iter_mut().try_for_each(Self::complete)?;
        Ok(modules)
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

    pub(super) fn complete(&mut self) -> Result<(), Error> {
        self.require_jars()?;
        self.tasks.iter_mut().try_for_each(TestTask::complete)
    }

    fn require_jars(&self) -> Result<(), Error> {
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

    /// Reads the files that the tool would leave to the JVM of the tests.
    fn complete(&mut self) -> Result<(), Error> {
        for word in std::mem::take(&mut self.jvm_arguments) {
            self.build_files
                .extend(word.strip_prefix('@').map(|it| self.working_directory.join(it)));
            self.jvm_arguments.extend(argument_file::expand(&word, &self.working_directory)?);
        }
        if self.frameworks.contains(&Framework::Testng) {
            // With it, TestNG's tests would be the platform's.
            let name = |entry: &PathBuf| entry.file_name().unwrap_or_default().to_owned();
            self.class_path.retain(|it| !name(it).to_string_lossy().starts_with("testng-engine-"));
        }
        if !self.testng.suites.is_empty() {
            let suites = self.testng.read_suites(&ClassPath::open(&self.class_path, RELEASE)?)?;
            self.build_files.extend(suites.files);
            if self.frameworks == [Framework::Testng] {
                self.classes.clear();
            }
            self.classes.extend(suites.classes);
        }
        Ok(())
    }

    /// The included and the excluded ones. Those that the user asks for take the place of the
    /// first, and are lifted from the second.
    pub(crate) fn tags(&self, selection: &Selection) -> [Vec<String>; 2] {
        let asked = selection.included_tags();
        let is_asked_for = |tag: &&String| {
            asked.iter().any(|it| it.fits(std::slice::from_ref(tag)) && !it.fits(&[]))
        };
        [
            self.included_tags.iter().filter(|_| asked.is_empty()).cloned().collect(),
            self.excluded_tags.iter().filter(|tag| !is_asked_for(tag)).cloned().collect(),
        ]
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
