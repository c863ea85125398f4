//! From what the user named to what the JVM launches.

mod complaints;
mod javac;
mod jvm_arguments;
mod missing;
mod neighbours;
mod outline;
mod services;
mod source;
mod target;
mod user_code;

use std::ffi::OsStr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use checker::Suite;
use classpath::{ClassPath, Jdk};
use javac::Compilation;
use jvm_arguments::JvmArguments;
pub use jvm_arguments::ModuleOption;
use missing::{require_class, require_framework, require_program};
use serde::{Deserialize, Serialize};
use target::{Resolved, Target};
use tempfile::TempDir;
pub use user_code::unmatched_globs;
use vm::{ClockSetting, Environment, Launch};

use crate::classes::{RELEASE, candidates, candidates_if, class_named_by, jar_of};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::files::absolute;
use crate::selection::Selection;
use crate::sources::Sources;
use crate::testng::{self, TestNg};

/// A program as the user described it, but with absolute paths. A trace records this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    target: Target,
    /// Without the entry that the target itself brings.
    pub class_path: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source_path: Vec<PathBuf>,
    /// That of the sources.
    #[serde(default, skip_serializing_if = "Encoding::is_default")]
    pub encoding: Encoding,
    arguments: Vec<String>,
    properties: Vec<(String, String)>,
    processors: NonZeroU32,
    /// Nobody has asked for that number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    may_vary_processors: bool,
    clock: ClockSetting,
    user_code: Vec<String>,
    /// Those of sibling modules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    user_jars: Vec<PathBuf>,
    /// The classes whose jars are the user's: the main class, or some of the selected tests. They
    /// stand for the jars since a replay may be given another class path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    user_jars_of: Vec<String>,
    /// See [`Launch::has_embedded_libraries`]. The traces of the first release have none.
    #[serde(default)]
    has_embedded_libraries: bool,
    /// Whether the services that `module-info` declares count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_modular: bool,
}

/// What `java` would be told besides the main class and its arguments.
#[derive(Clone)]
pub struct JavaOptions {
    /// As for `java -cp`. Without it, `CLASSPATH` counts.
    pub class_path: Option<String>,
    /// Folders and jars with sources, in the same form.
    pub source_path: Option<String>,
    /// That of the sources. Without it, the build's counts, and then UTF-8.
    pub encoding: Option<Encoding>,
    pub properties: Vec<(String, String)>,
    pub module_options: Vec<(ModuleOption, String)>,
    pub processors: Option<NonZeroU32>,
    /// Globs for further classes that count as the user's code.
    pub user_code: Vec<String>,
}

pub(crate) enum Tests {
    Classes(Vec<String>),
    /// A `.java` file that the build does not compile.
    Source(PathBuf),
}

impl Program {
    /// `word` names a class, or a `.java`, `.class` or `.jar` file.
    pub fn new(word: &OsStr, arguments: Vec<String>, options: JavaOptions) -> Result<Self, Error> {
        let target = Target::named(word)?;
        let mut program = Self::of(target, arguments, options);
        // `-cp out pkg/Main.class` names a class of the class path, and no file in this folder.
        if matches!(&program.target, Target::ClassFile(file) if !file.exists()) {
            let name = class_named_by(&word.to_string_lossy());
            let by_name = Self { target: Target::Class(name), ..program.clone() };
            if by_name.home().is_some() {
                program = by_name;
            }
        }
        if let Target::Class(main_class) = &program.target {
            // A file or a folder may well share its name with the class.
            if Path::new(word).exists()
                && program.home().is_none()
                && !Path::new(word).with_extension("java").is_file()
            {
                return Err(target::not_a_target(word.as_ref()));
            }
            program.user_jars_of.push(main_class.clone());
        }
        Ok(program)
    }

    /// As for `java -jar`, whatever the name of the file ends in.
    pub fn of_jar(
        file: &Path,
        arguments: Vec<String>,
        options: JavaOptions,
    ) -> Result<Self, Error> {
        Ok(Self::of(Target::Jar(absolute(file)?), arguments, options))
    }

