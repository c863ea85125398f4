//! Chooses the events that matter, and makes the steps of a report from them.

use rustc_hash::FxHashSet;
use vm::{Mode, Ref};

use super::wording::{Narrator, STALE};
use super::{Call, Doings, Entry, EntryId, What};
use crate::findings::{Action, StepReport, Weight};

/// A row for an event of the closer narration, which shows what happens inside a call.
pub(crate) struct Insertion {
    event: Entry,
    description: String,
}

const BLOCKS: &str = " ... blocks";

struct Row {
    thread: Ref,
    is_in_loop: bool,
    action: Action,
    /// The call that it tells of, for as long as that has not ended.
    open: Option<OpenRow>,
}

struct OpenRow {
    call: EntryId,
    is_first: bool,
    blocks: bool,
    remarks: Vec<String>,
}

struct Table<'a, 'b> {
    narrator: &'a mut Narrator<'b>,
    rows: Vec<Row>,
    /// The calls that have a row, and the throwables that have one.
    calls: FxHashSet<EntryId>,
    throwables: FxHashSet<Ref>,
    loop_start: Option<usize>,
    /// The events that the failure depends on.
    needed: FxHashSet<EntryId>,
}

impl Narrator<'_> {
    /// The steps up to the event `last`, and the first of them that is in the loop. `loop_start`
    /// counts the steps of the schedule.
    pub fn steps(
        &mut self,
        last: EntryId,
        loop_start: Option<usize>,
        shows_final_waits: bool,
        insertions: Vec<Insertion>,
    ) -> (Vec<StepReport>, Option<usize>) {
        let narration = self.narration;
        let needed = narration.needed_for(&self.cited, last);
        let (calls, throwables, rows) = Default::default();
        let mut table = Table { narrator: self, rows, calls, throwables, loop_start, needed };
        let mut insertions = insertions.into_iter().peekable();
        let mut last_blocked = FxHashSet::default();
        for event in narration.events().take_while(|event| event.id <= last) {
            while let Some(earlier) = insertions.next_if(|it| it.event.time < event.time) {
                table.insert(earlier);
            }
            let blocks = event.blocks();
            // Trying a thread that has blocked before shows nothing new.
            let is_shown = match (&event.what, event.step) {
                (_, None) => shows_final_waits && blocks && !last_blocked.contains(&event.thread),
                (What::Pause, _) => {
                    let is_inserted =
                        insertions.peek().is_some_and(|it| it.event.time == event.time);
                    narration.is_preemption(event) && !is_inserted
                }
                _ => table.matters(event),
            };
            if blocks {
                last_blocked.insert(event.thread);
            } else if event.step.is_some() {
                last_blocked.remove(&event.thread);
            }
            if is_shown {
                table.add(event);
            }
        }
        insertions.for_each(|later| table.insert(later));
        table.finish()
    }

    /// For the closer narration: what it has cited in libraries, and the preemptions there.
    pub fn insertions(&mut self) -> Vec<Insertion> {
        let narration = self.narration;
        let is_shown = |event: &&Entry| {
            event.is_in_library()
                && (self.cited.contains(&event.id) || narration.is_preemption(event))
        };
        let events: Vec<&Entry> = narration.events().filter(is_shown).collect();
        let insertion = |event: &Entry| {
            let description = match event.what {
                What::InCall(..) if event.blocks() => self.phrase(event) + BLOCKS,
                What::Return(ref call, result) => self.call(call) + &self.result(result),
                _ => self.label(event),
            };
            Insertion { event: event.clone(), description }
        };
        events.into_iter().map(insertion).collect()
    }
}

impl Table<'_, '_> {
    fn matters(&self, event: &Entry) -> bool {
        let (narrator, narration) = (&self.narrator, self.narrator.narration);
        // What a loop keeps reading says why it does not end.
        let is_telling = self.is_in_loop(event) && narrator.has_news(event);
        narrator.cited.contains(&event.id)
            || event.is_stale()
            || match &event.what {
                What::Access(access) => {
                    is_telling
                        || narration.is_contested(event)
                        || access.is_volatile && access.mode == Mode::Write
                }
                What::InCall(call, doings) => {
                    let communicates = doings.synchronizes || narration.is_contested(event);
                    is_telling || doings.blocks || communicates && !narrator.is_incidental(call)
                }
                What::Return(call, _) => self.calls.contains(&call.id),
                What::Throw(call, throwable) => {
                    narration.fatal.contains(throwable)
                        || call.as_ref().is_some_and(|call| self.calls.contains(&call.id))
                }
                What::Gap | What::Omission { .. } => !self.is_in_loop(event),
                What::Catch(throwable) => self.throwables.contains(throwable),
                What::Lock(_) | What::Unlock(_) => narration.is_contested(event),
                _ => true,
            }
    }

    fn is_in_loop(&self, event: &Entry) -> bool {
        self.loop_start.is_some_and(|start| event.step >= Some(start))
    }

