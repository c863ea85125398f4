//! The commands that look at the chosen step.

use explain::inspect::{Cell, FrameId, Object, ObjectId, StaleRead, ThreadId, Value, present};

use super::Session;
use crate::command::Refusal;

/// The most lines for what a move has changed.
const CHANGE_LINES: usize = 10;
/// The most lines for a stack, the heap or a history.
const LIST_LINES: usize = 200;
/// The lines of source before and after the current one.
const CONTEXT: u16 = 5;

impl<'a> Session<'a> {
    pub(super) fn show_step(&mut self) {
        let (step, last) = (self.step, self.recording.last_step());
        let heading = format!("step {} of {}", step + 1, last + 1);
        if step == last {
            self.say(format!("{heading}: the end of the schedule"));
            return self.show_threads();
        }
        let repeats =
            if self.recording.loop_start == Some(step) { ", repeating from here" } else { "" };
        self.say(format!("{heading}{repeats}: {}", self.whereabouts(step)));
        self.show_lines(0);
        for read in self.recording.stale_reads_of(step) {
            self.say(format!("  ! {}", self.staleness(read)));
        }
    }

    /// How the state differs from that at an earlier or a later step.
    pub(super) fn show_changes(&mut self, from: usize) {
        let (recording, now) = (self.recording, self.step);
        let change = |holder: Option<ObjectId>, Cell { key, value }: &Cell| {
            let name = holder.map_or_else(|| self.key_text(key), |id| self.path(id, key));
            let text = |value| self.content(holder, key, value);
            match (value.at(from), value.at(now)) {
                (_, Value::Absent) => format!("{name} is gone"),
                (Value::Absent, new) => format!("{name} = {}", text(new)),
                (old, new) => format!("{name}: {} -> {}", text(old), text(new)),
            }
        };
        // A write of the same value shows too.
        let differs = |Cell { value, .. }: &&Cell| {
            value.last_change(from) != value.last_change(now)
                && [value.at(from), value.at(now)] != [&Value::Absent; 2]
        };
        let mut lines = Vec::new();
        let locals = self.frame.map_or(&[][..], |frame| &recording.frames[frame].locals);
        for cell in locals.iter().filter(differs).filter(|it| *it.value.at(now) != Value::Absent) {
            lines.push(change(None, cell));
        }
        let is_old = |(_, object): &(ObjectId, &Object)| object.since <= from.min(now);
        for (id, object) in recording.objects.iter().enumerate().take_while(is_old) {
            let cells = object.cells.iter().filter(differs);
            lines.extend(cells.map(|cell| change(Some(id), cell)));
            match (*object.holder.at(from), *object.holder.at(now)) {
                (old, new) if old == new => {}
                (_, None) => lines.push(format!("{} is free", self.title(id))),
                (_, Some(new)) => lines.push(self.holding(id, new)),
            }
        }
        lines.iter_mut().for_each(|line| line.insert_str(0, "* "));
        self.page.abridged(2, &lines, CHANGE_LINES);
    }

    pub(super) fn show_threads(&mut self) {
        for thread in Vec::from_iter(self.started_threads()) {
            let mark = if thread == self.thread { '>' } else { ' ' };
            let place = self.users_frames(thread).next();
            let place = place.map(|it| format!(", at {}", self.recording.place(it, self.step)));
            let (number, heading) = (thread + 1, self.thread_heading(thread));
            self.say(format!("{mark} {number} {heading}{}", place.unwrap_or_default()));
        }
    }

    pub(crate) fn look_at(&mut self, thread: ThreadId) {
        (self.thread, self.frame) = (thread, self.users_frames(thread).next());
    }

    pub(super) fn choose_thread(&mut self, name: &str) -> Result<(), Refusal> {
        self.look_at(self.thread_named(name)?);
        self.say(self.thread_heading(self.thread));
        self.show_frame();
        Ok(())
    }

