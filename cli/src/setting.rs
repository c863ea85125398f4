//! The program with its JDK, its surroundings and its semantics. A trace records this.

use std::path::PathBuf;

use classpath::Jdk;
use jvm::Semantics;
use serde::{Deserialize, Serialize};

use crate::environment::Variables;
use crate::program::Program;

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
}

impl From<&Jdk> for RecordedJdk {
    fn from(jdk: &Jdk) -> Self {
        Self { home: jdk.home().to_owned(), version: jdk.version().to_owned() }
    }
}
