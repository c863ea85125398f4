//! The Debug Adapter Protocol, through which an editor steps through a trace.

mod breakpoints;
mod inspection;
mod wire;

use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use explain::inspect::Recording;
use project::Sources;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::{Request, Wire};

use crate::command::{Direction, Motion, Refusal, Stride};
use crate::session::Session;

/// What an editor's launch configuration says.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub trace: Option<PathBuf>,
    pub class_path: Option<String>,
    pub source_path: Option<String>,
    pub jdk: Option<PathBuf>,
    /// Begin at the first step, and not where it goes wrong.
    #[serde(default)]
    stop_on_entry: bool,
}

/// A trace that has been replayed.
pub struct Loaded {
    pub recording: Recording,
    pub sources: Sources,
    /// The report, for the editor's console.
    pub report: String,
    /// One line that says what goes wrong.
    pub headline: String,
}

struct Adapter<'a> {
    session: Session<'a>,
    loaded: &'a Loaded,
    /// What the client calls the first line of a file.
    first_line: u16,
    /// The numbers of the breakpoints that one request replaces together.
    groups: HashMap<String, Vec<usize>>,
}

/// Serves one client until it leaves. `load` replays the trace that it launches.
pub fn serve(
    input: impl BufRead,
    output: impl Write,
    load: &mut dyn FnMut(&Launch) -> Result<Loaded, String>,
) -> io::Result<()> {
    let (mut wire, mut first_line) = (Wire::new(input, output), 1);
    while let Some(request) = wire.receive()? {
        let answer = match request.command.as_str() {
            "initialize" => {
                first_line = u16::from(request.arguments["linesStartAt1"] != false);
                Ok(capabilities())
            }
            "launch" => match request.parse().and_then(|launch| Ok((load(&launch)?, launch))) {
                Ok((loaded, launch)) => {
                    wire.respond(&request, Ok(json!({})))?;
                    return Adapter::new(&loaded, first_line).serve(&mut wire, &launch);
                }
                Err(refusal) => Err(refusal),
            },
            "disconnect" => return wire.respond(&request, Ok(json!({}))),
            _ => Err("no trace has been launched yet".to_owned()),
        };
        wire.respond(&request, answer)?;
    }
    Ok(())
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsDataBreakpoints": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsEvaluateForHovers": true,
        "supportsFunctionBreakpoints": true,
        "supportsStepBack": true,
    })
}

impl<'a> Adapter<'a> {
    fn new(loaded: &'a Loaded, first_line: u16) -> Self {
        let session = Session::open(&loaded.recording, &loaded.sources).0;
        Self { session, loaded, first_line, groups: HashMap::new() }
    }

    fn serve(
        &mut self,
        wire: &mut Wire<impl BufRead, impl Write>,
        launch: &Launch,
    ) -> io::Result<()> {
        wire.announce("output", json!({"category": "console", "output": self.loaded.report}))?;
        wire.announce("initialized", json!({}))?;
        while let Some(request) = wire.receive()? {
            let motion = match request.command.as_str() {
                "disconnect" => return wire.respond(&request, Ok(json!({}))),
                "configurationDone" if launch.stop_on_entry => Some(Motion::To(1)),
                "configurationDone" => Some(Motion::Failure),
                // A recording is never running.
                "pause" => Some(Motion::To(self.session.step + 1)),
                command => motion_of(command),
            };
            let Some(motion) = motion else {
                wire.respond(&request, self.answer(&request))?;
                continue;
            };
            let stop = self.travel(&request, motion);
            wire.respond(&request, stop.clone().map(|_| json!({"allThreadsContinued": true})))?;
            if let Ok(stop) = stop {
                wire.announce("stopped", stop)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: &Request) -> Result<Value, Refusal> {
        match request.command.as_str() {
            "threads" => Ok(self.threads()),
            "stackTrace" => self.stack_trace(request),
            "scopes" => self.scopes(request),
            "variables" => self.variables(request),
            "evaluate" => self.evaluate(request),
            "source" => self.source_text(request),
            "setBreakpoints" => self.set_line_breakpoints(request),
            "setFunctionBreakpoints" => self.set_function_breakpoints(request),
            "dataBreakpointInfo" => self.describe_data_breakpoint(request),
            "setDataBreakpoints" => self.set_data_breakpoints(request),
            "setExceptionBreakpoints" => Ok(json!({"breakpoints": []})),
            other => Err(format!("a recorded trace cannot `{other}`")),
        }
    }

    /// Gives the body of the event that says where it has stopped.
    fn travel(&mut self, request: &Request, motion: Motion) -> Result<Value, Refusal> {
        let (recording, start) = (&self.loaded.recording, self.session.step);
        if let Some(thread) = request.get::<Option<usize>>("threadId")? {
            self.session.look_at(self.thread_of(thread)?);
        }
        self.session.travel(motion)?;
        if start < recording.failure && self.session.step > recording.failure {
            self.session.travel(Motion::Failure)?;
        }
        self.session.take_page();
        let step = self.session.step;
        let hit = match motion {
            Motion::By { direction, .. } => {
                self.session.breakpoints.hit(recording, step, direction)
            }
            _ => None,
        };
        let mut stop = json!({
            "reason": if step == 0 { "entry" } else { "step" },
            "description": format!("Step {} of {}", step + 1, recording.steps.len()),
            "threadId": self.session.thread + 1,
            "allThreadsStopped": true,
        });
        if let Some((number, _)) = hit {
            (stop["reason"], stop["hitBreakpointIds"]) = ("breakpoint".into(), json!([number]));
        } else if step == recording.failure {
            (stop["reason"], stop["text"]) =
                ("exception".into(), self.loaded.headline.as_str().into());
        }
        Ok(stop)
    }
}

fn motion_of(command: &str) -> Option<Motion> {
    let (direction, stride) = match command {
        "stepIn" => (Direction::Forward, Stride::Line),
        "next" => (Direction::Forward, Stride::OverCalls),
        "stepOut" => (Direction::Forward, Stride::OutOfCall),
        "continue" => (Direction::Forward, Stride::Breakpoint),
        "stepBack" => (Direction::Back, Stride::Line),
        "reverseContinue" => (Direction::Back, Stride::Breakpoint),
        _ => return None,
    };
    Some(Motion::By { direction, stride, times: 1 })
}
