//! What a replay asks of a program.

use std::path::PathBuf;

use classpath::ClassPath;
use jvm::inspect::{self, Recording};
use jvm::report::Replayed;
use jvm::schedule::Schedule;
use jvm::{Failure, Semantics};

use super::target::Target;
use super::{Launcher, Program};
use crate::exit::Error;

impl Program {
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
}

impl Launcher<'_> {
    /// See [`inspect::record`].
    pub fn record(
        &self,
        semantics: Semantics,
        schedule: &Schedule,
        max_steps: u64,
    ) -> Result<(Recording, Result<Replayed, Failure>), Error> {
        let launch = || Ok((self.launch_again()?, runtime_stubs::library()));
        inspect::record(&launch, semantics, schedule, max_steps)
    }
}