    pub(super) fn show_stack(&mut self, thread: ThreadId) {
        let line = |(number, frame): (usize, FrameId)| {
            let mark = if Some(frame) == self.frame { '>' } else { ' ' };
            format!("{mark} #{number} {}", self.recording.place(frame, self.step))
        };
        let frames: Vec<_> = self.recording.stack(thread, self.step).enumerate().collect();
        let is_library = |it: &(usize, FrameId)| !self.recording.method_of(it.1).is_user_code;
        // Of the frames of a library, the first and the last say enough.
        let fold = |run: &[(usize, FrameId)]| match run {
            [first, between @ .., last] if between.len() > 1 => {
                vec![line(*first), format!("  ... {} library frames", between.len()), line(*last)]
            }
            _ => run.iter().copied().map(line).collect(),
        };
        let runs = frames.chunk_by(|inner, outer| is_library(inner) && is_library(outer));
        let lines: Vec<_> = runs.flat_map(fold).collect();
        self.say(self.thread_heading(thread));
        self.page.abridged(0, &lines, LIST_LINES);
    }

    pub(super) fn show_all_stacks(&mut self) {
        Vec::from_iter(self.started_threads()).into_iter().for_each(|it| self.show_stack(it));
    }

    pub(super) fn choose_frame(&mut self, number: usize) -> Result<(), Refusal> {
        let frame = self.recording.stack(self.thread, self.step).nth(number);
        self.frame = Some(frame.ok_or(format!("there is no frame {number}; `where` lists them"))?);
        self.show_frame();
        Ok(())
    }

    /// It passes over the frames of libraries.
    pub(super) fn choose_neighbour(&mut self, is_caller: bool) -> Result<(), Refusal> {
        let chosen = self.chosen_frame()?;
        let mut frames = self.users_frames(self.thread);
        let neighbour = match is_caller {
            true => {
                frames.find(|&it| it < chosen).ok_or("this is the outermost frame of your code")
            }
            false => frames
                .filter(|&it| it > chosen)
                .last()
                .ok_or("this is the innermost frame of your code"),
        };
        self.frame = Some(neighbour?);
        self.show_frame();
        Ok(())
    }

    pub(super) fn show_locals(&mut self) -> Result<(), Refusal> {
        let (recording, frame) = (self.recording, self.chosen_frame()?);
        if !recording.method_of(frame).is_user_code {
            return Err("variables are recorded only in your code; see --user-code".to_owned());
        }
        let lines = self.cell_lines(&recording.frames[frame].locals);
        self.show_list(&lines, "There are no variables here.");
        Ok(())
    }

    pub(super) fn show_value(&mut self, expression: &str) -> Result<(), Refusal> {
        let (value, _) = self.evaluate(expression)?;
        let Value::Object(id) = value else {
            self.say(format!("{expression} = {}", self.brief(&value)));
            return Ok(());
        };
        let object = &self.recording.objects[id];
        let holder = object.holder.at(self.step).map(|it| &self.recording.threads[it].name);
        let held = holder.map(|name| format!(", held by {name}")).unwrap_or_default();
        self.say(format!("{expression} = {}{held}", self.title(id)));
        self.cell_lines(&object.cells).iter().for_each(|line| self.page.line(2, line));
        Ok(())
    }

    pub(super) fn show_history(&mut self, expression: &str) -> Result<(), Refusal> {
        let address = self.address_of(expression)?;
        let changes = address.history(self.recording).changes();
        let changes = changes.filter(|(_, value)| **value != Value::Absent);
        let line = |(step, value): (usize, &Value)| match address.writer(self.recording, step) {
            Some(cause) => {
                format!("step {step}: {}, by {}", self.brief(value), self.whereabouts(cause))
            }
            None => format!("step {}: {}, when it is first seen", step + 1, self.brief(value)),
        };
        let lines: Vec<_> = changes.map(line).collect();
        self.page.abridged(0, &lines, LIST_LINES);
        Ok(())
    }

    pub(super) fn show_statics(&mut self) {
        let mut lines = Vec::new();
        for id in self.known_objects().filter(|&id| self.recording.objects[id].statics_of.is_some())
        {
            let cells = present(&self.recording.objects[id].cells, self.step);
            lines.extend(
                cells.map(|it| format!("{} = {}", self.path(id, &it.0.key), self.summary(it.1))),
            );
        }
        self.show_list(&lines, "No class with static fields is in use yet.");
    }

