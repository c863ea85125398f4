//! `heddle check`: every schedule.

use std::time::Instant;

use project::{Setting, unmatched_globs};
use report::Outcome;

use crate::config::{Config, follow_jpf_file};
use crate::destination::Destination;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::{Check, Layer};
use crate::recording::Recordings;
use crate::request::Request;
use crate::{host, user_code};

pub fn check(given: Box<Check>) -> Result<Exit, Error> {
    let started = Instant::now();
    let config = Config::load(&given.checking.config)?;
    let over =
        |layer: &Layer| layer.beneath::<Check>(&given.checking.words).map_err(Error::bad_input);
    let Check { mut program, checking } = over(&config.defaults)?;
    let of_jpf_file = follow_jpf_file(&mut program, &given.checking.words)?;
    let jdk = program.surroundings.jdk()?;
    let inputs = [vec![config.file.clone(), jdk.home().to_owned()], of_jpf_file.files].concat();
    let destination = Destination::prepare(&checking.reports, &inputs)?;
    let globs = program.surroundings.user_code.clone();
    let setting = Setting::new(&jdk, program.program()?);
    // It holds the compiled classes, which load as the search comes to them.
    let (launch, launcher) = setting.launch(jdk)?;
    let unmatched = unmatched_globs(globs, &launch.class_path);
    user_code::complain_of(&unmatched, &given.program.surroundings.user_code)?;

    let target = &launch.main_class;
    let workers = host::workers(checking.search.jobs);
    let mut layer = config.layer_for(target);
    layer.cover_with(&of_jpf_file.options);
    let request = Request::new(target, over(&layer)?.checking, &config, workers)?;
    let setting = Setting { options: request.job.check_options.semantics, ..setting.clone() };
    let mut outcome = Outcome::new(target, &setting.jdk.version, setting.options);
    tracing::info!(program = target, workers, "checking a program");
    let explored =
        crate::progress::of_program(&outcome.target, request.job.search_options.budget, || {
            request.job.explore_program(launch, request.check_options(&outcome.target, &setting))
        });
    let traces_written =
        request.conclude(&mut outcome, &setting, explored, &Recordings::new(&launcher))?;
    outcome.seconds = started.elapsed().as_secs_f64();
    config.warn_of_idle_entries(std::slice::from_ref(&outcome), false);
    traces_written.and(destination.publish(&mut outcome))
}