    /// The suite that holds the selected tests.
    pub fn of_tests(options: JavaOptions, selection: &Selection) -> Result<Self, Error> {
        let mut program = Self::of(Target::Tests(selection.source.clone()), Vec::new(), options);
        let class_path = ClassPath::open(&program.class_path, RELEASE)?;
        require_framework(&class_path)?;
        if selection.source.is_none() {
            let in_folders = std::iter::once_with(|| candidates(&program.class_path)).flatten();
            selection.require_classes(&class_path, in_folders)?;
            let testng = TestNg::of_suites(&selection.suites);
            let mut all = testng.read_suites(&class_path)?.classes;
            if selection.suites.is_empty() {
                program.arguments =
                    selection.classes_in(&class_path, &user_code::matcher(&program.user_code));
            } else {
                program.arguments = selection.classes_among(&all, &|_| false);
            }
            if selection.suites.is_empty() && testng::is_on(&class_path) {
                all.extend(candidates_if(&class_path, &|_, listed| listed.is_in_folder));
                all.extend(program.arguments.iter().cloned());
            }
            program.follow_classes(&class_path, selection, &testng, &Vec::from_iter(all));
        }
        Ok(program)
    }

    /// Notes the jars that hold the selected tests, and what TestNG must know of `all` classes.
    pub(crate) fn follow_classes(
        &mut self,
        class_path: &ClassPath,
        selection: &Selection,
        testng: &TestNg,
        all: &[String],
    ) {
        self.user_jars_of = selection.one_class_of_each_jar(class_path, &self.arguments);
        if testng::is_on(class_path) {
            self.properties.splice(..0, testng.properties(class_path, all, &self.arguments));
        }
    }

    /// Some of the tests of a module, which has no use for `-cp`.
    pub(crate) fn of_module(options: JavaOptions, class_path: Vec<PathBuf>, tests: Tests) -> Self {
        let (target, arguments) = match tests {
            Tests::Classes(classes) => (Target::Tests(None), classes),
            Tests::Source(file) => (Target::Tests(Some(file)), Vec::new()),
        };
        let is_modular = class_path.iter().any(|it| it.join("module-info.class").is_file());
        Self { class_path, is_modular, ..Self::of(target, arguments, options) }
    }

    /// Follows the way in which a build starts its JVM. The user's own options stay on top.
    pub fn in_build(mut self, jvm_arguments: &[String], user_jars: &[PathBuf]) -> Self {
        let JvmArguments { properties, module_options, processors, has_module_path } =
            JvmArguments::of_build(jvm_arguments);
        self.properties.splice(..0, properties);
        module_options.into_iter().for_each(|(kind, it)| kind.add_to(&mut self.properties, it));
        if let Some(count) = processors.filter(|_| self.may_vary_processors) {
            (self.processors, self.may_vary_processors) = (count, false);
        }
        self.is_modular |= has_module_path;
        self.user_jars = self.class_path.clone();
        self.user_jars.retain(|entry| user_jars.contains(entry) && entry.is_file());
        self
    }

    fn of(target: Target, arguments: Vec<String>, options: JavaOptions) -> Self {
        let JavaOptions {
            class_path,
            source_path,
            encoding,
            mut properties,
            module_options,
            processors,
            user_code,
        } = options;
        module_options.into_iter().for_each(|(kind, value)| kind.add_to(&mut properties, value));
        let class_path = match (class_path, &target) {
            (Some(explicit), _) => classpath::expand(&explicit),
            // As for `java -jar`, the environment has no say.
            (None, Target::Jar(_)) => Vec::new(),
            (None, _) => classpath::expand(&std::env::var("CLASSPATH").unwrap_or_default()),
        };
        Self {
            target,
            class_path,
            source_path: source_path.as_deref().map_or(Vec::new(), classpath::expand),
            encoding: encoding.unwrap_or_default(),
            arguments,
            properties,
            processors: processors.unwrap_or(NonZeroU32::new(2).expect("it is not zero")),
            may_vary_processors: processors.is_none(),
            clock: ClockSetting::today(),
            user_code,
            user_jars: Vec::new(),
            user_jars_of: Vec::new(),
            has_embedded_libraries: true,
            is_modular: false,
        }
    }

    /// The file or the folder that holds the program, if it is still there.
    pub fn home(&self) -> Option<PathBuf> {
        let class = match &self.target {
            Target::Class(class) => class,
            Target::Tests(None) => self.arguments.first()?,
            Target::Source(file)
            | Target::ClassFile(file)
            | Target::Jar(file)
            | Target::Tests(Some(file)) => {
                return file.is_file().then(|| file.clone());
            }
        };
        let class_path = ClassPath::open(&self.class_path, 0).ok()?;
        Some(class_path.find_class(&class.replace('.', "/")).ok()??.entry.to_owned())
    }