    pub(super) fn show_heap(&mut self) {
        let line = |id: ObjectId| self.summary(&Value::Object(id));
        let lines: Vec<_> = self.recording.reachable(self.step).into_iter().map(line).collect();
        self.show_list(&lines, "Your code reaches no object.");
    }

    pub(super) fn show_monitors(&mut self) {
        let (recording, step) = (self.recording, self.step);
        let waiters: Vec<_> = (self.started_threads())
            .filter_map(|thread| Some((recording.threads[thread].state.at(step).object?, thread)))
            .collect();
        let mut lines = Vec::new();
        for id in self.known_objects() {
            let holder = *recording.objects[id].holder.at(step);
            let waiting = waiters.iter().filter(|it| it.0 == id).map(|it| it.1);
            let waiting: Vec<_> =
                waiting.map(|it| format!("  {}", self.thread_heading(it))).collect();
            if let Some(holder) = holder {
                lines.push(self.holding(id, holder));
            } else if !waiting.is_empty() {
                lines.push(self.title(id));
            }
            lines.extend(waiting);
        }
        self.show_list(&lines, "No monitor or lock is held or waited for.");
    }

    pub(super) fn show_stale_reads(&mut self) {
        let line = |read: &StaleRead| {
            let (number, place) = (read.step + 1, self.whereabouts(read.step));
            format!("step {number}: {place} {}", self.staleness(read))
        };
        let lines: Vec<_> = self.recording.stale_reads.iter().map(line).collect();
        self.show_list(&lines, "Every read of these steps sees the latest write.");
    }

    pub(super) fn show_source(&mut self) -> Result<(), Refusal> {
        let place = self.recording.place(self.chosen_frame()?, self.step);
        match (place.line, self.show_lines(CONTEXT)) {
            (None, _) => Err(format!("{} was compiled without line numbers", place.class)),
            (_, None) => {
                Err(format!("cannot find the source of {}; see --source-path", place.class))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn show_output(&mut self) {
        let pieces = self.recording.output.iter().take_while(|piece| piece.0 <= self.step);
        let text: String = pieces.map(|piece| piece.1.as_str()).collect();
        let lines: Vec<_> = text.lines().map(|line| format!("| {line}")).collect();
        self.show_list(&lines, "The program has printed nothing yet.");
    }

    fn show_list(&mut self, lines: &[String], if_empty: &str) {
        if lines.is_empty() {
            self.say(if_empty);
        }
        self.page.abridged(0, lines, LIST_LINES);
    }

    fn show_frame(&mut self) {
        let mut stack = self.recording.stack(self.thread, self.step).enumerate();
        if let Some((number, frame)) = stack.find(|it| Some(it.1) == self.frame) {
            self.say(format!("#{number} {}", self.recording.place(frame, self.step)));
            self.show_lines(0);
        }
    }

    /// The chosen frame's line and so many around it, if the source is known.
    fn show_lines(&mut self, context: u16) -> Option<()> {
        let place = self.recording.place(self.frame?, self.step);
        let (file, current) = (self.sources.of_frame(&place)?, place.line?);
        for number in current.saturating_sub(context)..=current.saturating_add(context) {
            if let Some(text) = file.line(number) {
                let mark = if context > 0 && number == current { '>' } else { ' ' };
                self.say(format!("{mark}{number:>5} | {text}").trim_end());
            }
        }
        Some(())
    }

    fn cell_lines(&self, cells: &[Cell]) -> Vec<String> {
        let line = |(cell, value): (&Cell, _)| {
            format!("{} = {}", self.key_text(&cell.key), self.summary(value))
        };
        present(cells, self.step).map(line).collect()
    }

    pub(crate) fn thread_heading(&self, thread: ThreadId) -> String {
        let daemon = if self.recording.threads[thread].is_daemon { " (daemon)" } else { "" };
        format!("{}{daemon} {}", self.recording.threads[thread].name, self.activity(thread))
    }

    fn users_frames(&self, thread: ThreadId) -> impl Iterator<Item = FrameId> + use<'a> {
        self.recording.users_frames(thread, self.step)
    }
}
