//! The places and the changes that stop a move.

use std::collections::HashSet;

use explain::inspect::Recording;
use report::{Page, count};
use vm::StackFrame;

use super::Session;
use super::expression::Address;
use super::wording::is_class;
use crate::command::{Direction, Refusal};

#[derive(Default)]
pub struct Breakpoints {
    /// Deleting one leaves the numbers of the others.
    all: Vec<Option<Breakpoint>>,
}

struct Breakpoint {
    description: String,
    condition: Condition,
}

pub enum Condition {
    /// In ascending order.
    Steps(Vec<usize>),
    Change(Address),
}

impl Breakpoints {
    /// The number and the description of one that stops a move which has got to `step`.
    ///
    /// Going back, a watch stops before the line that makes the change; going forward, after it.
    pub fn hit(
        &self,
        recording: &Recording,
        step: usize,
        direction: Direction,
    ) -> Option<(usize, &str)> {
        let (number, hit) = self.numbered().find(|(_, it)| match &it.condition {
            Condition::Steps(steps) => steps.binary_search(&step).is_ok(),
            Condition::Change(address) => address
                .history(recording)
                .changes_at(step + usize::from(direction == Direction::Back)),
        })?;
        Some((number, &hit.description))
    }

    pub fn delete(&mut self, number: Option<usize>) -> Result<(), Refusal> {
        let Some(number) = number else {
            self.all.fill_with(|| None);
            return Ok(());
        };
        let deleted = self.all.get_mut(number.wrapping_sub(1)).and_then(Option::take);
        deleted.map(drop).ok_or_else(|| format!("there is no breakpoint {number}"))
    }

    pub fn list(&self, page: &mut Page) {
        if self.numbered().next().is_none() {
            page.line(0, "There are no breakpoints.");
        }
        self.numbered()
            .for_each(|(number, it)| page.line(0, format!("{number}: {}", it.description)));
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &Breakpoint)> {
        (1..).zip(&self.all).filter_map(|(number, it)| Some((number, it.as_ref()?)))
    }

    /// Gives its number.
    pub fn add(&mut self, description: String, condition: Condition) -> usize {
        self.all.push(Some(Breakpoint { description, condition }));
        self.all.len()
    }
}

impl Session<'_> {
    pub(super) fn add_breakpoint(&mut self, place: &str) -> Result<(), Refusal> {
        let number =
            |line: &str| line.trim().parse().map_err(|_| format!("`{line}` is no line number"));
        let steps = match place.rsplit_once(':') {
            Some((unit, line)) => {
                self.steps_at_line(number(line)?, &|method| is_in_unit(method, unit))
            }
            None if place.starts_with(|it: char| it.is_ascii_digit()) => {
                let here = self.recording.method_of(self.chosen_frame()?);
                self.steps_at_line(number(place)?, &|it| {
                    it.file == here.file && outer(it) == outer(here)
                })
            }
            None => self.entries_of(place),
        };
        if steps.is_empty() {
            return Err(format!(
                "this schedule never reaches {place} in your code; \
                 a place is written 12, Bank.java:12, Bank:12 or Bank.transfer"
            ));
        }
        let times = count(steps.len() as u64, "time");
        let number = self.breakpoints.add(place.to_owned(), Condition::Steps(steps));
        self.say(format!("breakpoint {number}: {place}, reached {times}"));
        Ok(())
    }

    pub(super) fn add_watch(&mut self, expression: &str) -> Result<(), Refusal> {
        let address = self.address_of(expression)?;
        let description = format!("{expression} is written");
        let number = self.breakpoints.add(description.clone(), Condition::Change(address));
        self.say(format!("breakpoint {number}: {description}"));
        Ok(())
    }

    pub(crate) fn steps_at_line(
        &self,
        line: u16,
        is_wanted: &dyn Fn(&StackFrame) -> bool,
    ) -> Vec<usize> {
        let recording = self.recording;
        self.steps_in(is_wanted, |step| {
            recording.line_of(step) == Some(line) && recording.steps[step].begins_line
        })
    }

    pub(crate) fn entries_of(&self, method: &str) -> Vec<usize> {
        let (class, name) = method.rsplit_once('.').unwrap_or(("", method));
        let is_wanted =
            |it: &StackFrame| it.method == name && (class.is_empty() || is_class(&it.class, class));
        let mut entered = HashSet::new();
        self.steps_in(&is_wanted, |step| entered.insert(self.recording.steps[step].frame))
    }

    fn steps_in(
        &self,
        is_wanted: &dyn Fn(&StackFrame) -> bool,
        mut is_stop: impl FnMut(usize) -> bool,
    ) -> Vec<usize> {
        let Recording { steps, frames, methods, .. } = self.recording;
        let wanted: Vec<bool> = methods.iter().map(is_wanted).collect();
        let is_inside = |step: usize| steps[step].frame.is_some_and(|it| wanted[frames[it].method]);
        (0..self.recording.last_step()).filter(|&step| is_inside(step) && is_stop(step)).collect()
    }
}

/// Whether `unit` names the method's file, its class, or the class that that is nested in.
fn is_in_unit(method: &StackFrame, unit: &str) -> bool {
    let file = unit.rsplit(['/', '\\']).next();
    method.file.as_deref() == file || is_class(&method.class, unit) || is_class(outer(method), unit)
}

fn outer(method: &StackFrame) -> &str {
    method.class.split('$').next().unwrap_or_default()
}
