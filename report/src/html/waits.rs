//! Who waits for whom, as a graph for each step of a recording at which that changes.

use std::collections::{BTreeSet, HashMap};

use explain::inspect::{Key, ObjectId, Recording, Status, ThreadId, Value, present};
use serde::Serialize;

use super::graph::{Arrow, Card, Drawing, Graph};
use crate::page::count;

/// About the room that it has in a small window.
const PANEL: [f64; 2] = [860.0, 220.0];
const MOST_WAITERS: usize = 60;
const MOST_VALUES_OF_AN_OBJECT: usize = 2;

/// The graphs are drawn from the end backwards, until either of these is used up.
const MOST_CHANGES: usize = 2_000;
const MOST_EFFORT: usize = 8_000;

#[derive(Default, Serialize)]
pub struct Waits {
    drawings: Vec<Drawing>,
    /// Steps and positions of drawings in turn, as a history has them. Before the first, none is kept.
    shown: Vec<usize>,
}

impl Waits {
    pub fn of(recording: &Recording) -> Self {
        let (mut waits, mut effort) = (Self::default(), 0);
        let mut positions = HashMap::new();
        for step in changes(recording).into_iter().rev().take(MOST_CHANGES) {
            let graph = graph_at(recording, step);
            if effort > MOST_EFFORT && !positions.contains_key(&graph) {
                break;
            }
            let position = *positions.entry(graph).or_insert_with_key(|graph| {
                waits.drawings.push(graph.draw(PANEL, &mut effort));
                waits.drawings.len() - 1
            });
            waits.shown.extend([position, step]);
        }
        waits.shown.reverse();
        waits
    }
}

/// The steps at which a thread's state changes, or an object that is ever waited on.
fn changes(recording: &Recording) -> BTreeSet<usize> {
    let states = || recording.threads.iter().flat_map(|thread| thread.state.changes());
    let waits = states().filter(|(_, state)| state.waits_for.is_empty());
    let awaited: BTreeSet<_> = waits.filter_map(|(_, state)| state.object).collect();
    let mut steps: BTreeSet<_> = states().map(|it| it.0).chain([0]).collect();
    for object in awaited.into_iter().map(|id| &recording.objects[id]) {
        steps.extend(object.runner.changes().map(|it| it.0));
        let named = object.cells.iter().filter(|cell| matches!(cell.key, Key::Name(_)));
        steps.extend(named.flat_map(|cell| cell.value.changes()).map(|it| it.0));
    }
    steps
}

fn graph_at(recording: &Recording, step: usize) -> Graph {
    let mut waiters = recording.waiters(step);
    let left_out = waiters.split_off(waiters.len().min(MOST_WAITERS)).len();
    waiters.sort();
    let mut sketch = Sketch { recording, step, graph: Graph::default(), cards: HashMap::new() };
    waiters.into_iter().for_each(|thread| sketch.add_wait(thread));
    if left_out > 0 {
        let title = format!("and {}", count(left_out as u64, "more thread"));
        sketch.graph.cards.push(Card { title, style: vec!["remark"], ..Card::default() });
    }
    sketch.graph
}

struct Sketch<'a> {
    recording: &'a Recording,
    step: usize,
    graph: Graph,
    cards: HashMap<Subject<'a>, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Thread(ThreadId),
    /// By its name, which the parts of one object share.
    Object(&'a str),
}

impl<'a> Sketch<'a> {
    /// A lock is the label of an arrow to its holder. What nobody holds is a card.
    fn add_wait(&mut self, thread: ThreadId) {
        let (recording, step) = (self.recording, self.step);
        let state = recording.threads[thread].state.at(step);
        let style = |to| if recording.waits_lead(to, thread, step) { "fatal" } else { "" };
        let waiter = self.thread(thread);
        for &other in &state.waits_for {
            let label = match state.object.filter(|_| state.status == Status::Blocked) {
                Some(lock) => vec!["waits for".to_owned(), recording.objects[lock].name.clone()],
                None => vec!["joins".to_owned()],
            };
            let to = self.thread(other);
            self.link(Arrow { from: waiter, to, label, style: style(other) });
        }
        let Some(object) = state.object.filter(|_| state.waits_for.is_empty()) else { return };
        let (awaited, runner) = (self.object(object), *recording.objects[object].runner.at(step));
        let label = match self.call_of(thread) {
            Some(method) => vec!["waits in".to_owned(), format!("{method}()")],
            None => vec!["waits on".to_owned()],
        };
        let style = runner.map_or("", style);
        self.link(Arrow { from: waiter, to: awaited, label, style });
        if let Some(runner) = runner {
            let to = self.thread(runner);
            self.link(Arrow { from: awaited, to, label: vec!["run by".to_owned()], style });
        }
    }

    fn link(&mut self, arrow: Arrow) {
        match self.graph.arrows.iter_mut().find(|it| (it.from, it.to) == (arrow.from, arrow.to)) {
            Some(known) => known.style = known.style.max(arrow.style),
            None => self.graph.arrows.push(arrow),
        }
    }

    /// The library's method that the thread's own code has called.
    fn call_of(&self, thread: ThreadId) -> Option<&'a str> {
        let recording = self.recording;
        let own = recording.users_frames(thread, self.step).next()?;
        let called = recording.stack(thread, self.step).take_while(|&it| it != own).last()?;
        Some(&recording.method_of(called).method)
    }

    fn thread(&mut self, id: ThreadId) -> usize {
        let (recording, step) = (self.recording, self.step);
        let (thread, state) = (&recording.threads[id], recording.threads[id].state.at(step));
        let place = recording.users_frames(id, step).next().map(|it| recording.place(it, step));
        let place = place.and_then(|it| Some(format!("{}:{}", it.file?, it.line?)));
        let is_told = state.object.is_some() || !state.waits_for.is_empty();
        let (rows, style) = match state.status {
            Status::Ended => (vec![state.activity.clone()], vec!["of-thread", "ended"]),
            // Its line would make a new graph of each of its steps.
            Status::Ready | Status::Unborn => (vec!["can run".to_owned()], vec!["of-thread"]),
            Status::Blocked | Status::Waiting => {
                let activity = (!is_told).then(|| state.activity.replace("waits in ", ""));
                (place.into_iter().chain(activity).collect(), vec!["of-thread"])
            }
        };
        let card = Card { title: thread.name.clone(), rows, style, thread: Some(id), parent: None };
        self.card(Subject::Thread(id), card)
    }

    fn object(&mut self, id: ObjectId) -> usize {
        let object = &self.recording.objects[id];
        let values = present(&object.cells, self.step).filter_map(|it| match (&it.0.key, it.1) {
            (Key::Name(key), Value::Literal(text)) if &**text != "null" => {
                Some(format!("{key} = {text}"))
            }
            _ => None,
        });
        let class = (!object.name.starts_with(&object.class)).then(|| object.class.clone());
        let rows = class.into_iter().chain(values.take(MOST_VALUES_OF_AN_OBJECT)).collect();
        let card = Card { title: object.name.clone(), rows, ..Card::default() };
        self.card(Subject::Object(&object.name), card)
    }

    fn card(&mut self, subject: Subject<'a>, card: Card) -> usize {
        *self.cards.entry(subject).or_insert_with(|| {
            self.graph.cards.push(card);
            self.graph.cards.len() - 1
        })
    }
}
