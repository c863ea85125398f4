//! Call protocols: regular expressions over the calls that an object gets.
//!
//! All executions share the automata. What has been declared, and how far each object has got, is
//! in the heap.

mod sequences;

pub(crate) use sequences::Entry;
use temporal::{Position, Protocol, SyntaxError};
use vm::{ClassRef, Shared, Vm};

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
    /// Their numbers are good within this process only.
    all: boxcar::Vec<(String, Protocol)>,
    adding: Shared<()>,
}

impl Protocols {
    /// The number of an expression that fits the methods of a class.
    pub fn number_of(&self, text: &str, class: ClassRef) -> Result<u32, SyntaxError> {
        let _alone = self.adding.lock();
        let number = match self.all.iter().find(|(_, known)| known.0 == text) {
            Some((number, _)) => number,
            None => self.all.push((text.to_owned(), Protocol::parse(text)?)),
        };
        check_names(&self.all[number].1, class).map(|()| number as u32)
    }

    pub fn any_mentions(&self, name: &str) -> bool {
        self.all.iter().any(|(_, (_, protocol))| protocol.mentions(name))
    }

    /// The sequence after a call of this name, if its protocol allows that.
    pub fn after(&self, entry: &Entry, name: &str) -> Option<Entry> {
        let position = self.automaton(entry).after(entry.position?, name)?;
        Some(Entry { position: Some(position), ..*entry })
    }

    /// The message for a call that [`Protocols::after`] refuses.
    pub fn refusal(&self, vm: &Vm, entry: &Entry, name: &str) -> String {
        self.complaint(vm, entry, &format!("does not allow {name} here"))
    }

    /// The message for a sequence that is incomplete, if there is one.
    pub fn unfinished(&self, vm: &Vm) -> Option<String> {
        let unfinished = Entry::all(vm).filter(|entry| !self.is_complete(entry));
        // The order of the entries must not decide, since reductions do not keep it.
        unfinished.map(|entry| self.complaint(vm, &entry, "is unfinished at the end")).min()
    }

    fn automaton(&self, entry: &Entry) -> &Protocol {
        &self.all[entry.protocol as usize].1
    }

    fn is_complete(&self, entry: &Entry) -> bool {
        entry.position.is_none_or(|position| self.automaton(entry).is_complete(position))
    }

    fn complaint(&self, vm: &Vm, entry: &Entry, problem: &str) -> String {
        let (text, protocol) = &self.all[entry.protocol as usize];
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let class = vm.class_of(entry.target).simple_name();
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
