//! The result as JSON. Scripts depend on these names: add to them, and never rename or drop one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use coverage::{Coverage, Ratio};
use execution::Perturbation;
use explain::{Race, Shape, StaleRead, Warning, WarningKind};
use serde::Serialize;
use vm::{StackFrame, ThrowableReport};

use crate::extent::Extent;
use crate::findings::kind_name;
use crate::left_out::LeftOut;
use crate::outcome::{Found, Outcome, Verdict};
use crate::repair::Repair;
use crate::{grading, machines, perturbations, text};

const FORMAT: u32 = 1;

pub fn render(outcomes: &[Outcome], left_out: &[LeftOut]) -> String {
    let document =
        Document { format: FORMAT, results: outcomes.iter().map(Into::into).collect(), left_out };
    serde_json::to_string_pretty(&document).expect("only text and numbers are written") + "\n"
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    results: Vec<ResultJson<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    left_out: &'a [LeftOut],
}

#[derive(Serialize)]
pub struct ResultJson<'a> {
    target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<&'a str>,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model_skeleton: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    incomplete: Option<IncompleteJson>,
    /// A replay's `verified` speaks for one schedule only.
    replay: bool,
    violations: Vec<ViolationJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<RepairJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<AcceptedJson<'a>>,
    races: Vec<RaceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<Vec<&'a String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    expectations: Vec<grading::Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_model: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    never_ends: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    state_machines: Vec<machines::Machine<'a>>,
    covered: Vec<&'static str>,
    assumptions: Vec<&'static str>,
    /// The user's, by their targets.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    models: BTreeMap<String, String>,
    warnings: Vec<String>,
    unconfirmed: Vec<WarningJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<CoverageJson>,
    jdk: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preemption_bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
    stats: StatsJson,
}

#[derive(Serialize)]
struct IncompleteJson {
    /// By `--allow-incomplete`.
    allowed: bool,
    no_execution_finished: bool,
    new_conflicts: u64,
    longest_execution: Option<ExecutionJson>,
    causes: Vec<CauseJson>,
    advice: Option<String>,
}

#[derive(Serialize)]
struct ExecutionJson {
    whole: bool,
    threads: u32,
    steps: u64,
}

#[derive(Serialize)]
struct CauseJson {
    kind: &'static str,
    message: String,
}

#[derive(Serialize)]
struct AcceptedJson<'a> {
    reason: &'a str,
    #[serde(flatten)]
    violation: ViolationJson<'a>,
}

#[derive(Serialize)]
struct ViolationJson<'a> {
    kind: &'static str,
    message: &'a str,
    /// The sentence that the text leads with.
    summary: &'a str,
    needs: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stall_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stale_reads: Vec<StaleReadJson<'a>>,
    trace: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    found_by: Option<&'a str>,
    /// The stretches that a thread runs without a switch.
    steps: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    preemptions: Option<usize>,
    throwables: Vec<ThrowableJson<'a>>,
    threads: Vec<ThreadJson<'a>>,
    output: &'a str,
}

#[derive(Serialize)]
struct StaleReadJson<'a> {
    thread: &'a str,
    variable: &'a str,
    location: &'a str,
    seen: &'a str,
    latest: &'a str,
    at: Option<String>,
    missed_write: Option<MissedWriteJson<'a>>,
    reason: &'a str,
}

#[derive(Serialize)]
struct MissedWriteJson<'a> {
    thread: &'a str,
    at: Option<String>,
    /// `at` is where the object was shared, after the write.
    before_sharing: bool,
}

#[derive(Serialize)]
struct RepairJson<'a> {
    volatile: Vec<&'a str>,
    proved: bool,
    states: u64,
    executions: u64,
    message: String,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct ThrowableJson<'a> {
    description: &'a str,
    stack: Vec<String>,
}

#[derive(Serialize)]
struct ThreadJson<'a> {
    name: &'a str,
    daemon: bool,
    activity: &'a str,
    stack: Vec<String>,
}

#[derive(Serialize)]
struct RaceJson<'a> {
    location: &'a str,
    accesses: [AccessJson<'a>; 2],
    harmless: bool,
    /// The reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a str>,
}

#[derive(Serialize)]
struct AccessJson<'a> {
    thread: &'a str,
    write: bool,
    locks: Vec<&'a str>,
    stack: Vec<String>,
}