    pub(crate) fn sources(&self, working_directory: Option<PathBuf>) -> Sources {
        let (source, entry) = match &self.target {
            Target::Source(file) | Target::Tests(Some(file)) => (Some(file.clone()), None),
            Target::Class(_) | Target::Tests(None) => (None, None),
            Target::Jar(file) => (None, Some(file.clone())),
            Target::ClassFile(file) => {
                (None, target::resolve_class_file(file).ok().and_then(|it| it.entry))
            }
        };
        let class_path = entry.into_iter().chain(self.class_path.iter().cloned()).collect();
        Sources::new(source, self.source_path.clone(), class_path, working_directory)
            .encoded_in(self.encoding.clone())
    }

    /// Finds the main class, and compiles it if need be. The launcher must outlive the launch.
    pub(crate) fn launch(
        &self,
        jdk: Jdk,
        environment: Environment,
    ) -> Result<(Launch, Launcher<'_>), Error> {
        // A build may give relative entries.
        let directory = environment.working_directory.clone().unwrap_or_default();
        let class_path: Vec<_> = self.class_path.iter().map(|it| directory.join(it)).collect();
        let module_options = &ModuleOption::for_javac(&self.properties);
        let compilation =
            Compilation { class_path: &class_path, module_options, encoding: &self.encoding };
        let found = self.target.resolve(&jdk, compilation)?;
        let services = self.is_modular.then(|| services::declare(&class_path, &jdk));
        let services = services.transpose()?;
        let launcher = Launcher {
            program: self,
            found,
            class_path,
            services,
            environment,
            jdk: jdk.home().to_owned(),
        };
        Ok((launcher.launch(jdk)?, launcher))
    }
}

/// A program that is ready to launch. Dropping it deletes what was compiled.
pub struct Launcher<'a> {
    program: &'a Program,
    found: Resolved,
    /// That of the program, from its working directory.
    class_path: Vec<PathBuf>,
    services: Option<TempDir>,
    environment: Environment,
    jdk: PathBuf,
}

impl Launcher<'_> {
    pub fn launch_again(&self) -> Result<Launch, Error> {
        self.launch(Jdk::locate(Some(&self.jdk))?)
    }

    /// Boots another VM for a suite.
    pub fn boot_suite(&self) -> Result<Suite, Error> {
        boot_suite(self.launch_again()?)
    }

    /// The classes in which a suite's tests are.
    pub(crate) fn test_classes(&self, launch: &Launch) -> Result<Vec<String>, Error> {
        let named = &self.program.arguments;
        named.iter().try_for_each(|class| require_class(class, &launch.class_path, &launch.jdk))?;
        Ok([named.clone(), candidates(self.found.entry.as_slice())].concat())
    }

    fn launch(&self, jdk: Jdk) -> Result<Launch, Error> {
        let Self { program, found, .. } = self;
        let mut entries: Vec<_> = found.entry.iter().chain(&self.class_path).cloned().collect();
        entries.extend(self.services.iter().map(|folder| folder.path().to_owned()));
        let class_path = ClassPath::open(&entries, jdk.release())?;
        // What a test does must not depend on which others were selected.
        let mut arguments = Vec::new();
        if !matches!(program.target, Target::Tests(_)) {
            require_program(&found.main_class, &class_path, &jdk)?;
            arguments.clone_from(&program.arguments);
        }
        let target_jar = found.entry.iter().filter(|_| matches!(program.target, Target::Jar(_)));
        let mut properties = program.properties.clone();
        for jar in target_jar.clone() {
            let options = jvm_arguments::of_manifest(jar, &jdk)?;
            options.into_iter().for_each(|(kind, value)| kind.add_to(&mut properties, value));
        }
        let holders = program.user_jars_of.iter().filter_map(|class| jar_of(&class_path, class));
        let user_jars = target_jar.chain(&program.user_jars).cloned();
        let user_jars = user_jars.chain(holders.map(Path::to_owned)).collect();
        Ok(Launch {
            boot_cache: crate::boot_cache::for_jdk(&jdk),
            jdk,
            class_path,
            main_class: found.main_class.clone(),
            arguments,
            properties,
            environment: self.environment.clone(),
            processors: program.processors.get(),
            may_vary_processors: program.may_vary_processors,
            clock: program.clock,
            user_jars,
            has_embedded_libraries: program.has_embedded_libraries,
            is_user_code: Box::new(user_code::matcher(&program.user_code)),
        })
    }
}

pub(crate) fn boot_suite(launch: Launch) -> Result<Suite, Error> {
    Ok(Suite::boot(launch, runtime_stubs::library())?)
}
