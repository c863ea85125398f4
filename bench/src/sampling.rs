//! What a sampled execution costs, on the programs of `test-programs/throughput`.

use std::path::Path;

use test_programs::Case;

use crate::compare::Subject;
use crate::cost::{Run, marginal_seconds};
use crate::fray::Fray;
use crate::goals::{at_least, at_most};
use crate::process::Finished;
use crate::rows::rows;
use crate::session::Session;
use crate::tools::Tools;

/// An execution of it is little more than starting threads, so it is held to no goal.
const TINY: &str = "Tiny";
/// It computes on private data, where Fray has a compiler and Heddle an interpreter.
const COMPUTE: &str = "Compute";
/// The program whose memory is watched, unless `--only` names others.
const WATCHED: &str = "GuavaLoading";

const REPEAT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/java/Repeat.java");

/// Whole executions for each second of processor time, beside Fray's.
pub fn rate(session: &mut Session, only: &[String], fray_warm_up: u16) -> Result<String, String> {
    let fray = Fray::from_environment(fray_warm_up)?;
    let subjects = programs(&session.tools, only)?;
    Ok(rows("executions for each CPU second", &subjects, |subject| {
        let ours = 1.0 / sampled_seconds(session, subject)?;
        let Some(fray) = &fray else { return Ok(format!("{ours:>9.1}")) };
        let theirs = match fray.seconds_of_execution(&session.tools, subject) {
            Ok(seconds) => 1.0 / seconds,
            Err(error) => return Ok(format!("{ours:>9.1}; Fray failed: {error}")),
        };
        let has_goal = ![TINY, COMPUTE].contains(&subject.case.name.as_str());
        let goal = if has_goal { at_least(ours / theirs, 2.0) } else { String::new() };
        Ok(format!("{ours:>9.1}, {:.2}x Fray's {theirs:.1} {goal}", ours / theirs))
    }))
}

/// The time of a sampled execution against that of a call of `main` under `heddle run`.
pub fn against_run(session: &mut Session, only: &[String]) -> Result<String, String> {
    let subjects = programs(&session.tools, only)?;
    let repeat = Case { name: "Repeat".to_owned(), source: REPEAT.into(), ..Case::default() };
    let driver =
        test_programs::compile(&session.tools.jdk, &[repeat], None, &session.tools.scratch)?;
    Ok(rows("a sampled execution against `heddle run`", &subjects, |subject| {
        let sampled = sampled_seconds(session, subject)?;
        let plain = marginal_seconds(|count| repeat_main(&session.tools, &driver, subject, count))?;
        let ratio = sampled / plain;
        let goal = if subject.case.name == TINY { String::new() } else { at_most(ratio, 2.0) };
        Ok(format!("{:>9.3} ms, {ratio:.2}x its {:.3} ms {goal}", sampled * 1e3, plain * 1e3))
    }))
}

/// Peak memory after a minute of sampling against that after five seconds.
pub fn memory(tools: &Tools, only: &[String]) -> Result<String, String> {
    let watched = [WATCHED.to_owned()];
    let subjects = programs(tools, if only.is_empty() { &watched } else { only })?;
    Ok(rows("peak memory after 60 s against 5 s", &subjects, |subject| {
        let (early, few) = sample(tools, subject, "--max-time=5s")?;
        let (late, many) = sample(tools, subject, "--max-time=60s")?;
        let ratio = late.peak_bytes as f64 / early.peak_bytes as f64;
        Ok(format!(
            "{} MiB after {many} executions, {ratio:.2}x the {} MiB after {few} {}",
            late.peak_bytes >> 20,
            early.peak_bytes >> 20,
            at_most(ratio, 1.1)
        ))
    }))
}

fn programs(tools: &Tools, only: &[String]) -> Result<Vec<Subject>, String> {
    tools.subjects(test_programs::cases("throughput")?, only)
}

/// Two figures need it, and it is measured once.
fn sampled_seconds(session: &mut Session, subject: &Subject) -> Result<f64, String> {
    let known = session.sampled_seconds.entry(subject.case.name.clone());
    let measure = || {
        marginal_seconds(|walks| {
            let (finished, executions) =
                sample(&session.tools, subject, &format!("--walks={walks}"))?;
            Ok(Run { executions, cpu_seconds: finished.cpu_seconds })
        })
    };
    known.or_insert_with(measure).clone()
}

/// Returns the process, and the whole executions that it finished.
fn sample(tools: &Tools, subject: &Subject, limit: &str) -> Result<(Finished, u64), String> {
    let options = ["--strategy=pos", "--seed=1", limit];
    let (finished, result) = tools.check(subject, &options, tools.cpu_seconds)?;
    if !matches!(result["verdict"].as_str(), Some("incomplete" | "verified")) {
        return Err(format!("the verdict is {}", result["verdict"]));
    }
    let executions =
        result["stats"]["executions"].as_u64().ok_or("its JSON counts no executions")?;
    Ok((finished, executions))
}

fn repeat_main(tools: &Tools, driver: &Path, subject: &Subject, count: u64) -> Result<Run, String> {
    let mut class_path = subject.class_path.clone();
    class_path.push(":");
    class_path.push(driver);
    let mut command = tools.heddle_command(&["run"], &class_path, "Repeat");
    command.arg(count.to_string()).arg(&subject.case.name).args(&subject.case.arguments);
    Ok(Run { executions: count, cpu_seconds: tools.succeed(&mut command)?.cpu_seconds })
}