#[derive(Serialize)]
struct WarningJson<'a> {
    kind: &'static str,
    message: &'a str,
    sites: Vec<SiteJson<'a>>,
}

#[derive(Serialize)]
struct SiteJson<'a> {
    thread: &'a str,
    action: &'a str,
    stack: Vec<String>,
}

#[derive(Serialize)]
struct CoverageJson {
    statements: RatioJson,
    branches: RatioJson,
    conditions: RatioJson,
    multiple_conditions: RatioJson,
    unreached_lines: BTreeMap<String, Vec<u16>>,
}

#[derive(Serialize)]
struct RatioJson {
    covered: usize,
    total: usize,
}

#[derive(Serialize)]
struct StatsJson {
    states: u64,
    transitions: u64,
    executions: u64,
    instructions: u64,
    remembered_instructions: u64,
    seconds: f64,
    search_seconds: f64,
    last_pass_states: u64,
    restarts: u32,
    depth: u32,
    workers: u32,
    peak_memory_bytes: Option<u64>,
}

impl<'a> From<&'a Outcome> for ResultJson<'a> {
    fn from(outcome: &'a Outcome) -> Self {
        let Outcome { observations, stats, search, .. } = outcome;
        let memory_model = match observations.relies_on_sequential_consistency {
            true => "sequential-consistency",
            false => "java",
        };
        let warnings = (outcome.races_as_warnings().into_iter().map(text::race_warning))
            .chain(observations.swallowed.iter().map(text::swallowed_warning))
            .chain(outcome.unconfirmed().iter().map(text::unconfirmed_warning))
            .chain(outcome.notes.iter().cloned());
        let accepted = (outcome.accepted.violations.iter())
            .map(|(found, reason)| AcceptedJson { reason, violation: found.into() });
        let parts = outcome.reason().and_then(|it| it.split_once(vm::BEFORE_SKELETON));
        let races = outcome.races().into_iter().map(|race| RaceJson {
            accepted: outcome.accepted.races.get(&race.location).map(String::as_str),
            harmless: outcome.is_harmless(race),
            ..race.into()
        });
        Self {
            target: &outcome.target,
            module: outcome.module.as_deref(),
            verdict: outcome.verdict().name(),
            reason: parts.map(|it| it.0).or(outcome.reason()),
            model_skeleton: parts.map(|it| it.1),
            incomplete: (outcome.verdict() == Verdict::Incomplete).then(|| outcome.into()),
            replay: search.is_none(),
            violations: outcome.violations.iter().map(Into::into).collect(),
            repair: outcome.repair.as_ref().map(Into::into),
            accepted: accepted.collect(),
            races: races.collect(),
            outcomes: match observations.grading.is_empty() {
                true => outcome.lists_outcomes().then(|| observations.outcomes.iter().collect()),
                false => Some(observations.grading.found.keys().collect()),
            },
            expectations: grading::rows(&observations.grading),
            memory_model: outcome.is_proof().then_some(memory_model),
            never_ends: outcome.is_proof() && observations.has_no_end,
            state_machines: machines::of(outcome),
            covered: perturbations::covered(observations),
            assumptions: outcome.assumptions().into_iter().map(|(name, _)| name).collect(),
            models: outcome.models().map(|[model, target]| (target, model)).collect(),
            warnings: warnings.collect(),
            unconfirmed: outcome.unconfirmed().iter().map(Into::into).collect(),
            coverage: outcome.coverage_of_program().map(Into::into),
            jdk: &outcome.jdk_version,
            strategy: search.as_ref().map(|search| search.strategy.as_str()),
            decided_by: outcome.decided_by(),
            preemption_bound: outcome.preemption_bound(),
            seed: search.as_ref().map(|search| search.seed),
            explanation: text::explanation(outcome),
            stats: StatsJson {
                states: stats.states,
                transitions: stats.transitions,
                executions: stats.executions,
                instructions: observations.instructions,
                remembered_instructions: observations.skipped_instructions,
                seconds: outcome.seconds,
                search_seconds: stats.search_seconds,
                last_pass_states: stats.last_pass_states,
                restarts: stats.restarts,
                depth: stats.depth,
                workers: stats.workers,
                peak_memory_bytes: outcome.peak_memory_bytes,
            },
        }
    }
}

