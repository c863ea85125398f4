//! `heddle replay --step`: goes through a recorded execution in either direction.
//! `docs/debugging.md` describes it.

mod breakpoints;
mod command;
mod expression;
mod motion;
mod showing;
mod wording;

use std::io::{self, BufRead, IsTerminal};

use jvm::inspect::{FrameId, Recording, ThreadId};

use crate::exit::{Error, Exit};
use crate::output;
use crate::report::Page;
use crate::sources::Sources;
use breakpoints::Breakpoints;
use command::Command;

/// Of a longer execution, the last so many are kept.
pub const MAX_STEPS: u64 = 2_000_000;

const PROMPT: &str = "(heddle) ";

struct Debugger<'a> {
    recording: &'a Recording,
    sources: &'a Sources,
    step: usize,
    /// What is being looked at. Each move goes back to the thread and the frame that run.
    thread: ThreadId,
    frame: Option<FrameId>,
    breakpoints: Breakpoints,
    page: Page,
}

/// What a command could not do, as a sentence for the user.
type Refusal = String;

/// Obeys standard input up to its end. Returns an exit code if a script had a mistake in it.
pub fn run(recording: &Recording, sources: &Sources) -> Result<Option<Exit>, Error> {
    let is_script = !io::stdin().is_terminal();
    let mut debugger = Debugger::new(recording, sources);
    let (mut last_motion, mut has_mistake) = (None, false);
    let mut lines = io::stdin().lock().split(b'\n').zip(1..);
    loop {
        output::to_stdout(std::mem::take(&mut debugger.page))?;
        if !is_script {
            output::to_stdout(PROMPT)?;
        }
        let Some((line, number)) = lines.next() else { break };
        let line = line.map_err(|it| Error::bad_input(format!("cannot read a command: {it}")))?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        let command = match (line, &last_motion) {
            ("", &Some(motion)) if !is_script => Ok(Command::Move(motion)),
            _ if line.is_empty() || line.starts_with('#') => continue,
            _ => Command::parse(line),
        };
        if is_script {
            output::to_stdout(&format!("{PROMPT}{line}\n"))?;
        }
        match command {
            Ok(Command::Quit) => return Ok(has_mistake.then_some(Exit::BadInput)),
            Ok(Command::Move(motion)) => last_motion = Some(motion),
            _ => {}
        }
        if let Err(refusal) = command.and_then(|command| debugger.obey(command)) {
            let place = if is_script { format!("line {number}: ") } else { String::new() };
            Error::bad_input(format!("{place}{refusal}")).print();
            has_mistake |= is_script;
        }
    }
    if !is_script {
        output::to_stdout("\n")?;
    }
    Ok(has_mistake.then_some(Exit::BadInput))
}

impl<'a> Debugger<'a> {
    fn new(recording: &'a Recording, sources: &'a Sources) -> Self {
        let (breakpoints, page) = Default::default();
        let mut debugger =
            Self { recording, sources, step: 0, thread: 0, frame: None, breakpoints, page };
        debugger.say("");
        if recording.is_cut {
            debugger.say("The execution is too long to keep, so these are its last steps.");
        }
        debugger.say("`help` lists the commands.");
        debugger.arrive(0);
        debugger
    }

    fn obey(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Move(motion) => self.travel(motion)?,
            Command::Break(place) => self.add_breakpoint(place)?,
            Command::Watch(expression) => self.add_watch(expression)?,
            Command::Delete(number) => self.breakpoints.delete(number)?,
            Command::Breakpoints => self.breakpoints.list(&mut self.page),
            Command::Threads => self.show_threads(),
            Command::Thread(name) => self.choose_thread(name)?,
            Command::Where(None) => self.show_stack(self.thread),
            Command::Where(Some("all")) => self.show_all_stacks(),
            Command::Where(Some(name)) => self.show_stack(self.thread_named(name)?),
            Command::Frame(number) => self.choose_frame(number)?,
            Command::Up => self.choose_neighbour(true)?,
            Command::Down => self.choose_neighbour(false)?,
            Command::Locals => self.show_locals()?,
            Command::Print(expression) => self.show_value(expression)?,
            Command::History(expression) => self.show_history(expression)?,
            Command::Statics => self.show_statics(),
            Command::Heap => self.show_heap(),
            Command::Monitors => self.show_monitors(),
            Command::List => self.show_source()?,
            Command::Output => self.show_output(),
            Command::Help => command::help().for_each(|line| self.say(line)),
            Command::Quit => {}
        }
        Ok(())
    }

    fn say(&mut self, line: impl AsRef<str>) {
        self.page.line(0, line);
    }

    fn chosen_frame(&self) -> Result<FrameId, Refusal> {
        let name = &self.recording.threads[self.thread].name;
        self.frame.ok_or_else(|| format!("{name} is not in your code at this step"))
    }
}
