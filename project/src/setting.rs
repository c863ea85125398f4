//! The program with its JDK, its surroundings and its semantics. A trace records this.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

use classpath::Jdk;
use execution::Semantics;
use serde::{Deserialize, Serialize};
use vm::{Environment, Launch};

use crate::error::Error;
use crate::program::{Launcher, Program};
use crate::sources::Sources;

/// All that an execution depends on, but for its schedule.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub jdk: RecordedJdk,
    /// What the program's relative paths start from.
    pub working_directory: Option<PathBuf>,
    /// The variables that the build sets or removes for its tests.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub environment: Variables,
    pub program: Program,
    /// The name of the test, if the program is a suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    pub options: Semantics,
}

/// `None` removes a variable.
pub type Variables = BTreeMap<String, Option<String>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedJdk {
    pub home: PathBuf,
    pub version: String,
}

impl Setting {
    /// In the current folder, with the default semantics.
    pub fn new(jdk: &Jdk, program: Program) -> Self {
        Self {
            jdk: jdk.into(),
            working_directory: std::env::current_dir().ok(),
            environment: Variables::new(),
            program,
            test: None,
            options: Semantics::default(),
        }
    }

    /// Finds the main class, and compiles it if need be. The launcher must outlive the launch.
    pub fn launch(&self, jdk: Jdk) -> Result<(Launch, Launcher<'_>), Error> {
        self.program.launch(jdk, self.program_environment())
    }

    pub fn sources(&self) -> Sources {
        self.program.sources(self.directory()).with_jdk(&self.jdk.home)
    }

    /// The working directory without links, or why no process could enter it.
    pub fn real_working_directory(&self) -> io::Result<PathBuf> {
        let Some(directory) = &self.working_directory else { return std::env::current_dir() };
        // Looking up `.` in it takes the same rights as entering it.
        directory.join(".").metadata()?;
        directory.canonicalize()
    }

    /// The current folder stands in for a working directory that cannot be entered.
    fn directory(&self) -> Option<PathBuf> {
        self.real_working_directory().or_else(|_| std::env::current_dir()).ok()
    }

    /// The variables of this process, with those of the build's changes that a process could have.
    fn program_environment(&self) -> Environment {
        let mut variables = Environment::inherited().variables;
        let is_name = |name: &str| !name.is_empty() && !name.contains(['=', '\0']);
        for (name, value) in self.environment.iter().filter(|(name, _)| is_name(name)) {
            match value {
                Some(value) if value.contains('\0') => {}
                Some(value) => _ = variables.insert(name.into(), value.into()),
                None => _ = variables.remove(OsStr::new(name)),
            }
        }
        Environment { working_directory: self.directory(), variables }
    }
}

impl From<&Jdk> for RecordedJdk {
    fn from(jdk: &Jdk) -> Self {
        Self { home: jdk.home().to_owned(), version: jdk.version().to_owned() }
    }
}
