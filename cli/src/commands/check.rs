//! `heddle check`: every schedule.

use std::time::Instant;

use classpath::Jdk;

use super::request::Request;
use crate::exit::{Error, Exit};
use crate::host;
use crate::options::Check;
use crate::program::Program;
use crate::report::Outcome;

pub fn check(options: Box<Check>) -> Result<Exit, Error> {
    let started = Instant::now();
    let Check { program, checking } = *options;
    let workers = host::workers(checking.search.jobs);
    let request = Request::new(checking, workers)?;
    let jdk = Jdk::locate(program.surroundings.jdk.as_deref())?;
    let setting = request.setting(&jdk, Program::new(program)?);
    let (launch, launcher) = setting.program.launch(jdk)?;

    let mut outcome = Outcome::new(&launch.main_class, setting.jdk.clone(), setting.options);
    let explored =
        crate::progress::of_program(&outcome.target, request.job.search_options.budget, || {
            request.job.explore(launch, &launcher)
        });
    let traces_written = request.conclude(&mut outcome, &setting, explored)?;
    outcome.seconds = started.elapsed().as_secs_f64();
    let published = request.destination.publish(&outcome);
    traces_written.and(published)
}
