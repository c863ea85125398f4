//! The findings as SARIF 2.1.0. A search that was cut short is a notification, and no result.
//!
//! GitHub asks for more than the standard does: a file for every location outside a stack, bounds
//! on locations and code flows, help for each rule, and a fingerprint under a name of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use explain::{Action, Race, Violation, ViolationKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use vm::StackFrame;
use xxhash_rust::xxh3::xxh3_64;

use crate::findings::{is_joining, kind_name};
use crate::outcome::{Found, Outcome};
use crate::styled::escape_controls;
use crate::text::{harmless_race, race_warning};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "SRCROOT";
const FINGERPRINT: &str = "heddle/v1";
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

// GitHub shows so many of a result's, and rejects a file with ten times that.
const MAX_FLOW_LOCATIONS: usize = 1000;
const MAX_LOCATIONS: usize = 100;

const HELP: &str = "Heddle has run this schedule, so it can happen. `heddle replay TRACE` runs it \
    again, and `heddle replay --step TRACE` goes through it line by line. The result's property \
    `trace` names the file. To let a known one pass, add an `[[accept]]` entry to heddle.toml.";

const RULES: [(ViolationKind, &str); 7] = [
    (ViolationKind::Deadlock, "In some schedule, threads wait for ever."),
    (ViolationKind::Assertion, "In some schedule, an assertion fails."),
    (ViolationKind::Exception, "In some schedule, an exception ends a thread."),
    (ViolationKind::Race, "Two threads access one location with no order, and one writes it."),
    (ViolationKind::Livelock, "In some schedule, threads move for ever and never finish."),
    (ViolationKind::Property, "A property that the program states does not hold."),
    (ViolationKind::Exit, "In some schedule, the program exits with a status other than 0."),
];

pub fn render(outcomes: &[Outcome], root: &Path) -> String {
    let mut results: Vec<Value> =
        outcomes.iter().flat_map(|outcome| Findings { outcome, root }.results()).collect();
    add_line_hashes(&mut results);
    let notifications = outcomes.iter().filter_map(|outcome| {
        let text = format!("{} was not fully checked: {}", outcome.target, outcome.reason()?);
        Some(json!({"level": "warning", "message": message(&text)}))
    });
    let rules = RULES.map(|(kind, text)| {
        json!({
            "id": kind_name(kind),
            "shortDescription": {"text": text},
            "fullDescription": {"text": text},
            "help": {"text": format!("{text} {HELP}")},
        })
    });
    let version = env!("CARGO_PKG_VERSION");
    let run = json!({
        "tool": {"driver": {"name": "Heddle", "version": version, "rules": rules}},
        "originalUriBaseIds": {ROOT: {"uri": format!("file://{}", uri(&root.join("")))}},
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
        }],
        "results": results,
    });
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

/// GitHub makes one alert of the results that have the same hash. So those that share a
/// fingerprint are numbered, by their lines and not in the order in which a search found them.
fn add_line_hashes(results: &mut [Value]) {
    let mut by_line = Vec::from_iter(results);
    by_line
        .sort_by_key(|it| it["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64());
    let mut counts = HashMap::<String, usize>::new();
    for result in by_line {
        let fingerprints = &mut result["partialFingerprints"];
        let own = fingerprints[FINGERPRINT].as_str().unwrap_or_default().to_owned();
        let count = counts.entry(own.clone()).or_default();
        *count += 1;
        fingerprints["primaryLocationLineHash"] = format!("{own}:{count}").into();
    }
}

struct Findings<'a> {
    outcome: &'a Outcome,
    root: &'a Path,
}

/// What a thread does, and where.
type Stack<'a> = (String, &'a [StackFrame]);