    fn add(&mut self, event: &Entry) {
        match &event.what {
            What::InCall(call, doings) => self.add_doings(event, call, doings),
            What::Return(call, result) => match self.open_row(event, call) {
                Some(OpenRow { is_first: true, .. }) => {
                    let result = self.narrator.result(*result);
                    self.close_row(|text| text + &result);
                }
                Some(_) => {
                    let phrase = self.narrator.phrase(event);
                    self.close_row(|_| phrase);
                }
                None => self.push_phrase(event),
            },
            What::Throw(call, throwable) => {
                self.throwables.insert(*throwable);
                let throws = self.narrator.phrase(event);
                let Some(call) = call else { return self.push(event, throws) };
                let whole = format!("{} {throws}", self.narrator.call(call));
                match self.open_row(event, call) {
                    Some(_) => self.close_row(|_| whole),
                    None => self.push(event, whole),
                }
                self.weigh(event);
            }
            What::Gap | What::Omission { .. } => {
                let phrase = self.narrator.phrase(event);
                let is_told =
                    |row: &Row| row.thread == event.thread && row.action.description == phrase;
                if !self.rows.last().is_some_and(is_told) {
                    self.push(event, phrase);
                }
            }
            _ => self.push_phrase(event),
        }
    }

    fn add_doings(&mut self, event: &Entry, call: &Call, doings: &Doings) {
        if self.open_row(event, call).is_none_or(|row| row.blocks) {
            let is_first = self.calls.insert(call.id);
            let text = if is_first {
                self.narrator.call(call)
            } else {
                format!("{}() goes on", call.callee.name)
            };
            self.push(event, text);
            let open = OpenRow { call: call.id, is_first, blocks: false, remarks: Vec::new() };
            self.rows.last_mut().expect("it has just got a row").open = Some(open);
        }
        self.weigh(event);
        if let Some(open) = self.open_row(event, call) {
            let wakes = doings
                .wakes
                .iter()
                .map(|woken| format!("wakes {}", woken.as_deref().unwrap_or("nobody")));
            open.remarks.extend(doings.remarks.iter().cloned().chain(wakes));
            if doings.is_stale && !open.remarks.iter().any(|it| it == STALE) {
                open.remarks.push(STALE.to_owned());
            }
            open.blocks = doings.blocks;
        }
    }

    /// The last row, if it tells of this call, and on the same side of the loop's start.
    fn open_row(&mut self, event: &Entry, call: &Call) -> Option<&mut OpenRow> {
        let is_in_loop = self.is_in_loop(event);
        let row = self.rows.last_mut().filter(|row| row.is_in_loop == is_in_loop)?;
        row.open.as_mut().filter(|open| open.call == call.id)
    }

    fn close_row(&mut self, reword: impl FnOnce(String) -> String) {
        if let Some(Row { action, open, .. }) = self.rows.last_mut() {
            let remarks = open.take().map(|open| open.remarks).unwrap_or_default();
            action.description =
                with_remarks(reword(std::mem::take(&mut action.description)), &remarks);
        }
    }

    fn push_phrase(&mut self, event: &Entry) {
        let phrase = self.narrator.phrase(event);
        self.push(event, phrase);
    }

    fn push(&mut self, event: &Entry, description: String) {
        self.push_row(event, description, Weight::Normal);
        self.weigh(event);
    }

    fn insert(&mut self, Insertion { event, description }: Insertion) {
        // This row shows by itself that the call goes on.
        self.rows.pop_if(|row| {
            let only_goes_on = |it: &OpenRow| !it.is_first && it.remarks.is_empty();
            row.thread == event.thread && row.open.as_ref().is_some_and(only_goes_on)
        });
        self.push_row(&event, description, Weight::Key);
    }

    fn push_row(&mut self, event: &Entry, description: String, weight: Weight) {
        let is_aside = matches!(event.what, What::Pause | What::Gap) || event.is_omission();
        let weight = if is_aside { Weight::Aside } else { weight };
        let action = Action { description, place: event.place(), weight };
        self.rows.push(Row {
            thread: event.thread,
            is_in_loop: self.is_in_loop(event),
            action,
            open: None,
        });
    }

    fn weigh(&mut self, event: &Entry) {
        let Some(Row { action, .. }) = self.rows.last_mut() else { return };
        if self.narrator.cited.contains(&event.id) {
            action.weight = Weight::Key;
        } else if action.weight == Weight::Normal && self.needed.contains(&event.id) {
            action.weight = Weight::Needed;
        }
    }

    fn finish(self) -> (Vec<StepReport>, Option<usize>) {
        let (mut steps, mut loop_start) = (Vec::new(), None);
        let stretches =
            self.rows.chunk_by(|a, b| (a.thread, a.is_in_loop) == (b.thread, b.is_in_loop));
        for rows in stretches {
            if rows[0].is_in_loop {
                loop_start.get_or_insert(steps.len());
            }
            let actions = rows.iter().map(Row::action).collect();
            steps.push(StepReport { thread: self.narrator.thread(rows[0].thread), actions });
        }
        let end = steps.len();
        (steps, self.loop_start.map(|_| loop_start.unwrap_or(end)))
    }
}

impl Row {
    fn action(&self) -> Action {
        let mut action = self.action.clone();
        if let Some(open) = &self.open {
            action.description = with_remarks(action.description, &open.remarks);
            action.description += if open.blocks { BLOCKS } else { " ..." };
        }
        action
    }
}

fn with_remarks(text: String, remarks: &[String]) -> String {
    if remarks.is_empty() { text } else { format!("{text} ({})", remarks.join(", ")) }
}
