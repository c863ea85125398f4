//! What the page is told. `viewer/src/data.d.ts` has the same shapes.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use ::coverage::{ClassCoverage, Coverage, Ratio};
use explain::ViolationKind;
use explain::inspect::{Frame, FrameId, Object, Recording, StaleRead, Thread, ThreadId};
use project::{SourceFile, Sources};
use serde::Serialize;

use super::graph::Drawing;
use super::statechart;
use super::waits::Waits;
use crate::outcome::Outcome;
use crate::{coverage, json, machines, text};

const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Document<'a> {
    format: u32,
    version: &'static str,
    /// When the page was written, in seconds since 1970.
    written: u64,
    results: Vec<Entry<'a>>,
    files: Vec<File>,
    /// The measures of coverage, each with what is covered and what there is.
    coverage: Option<Vec<(&'static str, usize, usize)>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    summary: json::ResultJson<'a>,
    text: String,
    /// One for each violation, or one for a replay that passes.
    recordings: Vec<RecordingJson<'a>>,
    /// One for each state machine, unless that is too large.
    charts: Vec<Option<Drawing>>,
}

#[derive(Serialize)]
struct RecordingJson<'a> {
    step_threads: Vec<ThreadId>,
    step_frames: Vec<Option<FrameId>>,
    is_cut: bool,
    failure: usize,
    loop_start: Option<usize>,
    threads: &'a [Thread],
    methods: Vec<MethodJson<'a>>,
    frames: &'a [Frame],
    objects: &'a [Object],
    output: &'a [(usize, String)],
    stale_reads: &'a [StaleRead],
    /// Only for a deadlock.
    waits: Option<Waits>,
}

#[derive(Serialize)]
struct MethodJson<'a> {
    class: &'a str,
    name: &'a str,
    file_name: Option<&'a str>,
    is_user_code: bool,
    file: Option<usize>,
}

#[derive(Serialize)]
struct File {
    path: String,
    /// `None` if only its coverage is known.
    lines: Option<Vec<String>>,
    coverage: BTreeMap<u16, Reach>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Reach {
    None,
    /// Some of its code has not run, or a branch has not been taken.
    Part,
    Full,
}

#[derive(Default)]
struct Files {
    all: Vec<File>,
    positions: HashMap<PathBuf, usize>,
}

impl<'a> Document<'a> {
    pub fn new(outcomes: &'a [Outcome], coverage: Option<&Coverage>) -> Self {
        let mut files = Files::default();
        let results = outcomes.iter().map(|outcome| {
            let recordings = outcome.recordings.iter().enumerate().map(|(position, recording)| {
                let kind = outcome.violations.get(position).map(|it| it.violation.kind);
                let waits = (kind == Some(ViolationKind::Deadlock)).then(|| Waits::of(recording));
                RecordingJson::new(recording, waits, &outcome.sources, &mut files)
            });
            Entry {
                summary: outcome.into(),
                text: text::render(outcome).to_string(),
                recordings: recordings.collect(),
                charts: machines::of(outcome).iter().map(statechart::draw).collect(),
            }
        });
        let results = results.collect();
        let coverage = coverage.map(Coverage::of_referenced_classes);
        coverage.iter().for_each(|coverage| files.add_coverage(coverage, outcomes));
        let (version, coverage) = (env!("CARGO_PKG_VERSION"), coverage.as_ref().map(measures));
        let written = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { format: FORMAT, version, written, results, files: files.all, coverage }
    }
}

fn measures(coverage: &Coverage) -> Vec<(&'static str, usize, usize)> {
    coverage::measures(coverage)
        .map(|(name, Ratio { covered, total })| (name, covered, total))
        .into()
}

impl<'a> RecordingJson<'a> {
    fn new(
        recording: &'a Recording,
        waits: Option<Waits>,
        sources: &Sources,
        files: &mut Files,
    ) -> Self {
        let methods = recording.methods.iter().map(|method| {
            let source = method.is_user_code.then(|| sources.of_frame(method)).flatten();
            MethodJson {
                class: &method.class,
                name: &method.method,
                file_name: method.file.as_deref(),
                is_user_code: method.is_user_code,
                file: source.map(|source| files.add(Ok(source))),
            }
        });
        Self {
            step_threads: recording.steps.iter().map(|step| step.thread).collect(),
            step_frames: recording.steps.iter().map(|step| step.frame).collect(),
            is_cut: recording.is_cut,
            failure: recording.failure,
            loop_start: recording.loop_start,
            threads: &recording.threads,
            methods: methods.collect(),
            frames: &recording.frames,
            objects: &recording.objects,
            output: &recording.output,
            stale_reads: &recording.stale_reads,
            waits,
        }
    }
}

impl Files {
    /// A source, or the name of one that cannot be found.
    fn add(&mut self, source: Result<Arc<SourceFile>, &str>) -> usize {
        let key = source.as_ref().map_or_else(PathBuf::from, |source| source.path.clone());
        *self.positions.entry(key).or_insert_with(|| {
            let path = source.as_ref().map_or_else(|&name| name.to_owned(), |it| it.display_path());
            let lines = source.ok().map(|source| source.lines.clone());
            self.all.push(File { path, lines, coverage: BTreeMap::new() });
            self.all.len() - 1
        })
    }

    fn add_coverage(&mut self, coverage: &Coverage, outcomes: &[Outcome]) {
        // The tests of one class have one class path.
        let is_same_class = |one: &Outcome, other: &Outcome| {
            one.target.split('#').next() == other.target.split('#').next()
        };
        let sources: Vec<_> = outcomes.chunk_by(is_same_class).map(|it| &it[0].sources).collect();
        for (name, class) in &coverage.classes {
            let file_name = class.source.rsplit('/').next();
            let source = sources.iter().find_map(|sources| sources.find(name, file_name));
            let position = self.add(source.ok_or(class.source.as_str()));
            self.all[position].cover(class);
        }
    }
}

impl File {
    fn cover(&mut self, class: &ClassCoverage) {
        for method in &class.methods {
            let statements = method.statements.iter().map(|it| (it.line, it.is_reached));
            let branches = method.decisions.iter().flat_map(|decision| {
                decision.outcomes.iter().map(|&is_taken| (decision.line, is_taken))
            });
            for (line, is_reached) in statements.chain(branches) {
                let Some(line) = line else { continue };
                let reach = if is_reached { Reach::Full } else { Reach::None };
                let known = self.coverage.entry(line).or_insert(reach);
                if *known != reach {
                    *known = Reach::Part;
                }
            }
        }
    }
}