impl Findings<'_> {
    fn results(&self) -> Vec<Value> {
        let Outcome { violations, accepted, .. } = self.outcome;
        let open = violations.iter().map(|found| self.violation(found, None));
        let known = accepted.violations.iter().map(|(it, reason)| self.violation(it, Some(reason)));
        let all_found = violations.iter().chain(accepted.violations.iter().map(|it| &it.0));
        let told: Vec<&Race> = all_found.filter_map(|it| it.violation.race.as_ref()).collect();
        let mut races = self.outcome.races();
        races.retain(|race| told.iter().all(|it| it.location != race.location));
        let warnings = races.into_iter().map(|race| {
            let (level, text) = match self.outcome.is_harmless(race) {
                true => ("note", harmless_race(race)),
                false => ("warning", race_warning(race)),
            };
            let reason = accepted.races.get(&race.location);
            let mut result = self.result(ViolationKind::Race, &text, &accesses(race), None, reason);
            result["level"] = if reason.is_some() { "note" } else { level }.into();
            result
        });
        open.chain(known).chain(warnings).collect()
    }

    fn violation(&self, found: &Found, reason: Option<&String>) -> Value {
        let Found { violation, trace, .. } = found;
        let text = format!("{}: {}", kind_name(violation.kind), violation.message);
        let actions = violation.steps.iter().flat_map(|step| &step.actions);
        let last_place = actions.rev().find_map(user_place);
        let mut result = self.result(violation.kind, &text, &stacks(violation), last_place, reason);
        result["properties"]["trace"] = json!(trace.as_ref().map(|it| it.to_string_lossy()));
        if let Some(repair) = self.outcome.repair.as_ref().filter(|_| reason.is_none()) {
            result["properties"]["repair"] = repair.finding().into();
        }
        let stale_reads = violation.reordering.stale_reads.iter();
        let marks = stale_reads.flat_map(|read| &read.clue.marks);
        if let Value::Array(related) = &mut result["relatedLocations"] {
            for mark in marks {
                let Some(mut location) = self.location_in_file(&mark.place) else { continue };
                (location["id"], location["message"]) =
                    ((related.len() + 1).into(), message(&mark.label));
                related.push(location);
            }
            related.truncate(MAX_LOCATIONS - 1);
        }
        let flows = self.thread_flows(violation);
        if !flows.is_empty() {
            result["codeFlows"] = json!([{"threadFlows": flows}]);
        }
        result
    }

    /// If no stack has the user's code, it stands at `last_place`, or else at the top of the target.
    fn result(
        &self,
        kind: ViolationKind,
        text: &str,
        stacks: &[Stack],
        last_place: Option<&StackFrame>,
        reason: Option<&String>,
    ) -> Value {
        let target = &self.outcome.target;
        let places: Vec<(&String, &StackFrame)> = (stacks.iter())
            .filter_map(|(what, stack)| Some((what, stack.iter().find(|it| it.is_user_code)?)))
            .collect();
        let in_files =
            places.iter().filter_map(|(what, it)| Some((what, self.location_in_file(it)?)));
        let mut locations = in_files.enumerate().map(|(id, (what, mut location))| {
            (location["id"], location["message"]) = (id.into(), message(what));
            location
        });
        let first = locations.next().or_else(|| self.location_in_file(last_place?));
        let first = first.unwrap_or_else(|| self.location_of_target());
        let mut stacks: Vec<Value> = stacks.iter().map(|stack| self.stack(stack)).collect();
        stacks.sort_by_cached_key(Value::to_string);
        stacks.dedup();
        // It outlasts moved lines and another schedule.
        let mut methods: Vec<_> = places.iter().map(|(_, it)| (&it.class, &it.method)).collect();
        methods.sort();
        let race = text.split_once("data race on ").map(|it| it.1.split(' ').next());
        let fingerprint = xxh3_64(format!("{target} {kind:?} {methods:?} {race:?}").as_bytes());
        let suppressions = reason.map(|it| json!({"kind": "external", "justification": it}));
        json!({
            "ruleId": kind_name(kind),
            // GitHub ignores a suppression, but no note fails a check there.
            "level": if reason.is_some() { "note" } else { "error" },
            "message": message(&format!("{text} (in {target})")),
            "locations": [first],
            "relatedLocations": locations.collect::<Vec<_>>(),
            "stacks": stacks,
            "partialFingerprints": {FINGERPRINT: format!("{fingerprint:016x}")},
            "suppressions": suppressions.as_slice(),
            "properties": {"target": target},
        })
    }

    fn stack(&self, (what, frames): &Stack) -> Value {
        let frames = frames.iter().map(|frame| json!({"location": self.location(frame)}));
        json!({"message": message(what), "frames": frames.collect::<Vec<_>>()})
    }

    /// The end of the schedule: what each thread does, numbered in the order of all.
    fn thread_flows(&self, violation: &Violation) -> Vec<Value> {
        let mut flows = Vec::<(&str, Vec<Value>)>::new();
        let actions = (violation.steps.iter())
            .flat_map(|step| step.actions.iter().map(|action| (step.thread.as_str(), action)));
        let in_user_code = Vec::from_iter(
            actions
                .enumerate()
                .filter_map(|(order, it)| Some((order, it.0, it.1, user_place(it.1)?))),
        );
        let skipped = in_user_code.len().saturating_sub(MAX_FLOW_LOCATIONS);
        for &(order, thread, action, place) in &in_user_code[skipped..] {
            let Some(mut location) = self.location_in_file(place) else { continue };
            location["message"] = message(&format!("{thread} {}", action.description));
            let step = json!({"executionOrder": order + 1, "location": location});
            match flows.iter_mut().find(|flow| flow.0 == thread) {
                Some(flow) => flow.1.push(step),
                None => flows.push((thread, vec![step])),
            }
        }
        flows.into_iter().map(|(id, steps)| json!({"id": id, "locations": steps})).collect()
    }

    fn location_of_target(&self) -> Value {
        let (class, method) = self.outcome.class_and_method();
        let (class, method) = (class.to_owned(), method.to_owned());
        let (is_user_code, is_library) = (true, false);
        self.location(&StackFrame {
            class,
            method,
            file: None,
            line: None,
            is_user_code,
            is_library,
        })
    }

    fn location_in_file(&self, frame: &StackFrame) -> Option<Value> {
        Some(self.location(frame)).filter(|it| it.get("physicalLocation").is_some())
    }

    fn location(&self, frame: &StackFrame) -> Value {
        let name = format!("{}.{}", frame.class, frame.method);
        let mut location =
            json!({"logicalLocations": [{"fullyQualifiedName": name, "kind": "function"}]});
        if let Some(artifact) = frame.is_user_code.then(|| self.artifact(frame)).flatten() {
            let line = frame.line.unwrap_or(1).max(1);
            location["physicalLocation"] =
                json!({"artifactLocation": artifact, "region": {"startLine": line}});
        }
        location
    }

    /// If the source is not found, its path below a source folder is the best there is.
    fn artifact(&self, frame: &StackFrame) -> Option<Value> {
        let Some(source) = self.outcome.sources.of_frame(frame).filter(|it| !it.is_in_jar) else {
            let class = PathBuf::from(frame.class.replace('.', "/"));
            let outermost = class.file_name()?.to_str()?.split('$').next()?;
            let file = frame.file.clone().unwrap_or_else(|| format!("{outermost}.java"));
            return Some(json!({"uri": uri(&class.with_file_name(file))}));
        };
        let path = source.path.canonicalize().ok()?;
        Some(match path.strip_prefix(self.root) {
            Ok(relative) => json!({"uri": uri(relative), "uriBaseId": ROOT}),
            Err(_) => json!({"uri": format!("file://{}", uri(&path))}),
        })
    }
}

