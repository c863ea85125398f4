//! What TestNG must know of a whole run to check one class of it. The support class `TestNgSuites`
//! reads that from system properties, so a trace records it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use classfile::ClassFile;
use classpath::ClassPath;
use serde::{Deserialize, Serialize};

use crate::classes::{candidates_if, lineage};
use crate::error::Error;

const ANNOTATIONS: &str = "Lorg/testng/annotations/";
/// What these say holds for the other classes of a suite too.
const SHARED: [&str; 8] = [
    "BeforeSuite",
    "AfterSuite",
    "BeforeTest",
    "AfterTest",
    "BeforeGroups",
    "AfterGroups",
    "Listeners",
    "ObjectFactory",
];

/// What a build, or the command line, tells TestNG.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TestNg {
    /// With any, they say which classes run.
    pub suites: Vec<PathBuf>,
    /// The names of the `<test>`s to run; none for all.
    tests: Vec<String>,
    listeners: Vec<String>,
    object_factory: Option<String>,
    #[serde(skip)]
    pub groups: [Vec<String>; 2],
}

impl TestNg {
    pub fn of_suites(suites: &[PathBuf]) -> Self {
        Self { suites: suites.to_vec(), ..Self::default() }
    }

    /// The suite files, with those that they name, and the classes in all of them.
    pub fn read_suites(&self, class_path: &ClassPath) -> Result<Suites, Error> {
        let mut found = Suites::default();
        let mut pending = self.suites.clone();
        while let Some(file) = pending.pop() {
            let file =
                file.canonicalize().map_err(|it| Error::file("read the suite", &file, it))?;
            if found.files.insert(file.clone()) {
                found.add(&file, class_path, &mut pending)?;
            }
        }
        Ok(found)
    }

    /// `classes` are all that would run if none were selected. Without a suite file, TestNG would be
    /// given only those that are `selected`, so the set-up and the listeners of the others do not hold.
    pub fn properties(
        &self,
        class_path: &ClassPath,
        classes: &[String],
        selected: &[String],
    ) -> Vec<(String, String)> {
        let selected: HashSet<&String> = selected.iter().collect();
        let is_given = |class: &String| !self.suites.is_empty() || selected.contains(class);
        let survey = Survey::of(class_path, classes, &is_given);
        let needs_classes = survey.has_dependencies || !survey.shared.is_empty();
        let [groups, excluded_groups] = &self.groups;
        let settings = [
            ("tests", self.tests.join(",")),
            ("listeners", self.listeners.join(",")),
            ("object-factory", self.object_factory.clone().unwrap_or_default()),
            ("groups", groups.join(",")),
            ("excluded-groups", excluded_groups.join(",")),
            ("shared", Vec::from_iter(survey.shared).join(",")),
            ("classes", if needs_classes { survey.classes.join(",") } else { String::new() }),
            (
                "unselected",
                if survey.has_dependencies { survey.unselected.join(",") } else { String::new() },
            ),
            ("has-factories", if survey.has_factories { "true" } else { "" }.to_owned()),
        ];
        let suites = self.suites.iter().enumerate();
        let suites =
            suites.map(|(number, it)| (format!("suite.{number}"), it.display().to_string()));
        let all = settings.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(suites);
        let set = all.filter(|(_, value)| !value.is_empty());
        set.map(|(name, value)| (format!("heddle.testng.{name}"), value)).collect()
    }
}

pub(crate) fn is_on(class_path: &ClassPath) -> bool {
    matches!(class_path.find_class("org/testng/TestNG"), Ok(Some(_)))
}

#[derive(Default)]
pub(crate) struct Suites {
    pub files: BTreeSet<PathBuf>,
    /// TestNG decides which of them run.
    pub classes: BTreeSet<String>,
}

impl Suites {
    fn add(
        &mut self,
        file: &Path,
        class_path: &ClassPath,
        pending: &mut Vec<PathBuf>,
    ) -> Result<(), Error> {
        if file.extension().is_some_and(|it| it == "yaml" || it == "yml") {
            self.classes.extend(candidates_if(class_path, &|_, listed| listed.is_in_folder));
            return Ok(());
        }
        let bytes = fs::read(file).map_err(|error| Error::file("read the suite", file, error))?;
        let text = String::from_utf8_lossy(&bytes);
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let refusal = |cause: String| {
            let file = file.display();
            Error::bad_input(format!("{file} is not a suite of TestNG's: {cause}"))
        };
        let suite = roxmltree::Document::parse_with_options(&text, options)
            .map_err(|error| refusal(error.to_string()))?;
        if !suite.root_element().has_tag_name("suite") {
            return Err(refusal("its root is no <suite>".to_owned()));
        }
        let values = |element: &'static str, attribute: &'static str| {
            let elements = suite.descendants().filter(move |it| it.has_tag_name(element));
            elements.filter_map(move |it| it.attribute(attribute)).map(str::trim)
        };
        self.classes.extend(values("class", "name").map(str::to_owned));
        for package in values("package", "name") {
            self.classes.extend(candidates_if(class_path, &|class, _| is_in(class, package)));
        }
        let folder = file.parent().unwrap_or(file);
        pending.extend(values("suite-file", "path").map(|path| folder.join(path)));
        Ok(())
    }
}

fn is_in(class: &str, package: &str) -> bool {
    let own = class.rsplit_once('.').map_or("", |it| it.0);
    match package.strip_suffix(".*") {
        Some("") => true,
        Some(outer) => {
            own.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        }
        None => own == package,
    }
}

/// How the classes of a run bear on each other.
#[derive(Default)]
struct Survey {
    /// Those that have, or inherit, one of TestNG's annotations.
    classes: Vec<String>,
    /// The same among those that TestNG is given only if a test depends on them.
    unselected: Vec<String>,
    /// Those that declare something of [`SHARED`].
    shared: BTreeSet<String>,
    has_dependencies: bool,
    has_factories: bool,
}

impl Survey {
    fn of(class_path: &ClassPath, classes: &[String], is_given: &dyn Fn(&String) -> bool) -> Self {
        let mut survey = Self::default();
        for class in classes {
            let mut is_testng = false;
            for declaring in lineage(class_path, &class.replace('.', "/")) {
                let names = annotations(&declaring);
                is_testng |= !names.is_empty();
                survey.has_factories |= names.contains("Factory");
                survey.has_dependencies |= declaring.bytes.windows(9).any(|it| it == b"dependsOn");
                if is_given(class) && SHARED.iter().any(|name| names.contains(name)) {
                    survey.shared.insert(declaring.name.replace('/', "."));
                }
            }
            let list = if is_given(class) { &mut survey.classes } else { &mut survey.unselected };
            list.extend(is_testng.then(|| class.clone()));
        }
        survey
    }
}

/// The simple names of TestNG's, on a class and on its methods.
fn annotations(class: &ClassFile) -> HashSet<&'static str> {
    let places = class.methods.iter().map(|it| &it.attributes).chain([&class.attributes]);
    let all = places.flat_map(|attributes| class.annotations(attributes));
    all.filter_map(|it| it.descriptor.strip_prefix(ANNOTATIONS)?.strip_suffix(';')).collect()
}
