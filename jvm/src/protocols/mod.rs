//! Call protocols: regular expressions over the calls that an object gets.
//!
//! All executions share the automata. What has been declared, and how far each object has got, is
//! in the heap (`ledger`). `following` moves that on at each call.

mod following;
mod ledger;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use mc_core::pruning::Access;
use temporal::{Position, Protocol, SyntaxError};

use crate::check::{Aspect, simple_name};
use crate::program::Shared;
use crate::report::Assumption;
use crate::{ClassRef, Mode, Outcome, Ref, Shortcut, Vm};
use ledger::Entry;

/// None is declared during the search, so the first state tells whether there are any.
const NO_LATE_PROTOCOLS: Shortcut = Shortcut::always("no-late-protocols");

/// Which calls make one sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProtocolScope {
    Object,
    /// Those of one thread on the object.
    EachThread,
    /// Those on one instance of a class.
    EachInstance,
}

/// The expressions that any execution has declared.
#[derive(Default)]
pub(crate) struct Protocols {
    /// A worker that meets a state with a protocol has got it through the store, so it sees this.
    are_in_use: AtomicBool,
    /// Their numbers are good within this process only.
    all: boxcar::Vec<(String, Protocol)>,
    adding: Shared<()>,
}

impl Protocols {
    #[inline(always)]
    pub fn are_in_use(&self) -> bool {
        self.are_in_use.load(Relaxed)
    }

    fn number_of(&self, text: &str) -> Result<u32, SyntaxError> {
        let _alone = self.adding.lock();
        let number = match self.all.iter().find(|(_, known)| known.0 == text) {
            Some((number, _)) => number,
            None => self.all.push((text.to_owned(), Protocol::parse(text)?)),
        };
        self.are_in_use.store(true, Relaxed);
        Ok(number as u32)
    }

    fn automaton(&self, number: u32) -> &Protocol {
        &self.all[number as usize].1
    }

    fn any_mentions(&self, name: &str) -> bool {
        self.all.iter().any(|(_, (_, protocol))| protocol.mentions(name))
    }
}

impl Vm {
    /// `target` is a mirror for [`ProtocolScope::EachInstance`]. Declaring it again does nothing.
    pub fn declare_protocol(
        &mut self,
        scope: ProtocolScope,
        target: Ref,
        expression: Ref,
    ) -> Outcome<()> {
        if target.is_null() || expression.is_null() {
            return Err(self.misuse("an argument of a protocol's declaration is null".to_owned()));
        }
        let class = match scope {
            ProtocolScope::EachInstance => self.mirrored_class(target),
            ProtocolScope::Object | ProtocolScope::EachThread => self.class_of(target),
        };
        let (protocols, text) = (&self.program.protocols, self.text(expression));
        let protocol = protocols
            .number_of(&text)
            .and_then(|number| check_names(protocols.automaton(number), class).map(|()| number))
            .map_err(|error| self.misuse(error.show(&text)))?;

        if self.turn.look.is_some() {
            return Err(self.misuse("a predicate cannot declare a protocol".to_owned()));
        }
        if !self.takes_statements() {
            return Ok(());
        }
        self.revoke(NO_LATE_PROTOCOLS)?;
        self.ordered_and_logged(true)?;
        self.log_aspect(target, Aspect::Protocol, Mode::Write);
        // Calls before this are not announced, so any other turn may hold one.
        if self.is_shared(target) && self.live_threads().len() > 1 {
            self.log_unnamed(Access::TOTAL);
            self.note(Assumption::LateProtocols);
        }
        let position = (scope == ProtocolScope::Object).then_some(Protocol::START);
        let entry = Entry { protocol, scope, target, thread: Ref::NULL, position };
        if !self.ledger().any(|known| known.is_about_the_same_as(&entry)) {
            self.record_in_ledger(entry);
        }
        Ok(())
    }

    /// Whether this execution has a protocol, or another of this pass may come to declare one.
    pub(crate) fn may_have_protocols(&self) -> bool {
        !self.knowledge.takes(NO_LATE_PROTOCOLS) || self.ledger().next().is_some()
    }

    /// At the end of a program or a test: a sequence of calls that is incomplete is a violation.
    pub(crate) fn finish_protocols(&mut self) -> Outcome<()> {
        let complaints = self.ledger().filter(|entry| !self.is_complete(entry));
        // The order of the ledger must not decide, since reductions do not keep it.
        match complaints.map(|entry| self.complaint(&entry, "is unfinished at the end")).min() {
            Some(complaint) => Err(self.violation(complaint)?),
            None => Ok(()),
        }
    }

    fn is_complete(&self, entry: &Entry) -> bool {
        let protocol = self.program.protocols.automaton(entry.protocol);
        entry.position.is_none_or(|position| protocol.is_complete(position))
    }

    fn complaint(&self, entry: &Entry, problem: &str) -> String {
        let (text, protocol) = &self.program.protocols.all[entry.protocol as usize];
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let class = simple_name(self.class_of(entry.target));
        let expected = expectation(protocol, entry.position.unwrap_or(Protocol::START));
        format!("the protocol `{text}` of {class} {problem}: expected {expected}")
    }
}

fn expectation(protocol: &Protocol, position: Position) -> String {
    match &Vec::from_iter(protocol.allowed(position))[..] {
        [] => "no further call".to_owned(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// A misspelt name would never be called, and so hide what it was meant to catch.
fn check_names(protocol: &Protocol, class: ClassRef) -> Result<(), SyntaxError> {
    let types = || class.lineage().chain(class.all_interfaces.iter().copied());
    for call in protocol.calls() {
        let name = &call.name;
        let named = || types().flat_map(|it| it.methods()).filter(|method| method.name == name);
        if named().all(|method| method.is_static()) {
            let remark = match named().next() {
                Some(_) => "; a static one is not called on an object",
                None if class.name == "java/lang/Class" => "; for instances, use Protocol.ofEvery",
                None => "",
            };
            let message = format!("{class:?} has no instance method `{name}`{remark}");
            return Err(SyntaxError::new(message, call.span.clone()));
        }
    }
    Ok(())
}
