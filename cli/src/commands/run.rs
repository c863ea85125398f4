//! `heddle run`: one schedule, as `java -ea` would run it.

use classpath::Jdk;
use jvm::report::RunEnd;

use crate::config::follow_jpf_file;
use crate::exit::{Error, Exit};
use crate::options::Run;
use crate::program::Program;
use crate::setting::Setting;
use crate::{output, report};

pub fn run(Run { program: mut options, analyze }: Run) -> Result<Exit, Error> {
    follow_jpf_file(&mut options, &[])?;
    let jdk = Jdk::locate(options.surroundings.jdk.as_deref())?;
    let setting = Setting::new(&jdk, Program::new(options)?);
    let (launch, launcher) = setting.launch(jdk)?;
    // It comes first, since the program may never end.
    if analyze {
        let analysis = jvm::analyze(launcher.launch_again()?, runtime_stubs::library())?;
        output::to_stderr(&report::describe_analysis(&analysis));
    }
    match jvm::run(launch, runtime_stubs::library())? {
        RunEnd::Exited(status) => Ok(Exit::Program(status)),
        RunEnd::Violated(mut violation) => {
            // The program has printed this already.
            violation.output.clear();
            output::to_stderr(&report::describe_violation(&violation, &setting.sources()));
            Ok(Exit::Violation)
        }
    }
}