/// The stack that is most to blame comes first.
fn stacks(violation: &Violation) -> Vec<Stack<'_>> {
    if let Some(race) = &violation.race {
        return accesses(race);
    }
    if !violation.throwables.is_empty() {
        return violation
            .throwables
            .iter()
            .map(|it| (it.description.clone(), &*it.stack))
            .collect();
    }
    let mut stacks: Vec<Stack> = (violation.threads.iter())
        .map(|thread| (format!("{} {}", thread.name, thread.activity), &*thread.stack))
        .collect();
    stacks.sort_by_key(|(_, stack)| is_joining(stack));
    stacks
}

fn user_place(action: &Action) -> Option<&StackFrame> {
    action.place.as_ref().filter(|it| it.is_user_code)
}

fn accesses(race: &Race) -> Vec<Stack<'_>> {
    let accesses = race.accesses.iter().map(|access| {
        let verb = if access.is_write { "writes" } else { "reads" };
        (format!("{} {verb} {}", access.thread, race.location), &*access.stack)
    });
    accesses.collect()
}

/// In SARIF, braces mark a placeholder, and `[text](target)` is a link.
fn message(text: &str) -> Value {
    let text = escape_controls(text).replace('{', "{{").replace('}', "}}");
    let may_link = text.contains("](");
    json!({"text": if may_link { text.replace('[', "\\[").replace(']', "\\]") } else { text }})
}

fn uri(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS).to_string()
}
