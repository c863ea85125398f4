//! Writes a litmus program on one line, and reads it back.
//!
//! In `opaque write x 1; full fence | lock 0; plain read x; unlock => volatile read x`, a bar
//! separates the threads, and the final reads follow the arrow. The line does not say where the
//! variables live. When it is read, they are ordinary static fields.

use std::fmt;
use std::str::FromStr;

use super::syntax::{Access, Action, Home, Mode, NAMES, Operation, Program};

const MODES: [(&str, Mode); 5] = [
    ("plain", Mode::Plain),
    ("opaque", Mode::Opaque),
    ("acquire", Mode::Acquire),
    ("release", Mode::Release),
    ("volatile", Mode::Volatile),
];

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |all: &Vec<Action>| all.iter().map(words).collect::<Vec<_>>().join("; ");
        write!(out, "{}", self.threads.iter().map(list).collect::<Vec<_>>().join(" | "))?;
        if self.finals.is_empty() { Ok(()) } else { write!(out, " => {}", list(&self.finals)) }
    }
}

impl FromStr for Program {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let list = |text: &str| -> Result<Vec<_>, String> {
            let parts = text.split(';').map(str::trim).filter(|it| !it.is_empty());
            parts.map(|it| action(it).ok_or_else(|| format!("{it:?} is no action"))).collect()
        };
        let (threads, finals) = text.split_once("=>").unwrap_or((text, ""));
        Ok(Self {
            homes: vec![Home::Static; NAMES.len()],
            threads: threads.split('|').map(list).collect::<Result<_, _>>()?,
            finals: list(finals)?,
        })
    }
}

fn words(action: &Action) -> String {
    let word = |mode| MODES.iter().find(|it| it.1 == mode).expect("each mode is listed").0;
    match *action {
        Action::Fence(Mode::Volatile) => "full fence".to_owned(),
        Action::Fence(mode) => format!("{} fence", word(mode)),
        Action::Lock(monitor) => format!("lock {monitor}"),
        Action::Unlock => "unlock".to_owned(),
        Action::Access(Access { variable, mode, operation }) => {
            let (mode, name) = (word(mode), NAMES[variable]);
            match operation {
                Operation::Read => format!("{mode} read {name}"),
                Operation::Write(value) => format!("{mode} write {name} {value}"),
                Operation::Add(value) => format!("{mode} add {name} {value}"),
                Operation::Exchange(old, new) => format!("{mode} exchange {name} {old} {new}"),
                Operation::Set(old, new) => format!("{mode} set {name} {old} {new}"),
            }
        }
    }
}

fn action(text: &str) -> Option<Action> {
    let mode_of = |word| MODES.iter().find(|it| it.0 == word).map(|it| it.1);
    Some(match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["full", "fence"] => Action::Fence(Mode::Volatile),
        [mode, "fence"] => Action::Fence(mode_of(mode)?),
        ["lock", monitor] => Action::Lock(monitor.parse().ok()?),
        ["unlock"] => Action::Unlock,
        [mode, verb, name, ref numbers @ ..] => {
            let numbers: Vec<_> =
                numbers.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let operation = match (verb, &numbers[..]) {
                ("read", []) => Operation::Read,
                ("write", &[value]) => Operation::Write(value),
                ("add", &[value]) => Operation::Add(value),
                ("exchange", &[old, new]) => Operation::Exchange(old, new),
                ("set", &[old, new]) => Operation::Set(old, new),
                _ => return None,
            };
            let variable = NAMES.iter().position(|&it| it == name)?;
            Action::Access(Access { variable, mode: mode_of(mode)?, operation })
        }
        _ => return None,
    })
}
