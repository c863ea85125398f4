//! `heddle run`: one schedule, as `java -ea` would run it.

use explain::RunEnd;
use project::{Setting, unmatched_globs};
use report::text;

use crate::config::follow_jpf_file;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::{Run, with_test_command};
use crate::{output, user_code};

pub fn run(Run { program: mut options, analyze }: Run) -> Result<Exit, Error> {
    follow_jpf_file(&mut options, &[])?;
    let jdk = options.surroundings.jdk()?;
    let globs = options.surroundings.user_code.clone();
    let setting = Setting::new(&jdk, options.program()?);
    let (launch, launcher) = setting.launch(jdk).map_err(|it| with_test_command(it, &options))?;
    user_code::complain_of(&unmatched_globs(globs.clone(), &launch.class_path), &globs)?;
    // It comes first, since the program may never end.
    if analyze {
        let analysis = checker::analyze(launcher.launch_again()?, runtime_stubs::library())?;
        output::to_stderr(&text::describe_analysis(&analysis));
    }
    match explain::run(launch, runtime_stubs::library())? {
        RunEnd::Exited(status) => Ok(Exit::Program(status)),
        RunEnd::Violated(mut violation) => {
            // The program has printed this already.
            violation.output.clear();
            let sources = setting.sources();
            output::to_stderr(&text::describe_violation(&violation, &sources));
            sources.complaints().iter().for_each(output::warn);
            Ok(Exit::Violation)
        }
    }
}
