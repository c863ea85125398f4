//! `heddle check`: every schedule.

use std::time::Instant;

use checker::Booted;
use mc_core::Budget;
use project::{Launcher, Setting, unmatched_globs};
use report::{Outcome, Repair};

use crate::config::{Config, follow_jpf_file};
use crate::destination::Destination;
use crate::error::Error;
use crate::exit::Exit;
use crate::job::Job;
use crate::options::{Check, Layer, with_test_command};
use crate::recording::Recordings;
use crate::request::Request;
use crate::{host, progress, repair, user_code};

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
    let (launch, launcher) = setting.launch(jdk).map_err(|it| with_test_command(it, &program))?;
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
    let search_started = Instant::now();
    let explored = progress::of_program(&outcome.target, request.job.search_options.budget, || {
        request.job.explore_program(launch, request.check_options(&outcome.target, &setting))
    });
    let traces_written =
        request.conclude(&mut outcome, &setting, explored, &Recordings::new(&launcher))?;
    outcome.repair = find_repair(&outcome, &request.job, search_started, &launcher);
    outcome.seconds = started.elapsed().as_secs_f64();
    config.warn_of_idle_entries(std::slice::from_ref(&outcome), false);
    traces_written.and(destination.publish(&mut outcome))
}

/// The classes of a JVM are never freed, so one boot serves all its checks.
fn find_repair(
    outcome: &Outcome,
    job: &Job,
    started: Instant,
    launcher: &Launcher<'_>,
) -> Option<Repair> {
    let mut booted = None;
    repair::find(outcome, job, (job.search_options.budget, started), &mut |options, budget| {
        let began = Instant::now();
        if booted.is_none() {
            host::require_room_to_boot().ok()?;
            booted = Booted::new(launcher.launch_again().ok()?, runtime_stubs::library()).ok();
        }
        let mut checker = booted.as_mut()?.checker(options).ok()?;
        let budget = Budget { spent: budget.spent + began.elapsed(), ..budget };
        Some(progress::of_program(&format!("a repair of {}", outcome.target), budget, || {
            job.explore_for_proof(&mut checker, budget, Some(host::resident_memory))
        }))
    })
}