impl From<&Outcome> for IncompleteJson {
    fn from(outcome: &Outcome) -> Self {
        let extent = Extent::of(outcome);
        let causes =
            extent.causes.iter().map(|it| CauseJson { kind: it.kind(), message: it.description() });
        let size = |&Shape { is_whole, threads, steps, .. }| ExecutionJson {
            whole: is_whole,
            threads,
            steps,
        };
        Self {
            allowed: outcome.is_allowed(),
            no_execution_finished: outcome.has_finished_nothing(),
            new_conflicts: outcome.stats.novelty,
            longest_execution: extent.shape.map(size),
            causes: causes.collect(),
            advice: extent.advice(),
        }
    }
}

impl<'a> From<&'a Found> for ViolationJson<'a> {
    fn from(Found { violation, strategy, trace }: &'a Found) -> Self {
        let throwables =
            violation.throwables.iter().map(|ThrowableReport { description, stack }| {
                ThrowableJson { description, stack: frames(stack) }
            });
        let threads = violation.threads.iter().map(|thread| ThreadJson {
            name: &thread.name,
            daemon: thread.is_daemon,
            activity: &thread.activity,
            stack: frames(&thread.stack),
        });
        Self {
            kind: kind_name(violation.kind),
            message: &violation.message,
            summary: &violation.explanation.summary,
            needs: perturbations::names(violation.needs.perturbations),
            stall_seconds: (violation.needs.perturbations.contains(Perturbation::Stall))
                .then(|| Duration::from_nanos(violation.needs.stall).as_secs_f64()),
            stale_reads: violation.reordering.stale_reads.iter().map(Into::into).collect(),
            trace: trace.as_ref().map(|file| file.to_string_lossy()),
            found_by: strategy.as_deref(),
            steps: violation.steps.len(),
            preemptions: violation.schedule.preemption_count(),
            throwables: throwables.collect(),
            threads: threads.collect(),
            output: &violation.output,
        }
    }
}

impl<'a> From<&'a StaleRead> for StaleReadJson<'a> {
    fn from(read: &'a StaleRead) -> Self {
        let StaleRead { thread, variable, location, seen, latest, reason, .. } = read;
        let at = read.place.as_ref().map(StackFrame::to_string);
        let missed_write = read.missed.as_ref().map(|write| MissedWriteJson {
            thread: &write.thread,
            at: write.place.as_ref().map(StackFrame::to_string),
            before_sharing: write.is_publication,
        });
        Self { thread, variable, location, seen, latest, at, missed_write, reason }
    }
}

impl<'a> From<&'a Repair> for RepairJson<'a> {
    fn from(repair: &'a Repair) -> Self {
        Self {
            volatile: repair.locations.iter().map(|it| it.name.as_str()).collect(),
            proved: repair.is_proved,
            states: repair.states,
            executions: repair.executions,
            message: repair.finding(),
            advice: repair.advice().collect(),
        }
    }
}

impl<'a> From<&'a Race> for RaceJson<'a> {
    fn from(race: &'a Race) -> Self {
        let accesses = race.accesses.each_ref().map(|access| AccessJson {
            thread: &access.thread,
            write: access.is_write,
            locks: access.locks.iter().map(|lock| lock.name.as_str()).collect(),
            stack: frames(&access.stack),
        });
        Self { location: &race.location, accesses, harmless: false, accepted: None }
    }
}

impl<'a> From<&'a Warning> for WarningJson<'a> {
    fn from(Warning { kind, message, sites }: &'a Warning) -> Self {
        let kind = match kind {
            WarningKind::UnprotectedAccess => "unprotected-access",
            WarningKind::LockCycle => "lock-cycle",
        };
        let sites = sites.iter().map(|site| SiteJson {
            thread: &site.thread,
            action: &site.action,
            stack: frames(&site.stack),
        });
        Self { kind, message, sites: sites.collect() }
    }
}

impl From<Coverage> for CoverageJson {
    fn from(coverage: Coverage) -> Self {
        let ratio = |Ratio { covered, total }| RatioJson { covered, total };
        let unreached = coverage.unreached_lines().into_iter();
        Self {
            statements: ratio(coverage.statements()),
            branches: ratio(coverage.branches()),
            conditions: ratio(coverage.conditions()),
            multiple_conditions: ratio(coverage.multiple_conditions()),
            unreached_lines: unreached.map(|(file, lines)| (file.to_owned(), lines)).collect(),
        }
    }
}

fn frames(stack: &[StackFrame]) -> Vec<String> {
    stack.iter().map(StackFrame::to_string).collect()
}
