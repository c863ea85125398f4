//! The syntax tree of a generated program. `java/World.java` has what its threads share.
//!
//! Each thread mixes all that it observes into one number, its *digest*. A worker leaves that in its
//! box when it ends, and `main` prints its own.

use execution::Semantics;

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub family: Family,
    pub roles: Vec<Role>,
    /// The role of each worker. Those of one role are symmetric threads.
    pub workers: Vec<usize>,
    pub main: Block,
    /// `main` names threads and boxes by local variables, and not through the static arrays.
    pub main_has_locals: bool,
    /// Each worker is made just before it is started, and not before the first is.
    pub is_made_late: bool,
    pub semantics: Semantics,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Two to four workers.
    Crowd,
    /// `main` and one worker use one class of the library.
    Duel,
    /// A duel on an executor, whose real code has too many states to exhaust.
    Tasks,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub body: Block,
    pub form: Form,
    pub is_daemon: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Subclass,
    Runnable,
    Lambda,
}

pub type Block = Vec<Statement>;

/// An index into [`Program::workers`].
pub type Worker = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// Mixes a value into the digest.
    Observe(Value),
    Write(Variable, i32),
    /// A read, then a write.
    Increment(Variable),
    /// Takes the first block if the value is 0.
    Branch(Value, Block, Block),
    /// Spins while the variable is 0.
    Spin(Variable),
    Synchronized(usize, Block),
    /// Holds the `ReentrantLock`.
    Locked(Block),
    Wait(usize),
    Notify {
        monitor: usize,
        all: bool,
    },
    Start(Worker),
    Join(Worker),
    /// Prints the digest.
    Print,
    /// Throws an `AssertionError` with this text.
    Fail(u32),
    Call(Snippet),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Read(Variable),
    /// `getAndIncrement` on the atomic counter.
    Ticket,
    /// 1 if the atomic counter could be changed from 0 to 1.
    Claim,
    /// 1 in this worker's thread.
    Is(Worker),
    Call(Snippet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Plain(usize),
    Volatile(usize),
    Element(usize),
    /// The volatile field of the thread's own box.
    OwnMark,
    MarkOf(Worker),
    /// Plain. It gets the worker's digest.
    ResultOf(Worker),
}

/// Java that the naive enumeration knows nothing of. `{thread}` and `{box}` are those of `worker`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snippet {
    pub java: &'static str,
    pub worker: Worker,
}

impl Program {
    /// That of `main`, then those of the roles.
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        [&mut self.main].into_iter().chain(self.roles.iter_mut().map(|role| &mut role.body))
    }
}

impl Statement {
    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Branch(_, zero, other) => vec![zero, other],
            Self::Synchronized(_, body) | Self::Locked(body) => vec![body],
            _ => Vec::new(),
        }
    }
}
