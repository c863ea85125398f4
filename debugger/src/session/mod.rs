//! The debugger's state, and what each command does to it.

mod breakpoints;
mod expression;
mod motion;
mod showing;
mod wording;

use std::mem;

use breakpoints::Breakpoints;
pub(crate) use breakpoints::Condition;
use explain::inspect::{FrameId, Recording, ThreadId};
pub(crate) use expression::Address;
use project::Sources;
use report::Page;

use crate::command::{self, Command, Refusal};

/// Of a longer execution, the last so many are kept.
pub const MAX_STEPS: u64 = 2_000_000;

pub struct Session<'a> {
    recording: &'a Recording,
    sources: &'a Sources,
    pub(crate) step: usize,
    /// What is being looked at. Each move goes back to the thread and the frame that run.
    pub(crate) thread: ThreadId,
    pub(crate) frame: Option<FrameId>,
    pub(crate) breakpoints: Breakpoints,
    /// The answer to the current command so far.
    page: Page,
}

impl<'a> Session<'a> {
    /// Stands at the first step, which the page shows.
    pub fn open(recording: &'a Recording, sources: &'a Sources) -> (Self, Page) {
        let (breakpoints, page) = Default::default();
        let mut session =
            Self { recording, sources, step: 0, thread: 0, frame: None, breakpoints, page };
        session.say("");
        if recording.is_cut {
            session.say("The execution is too long to keep, so these are its last steps.");
        }
        session.say("`help` lists the commands.");
        session.arrive(0);
        let page = session.take_page();
        (session, page)
    }

    /// Returns the answer. It is for the front end to leave on [`Command::Quit`].
    pub fn obey(&mut self, command: Command) -> Result<Page, Refusal> {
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
            Command::Stale => self.show_stale_reads(),
            Command::List => self.show_source()?,
            Command::Output => self.show_output(),
            Command::Help => command::help().for_each(|line| self.say(line)),
            Command::Quit => {}
        }
        Ok(self.take_page())
    }

    pub(crate) fn take_page(&mut self) -> Page {
        mem::take(&mut self.page)
    }

    fn say(&mut self, line: impl AsRef<str>) {
        self.page.line(0, line);
    }

    fn chosen_frame(&self) -> Result<FrameId, Refusal> {
        let name = &self.recording.threads[self.thread].name;
        self.frame.ok_or_else(|| format!("{name} is not in your code at this step"))
    }
}
