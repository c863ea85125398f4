//! Explores the executions of a program.
#![allow(dead_code, unused_imports)]

mod knowledge;
mod turn;

pub(crate) use knowledge::Knowledge;
pub use knowledge::Shortcut;
pub(crate) use turn::{Access, Lock, Turn};

use crate::report::*;
use crate::*;
use mc_core::*;

#[derive(Clone)]
pub(crate) struct Observer {
    shortcuts: std::collections::BTreeSet<&'static str>,
}
pub struct Checker;
impl Checker {
    pub fn new(_: Launch, _: Library, _: CheckOptions) -> Result<Self, Failure> {
        todo!()
    }
    pub fn observations(&self) -> Observations {
        todo!()
    }
}
impl Model for Checker {
    type Fault = ();
    type Counterexample = Violation;
    fn start(&mut self, _: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        todo!()
    }
    fn expand(&mut self, _: StateId, _: &mut Expansion<()>) -> Result<(), Halt> {
        todo!()
    }
    fn finish(&mut self) -> Result<(), Halt> {
        todo!()
    }
    fn explain(&mut self, _: &[StateId], _: ()) -> Violation {
        todo!()
    }
    fn explain_cycle(&mut self, _: &[StateId], _: &[usize]) -> Violation {
        todo!()
    }
    fn memory(&self) -> usize {
        0
    }
}
pub fn replay(
    _: Launch,
    _: Library,
    _: Semantics,
    _: &schedule::Schedule,
) -> Result<Replayed, Failure> {
    todo!()
}
impl Vm {
    pub(crate) fn is_narrating(&self) -> bool {
        false
    }
    pub fn narrate(&mut self, _: impl FnOnce(&mut Vm) -> String) {}
    pub fn narrate_on(&mut self, _: Ref, _: &str) {}
    pub fn name_object(&mut self, _: Ref) -> String {
        todo!()
    }
    fn narrate_access(&mut self, _: Access) {}
    fn observe_arrival(&mut self) -> Outcome<bool> {
        Ok(false)
    }
    fn reports_races_here(&self, _: Access) -> bool {
        false
    }
    pub(crate) fn describe_standstill(&mut self) -> Violation {
        panic!(
            "deadlock: {:?}",
            self.threads.iter().map(|it| it.stack.describe()).collect::<Vec<_>>()
        )
    }
}
