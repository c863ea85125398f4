//! What an incomplete search is worth: what passed, why the space is large, and what to change.

use explain::{Contention, Shape};

use crate::outcome::Outcome;
use crate::page::{count, grouped};
use crate::perturbations;

/// With more threads than this, their number is what keeps a proof from ending.
const MANY_THREADS: u32 = 6;
/// So many steps of one thread, or on one location, are taken for a loop.
const MANY_STEPS: u64 = 50;
const MANY_CLOCK_MOVES: u64 = 20;

/// How far an incomplete search got. Text and JSON both tell this.
pub(crate) struct Extent<'a> {
    outcome: &'a Outcome,
    /// That of the longest sampled execution.
    pub shape: Option<&'a Shape>,
    /// The weightiest first.
    pub causes: Vec<Cause<'a>>,
}

/// Something that multiplies the states or the schedules.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    Threads(u32),
    Clock {
        moves: u64,
        is_read: bool,
    },
    Counter(&'a Contention),
    Contention(&'a Contention),
    /// The names of the threads, with their steps.
    BusyThreads(&'a [(String, u64)]),
}

impl<'a> Extent<'a> {
    pub fn of(outcome: &'a Outcome) -> Self {
        let shape = outcome.observations.shape.as_ref();
        Self { outcome, shape, causes: shape.map(causes).unwrap_or_default() }
    }

    /// Sentences on the executions that passed, and on the schedules that were covered.
    pub fn achievements(&self) -> Vec<String> {
        let stats = &self.outcome.stats;
        let size = |it: &Shape| {
            format!("{} and {}", count(it.threads.into(), "thread"), count(it.steps, "step"))
        };
        let passed = format!("{} passed", count(stats.executions, "whole execution"));
        let sampled = match (stats.executions, self.shape) {
            (0, None) => None,
            (0, Some(shape)) => Some(format!("The longest was cut off after {}.", size(shape)))
                .filter(|_| !shape.is_whole),
            (_, None) => Some(format!("{passed}.")),
            (_, Some(shape)) if !shape.is_whole => {
                Some(format!("{passed}, and another was cut off after {}.", size(shape)))
            }
            (1, Some(shape)) => Some(format!("{passed}, with {}.", size(shape))),
            (_, Some(shape)) => Some(format!("{passed}, the longest with {}.", size(shape))),
        };
        let novelty = (stats.executions > 1).then(|| match stats.novelty {
            0 => "The later half of them showed no new pair of conflicting accesses.".to_owned(),
            pairs => format!(
                "The later half of them still showed {} of conflicting accesses.",
                count(pairs, "new pair")
            ),
        });
        let bound = self.outcome.preemption_bound().map(|bound| {
            let preemptions = count(bound.into(), "preemption");
            format!("Every schedule with at most {preemptions} was covered.")
        });
        let proved =
            perturbations::proved_rounds(&self.outcome.observations, self.outcome.semantics);
        [proved, sampled, novelty, bound].into_iter().flatten().collect()
    }

    /// The one change that is most likely to give a proof.
    pub fn advice(&self) -> Option<String> {
        let search = self.outcome.search.as_ref()?;
        if let Some(options) = perturbations::switches_for_a_proof(&self.outcome.observations) {
            return Some(format!("leave out what is still open, with {options}"));
        }
        let change = match self.causes.first() {
            _ if self.outcome.has_finished_nothing() && self.shape.is_some() => {
                "make one execution shorter, or raise the budget until one ends".to_owned()
            }
            _ if self.outcome.has_finished_nothing() => return None,
            Some(cause) => cause.remedy(),
            None if !search.can_prove => {
                format!("use --strategy auto, since {} leaves schedules out", search.strategy)
            }
            None => {
                let option = self.outcome.reason().and_then(budget_named_in)?;
                format!("raise {option}")
            }
        };
        Some(match self.causes.first() {
            Some(_) if !search.can_prove => format!("{change}; then use --strategy auto"),
            _ => change,
        })
    }
}

/// The number of threads is the exponent of the space, so it comes first. The clock and a counter
/// keep states from meeting again. The length of a thread is only the base.
fn causes(shape: &Shape) -> Vec<Cause<'_>> {
    let threads = (shape.threads > MANY_THREADS).then_some(Cause::Threads(shape.threads));
    let clock = (shape.clock_moves >= MANY_CLOCK_MOVES)
        .then_some(Cause::Clock { moves: shape.clock_moves, is_read: shape.reads_clock });
    let (counters, others): (Vec<_>, Vec<_>) =
        shape.contended.iter().filter(|it| it.steps >= MANY_STEPS).partition(|it| it.is_number);
    let busy = shape.busiest.iter().take_while(|(_, steps)| *steps >= MANY_STEPS).count();
    (threads.into_iter().chain(clock))
        .chain(counters.into_iter().map(Cause::Counter))
        .chain(others.into_iter().map(Cause::Contention))
        .chain((busy > 0).then(|| Cause::BusyThreads(&shape.busiest[..busy])))
        .collect()
}

/// The reason of a search that met a budget ends with the option, in parentheses.
fn budget_named_in(reason: &str) -> Option<&str> {
    let (_, option) = reason.strip_suffix(')')?.rsplit_once('(')?;
    option.starts_with("--max-").then_some(option)
}

impl Cause<'_> {
    /// Its name in JSON.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Threads(_) => "threads",
            Self::Clock { .. } => "clock",
            Self::Counter(_) => "counter",
            Self::Contention(it) if it.is_lock => "lock",
            Self::Contention(_) => "location",
            Self::BusyThreads(_) => "busy-threads",
        }
    }

    pub fn description(self) -> String {
        let traffic = |it: &Contention| {
            format!("{} of {}", count(it.steps, "step"), count(it.threads.into(), "thread"))
        };
        match self {
            Self::Threads(threads) => format!("{} threads run", grouped(threads.into())),
            Self::Clock { moves, is_read } => {
                let reading = if is_read { ", and the program reads it" } else { "" };
                format!("the clock moves {}{reading}", count(moves, "time"))
            }
            Self::Counter(it) => {
                format!("the counter {} keeps changing, in {}", it.subject, traffic(it))
            }
            Self::Contention(it) if it.is_lock => {
                format!("{} take a lock of {}", traffic(it), it.subject)
            }
            Self::Contention(it) => format!("{} access {}", traffic(it), it.subject),
            Self::BusyThreads(threads) => {
                let each =
                    threads.iter().map(|(name, steps)| format!("{name} {}", grouped(*steps)));
                format!("the threads with the most steps: {}", each.collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn remedy(self) -> String {
        match self {
            Self::Threads(threads) => {
                format!("start two or three threads, and not {}", grouped(u64::from(threads) - 1))
            }
            Self::Clock { is_read: true, .. } => {
                "run a fixed, small number of rounds, and not until a time".to_owned()
            }
            Self::Clock { is_read: false, .. } => {
                "wait on a latch or a join, in place of sleeping or polling".to_owned()
            }
            Self::Counter(it) => {
                format!("have each thread change {} only two or three times", it.subject)
            }
            Self::Contention(it) => {
                format!("have each thread use {} only two or three times", it.subject)
            }
            Self::BusyThreads(threads) => {
                format!("cut the loop of {} to two or three rounds", threads[0].0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::{Ending, Search};
    use crate::text;

    fn incomplete(executions: u64, shape: Option<Shape>) -> Outcome {
        let mut outcome = Outcome::new("A", "17", Default::default());
        outcome.ending = Ending::Incomplete("reached the time limit (--max-time)".to_owned());
        outcome.search =
            Some(Search { strategy: "pos".into(), can_prove: true, ..Search::default() });
        (outcome.stats.executions, outcome.stats.transitions) = (executions, 1);
        outcome.observations.shape = shape;
        outcome
    }

    fn small() -> Shape {
        Shape {
            is_whole: true,
            threads: 3,
            steps: 20,
            busiest: vec![("main".into(), 10)],
            contended: Vec::new(),
            clock_moves: 0,
            reads_clock: false,
        }
    }

    fn counting() -> Shape {
        let subject = "A.count".to_owned();
        let counter =
            Contention { subject, is_lock: false, is_number: true, steps: 4000, threads: 2 };
        let busiest = vec![("adder".into(), 2000), ("main".into(), 4)];
        Shape { steps: 4004, busiest, contended: vec![counter], ..small() }
    }

    #[test]
    fn the_text_says_what_passed_what_is_large_and_what_to_change() {
        let text = text::render(&incomplete(1200, Some(counting()))).to_string();
        let wanted = "\
incomplete: reached the time limit (--max-time)
  No violation was found, but one may lie in what was left out.
  1,200 whole executions passed, the longest with 3 threads and 4,004 steps.
  The later half of them showed no new pair of conflicting accesses.

What makes the space large, in the longest execution:
  the counter A.count keeps changing, in 4,000 steps of 2 threads
  the threads with the most steps: adder 2,000

For a proof, have each thread change A.count only two or three times.
";
        assert!(text.starts_with(wanted), "{text}");
    }

    #[test]
    fn the_advice_is_about_the_weightiest_cause() {
        let advice = |shape| Extent::of(&incomplete(5, Some(shape))).advice().unwrap();
        assert_eq!(advice(small()), "raise --max-time");
        assert!(advice(Shape { threads: 11, ..counting() }).ends_with("threads, and not 10"));
        assert!(advice(Shape { clock_moves: 90, ..counting() }).contains("sleeping or polling"));
        assert!(advice(Shape { contended: Vec::new(), ..counting() }).contains("loop of adder"));
    }

    #[test]
    fn a_strategy_that_cannot_prove_is_named() {
        let mut outcome = incomplete(5, Some(small()));
        outcome.search.as_mut().unwrap().can_prove = false;
        assert!(Extent::of(&outcome).advice().unwrap().contains("since pos leaves"));
    }

    #[test]
    fn only_a_search_that_would_know_says_that_no_execution_finished() {
        let says_so = |outcome| {
            text::render(&outcome).to_string().starts_with("incomplete: no execution finished")
        };
        let cut_off = || Some(Shape { is_whole: false, ..small() });
        assert!(says_so(incomplete(0, cut_off())));
        assert!(!says_so(incomplete(1, cut_off())));
        assert!(!says_so(incomplete(0, None)));
        let mut in_the_prefix = incomplete(0, None);
        in_the_prefix.stats.transitions = 0;
        assert!(says_so(in_the_prefix));
    }
}
