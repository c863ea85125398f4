//! What holds at each event in any schedule: the locks held, and the order that starts and joins
//! impose. Locks order nothing here, as another schedule may take them the other way round.

use std::rc::Rc;

use super::{Action, Event, Lock, Thread};

pub(super) struct History {
    /// By event.
    moments: Vec<Moment>,
    segments: Vec<Segment>,
}

#[derive(Clone)]
struct Moment {
    segment: usize,
    /// Just before the event, each with the position of its acquisition.
    held: Rc<[(Lock, usize)]>,
}

/// A part of a thread in which it neither starts nor joins another.
struct Segment {
    thread: Thread,
    /// For each thread, how many of its segments come before this one, or are this one.
    clock: Vec<u32>,
}

impl History {
    pub fn of(events: &[Event]) -> Self {
        let named = events.iter().map(|event| match event.action {
            Action::Start(other) | Action::Join(other) => other.max(event.thread),
            _ => event.thread,
        });
        let threads = named.max().map_or(0, |last| last + 1);
        let mut history = Self { moments: Vec::new(), segments: Vec::new() };
        let first =
            |thread| Moment { segment: history.add(thread, threads, &[]), held: Rc::new([]) };
        let mut now: Vec<Moment> = (0..threads).map(first).collect();
        for (position, &Event { thread, action }) in events.iter().enumerate() {
            let Moment { segment, held } = now[thread].clone();
            history.moments.push(now[thread].clone());
            match action {
                Action::Access { .. } => {}
                Action::Acquire(lock) => {
                    now[thread].held = held.iter().copied().chain([(lock, position)]).collect();
                }
                Action::Release(lock) => {
                    now[thread].held = held.iter().copied().filter(|it| it.0 != lock).collect();
                }
                Action::Start(child) => {
                    now[child].segment = history.add(child, threads, &[segment]);
                    now[thread].segment = history.add(thread, threads, &[segment]);
                }
                Action::Join(ended) => {
                    now[thread].segment =
                        history.add(thread, threads, &[segment, now[ended].segment]);
                }
            }
        }
        history
    }

    pub fn held(&self, event: usize) -> &[(Lock, usize)] {
        &self.moments[event].held
    }

    pub fn locks(&self, event: usize) -> impl Iterator<Item = Lock> {
        self.held(event).iter().map(|held| held.0)
    }

    pub fn segment(&self, event: usize) -> usize {
        self.moments[event].segment
    }

    /// Whether two events are of different threads, and no start or join orders them.
    pub fn are_concurrent(&self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|event| &self.segments[self.segment(event)]);
        let precedes = |a: &Segment, b: &Segment| a.clock[a.thread] <= b.clock[a.thread];
        !precedes(first, second) && !precedes(second, first)
    }

    fn add(&mut self, thread: Thread, threads: usize, after: &[usize]) -> usize {
        let latest = |other| after.iter().map(|&it| self.segments[it].clock[other]).max();
        let mut clock: Vec<u32> = (0..threads).map(|it: usize| latest(it).unwrap_or(0)).collect();
        clock[thread] += 1;
        self.segments.push(Segment { thread, clock });
        self.segments.len() - 1
    }
}
