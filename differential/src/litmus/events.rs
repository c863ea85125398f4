//! The events of a litmus program, and the choices that make an execution of them.

use super::relation::{MAX_EVENTS, Relation, Set, members};
use super::syntax::{Access, Action, Mode, Operation, Program};

/// What all executions of a program have in common.
pub struct Events {
    /// The initial write of each variable, the threads one after another, and the final reads.
    pub actions: Vec<Action>,
    /// Program order within each thread.
    pub program_order: Relation,
    /// That, with the initial writes before all else and the final reads after all else.
    pub thread_order: Relation,
    pub same_variable: Relation,
    pub reads: Set,
    pub plain: Set,
    /// The accesses of the variables that have one in a mode other than plain.
    pub beside_other_modes: Set,
    pub fences: Set,
    /// The accesses and fences in volatile mode.
    pub volatile: Set,
    /// The accesses and fences whose mode includes an acquire, and the locks.
    pub acquiring: Set,
    /// The accesses and fences whose mode includes a release, and the unlocks.
    pub releasing: Set,
}

/// A candidate execution, or the part of one that concerns a variable or a monitor.
#[derive(Clone, Copy, Default)]
pub struct Execution {
    /// An update that fails is not among them.
    pub writes: Set,
    pub reads_from: Relation,
    pub modification_order: Relation,
    /// From each unlock to the later locks of its monitor.
    pub handovers: Relation,
    pub results: [i32; MAX_EVENTS],
}

impl Events {
    pub fn of(program: &Program) -> Self {
        let variables = program.homes.len();
        let initial = |variable| {
            Action::Access(Access { variable, mode: Mode::Plain, operation: Operation::Write(0) })
        };
        let actions: Vec<_> = (0..variables).map(initial).chain(program.actions()).collect();
        assert!(actions.len() <= MAX_EVENTS, "the program is too large: {program}");
        let (first, last) = (0..variables, actions.len() - program.finals.len()..actions.len());

        let (mut program_order, mut thread_order) = (Relation::default(), Relation::default());
        let mut start = variables;
        for thread in &program.threads {
            let own = start..start + thread.len();
            start = own.end;
            program_order = program_order | Relation::chain(&Vec::from_iter(own.clone()));
            let all: Vec<_> = first.clone().chain(own).chain(last.clone()).collect();
            thread_order = thread_order | Relation::chain(&all);
        }

        let variable = |event: usize| actions[event].access().map(|it| it.variable);
        let pairs = (0..actions.len()).flat_map(|a| (0..actions.len()).map(move |b| (a, b)));
        let alike = pairs.filter(|&(a, b)| variable(a).is_some() && variable(a) == variable(b));
        let in_mode = |mode| {
            select(&actions, |it| {
                it == Action::Fence(mode) || it.access().is_some_and(|it| it.mode == mode)
            })
        };
        let (same_variable, plain) = (Relation::of(alike), in_mode(Mode::Plain));
        let volatile = in_mode(Mode::Volatile);
        let locks = select(&actions, |it| matches!(it, Action::Lock(_)));
        let unlocks = select(&actions, |it| it == Action::Unlock);
        Self {
            program_order,
            thread_order,
            same_variable,
            reads: select(&actions, Action::has_result),
            plain,
            beside_other_modes: members(!plain).fold(0, |all, it| all | same_variable.after(it)),
            fences: select(&actions, |it| matches!(it, Action::Fence(_))),
            volatile,
            acquiring: in_mode(Mode::Acquire) | volatile | locks,
            releasing: in_mode(Mode::Release) | volatile | unlocks,
            actions,
        }
    }

    pub fn select(&self, test: impl Fn(Action) -> bool) -> Set {
        select(&self.actions, test)
    }
}

impl Execution {
    /// Joins two parts that have no event in common.
    pub fn with(&self, other: &Self) -> Self {
        Self {
            writes: self.writes | other.writes,
            reads_from: self.reads_from | other.reads_from,
            modification_order: self.modification_order | other.modification_order,
            handovers: self.handovers | other.handovers,
            results: std::array::from_fn(|it| self.results[it] + other.results[it]),
        }
    }
}

fn select(actions: &[Action], test: impl Fn(Action) -> bool) -> Set {
    actions.iter().enumerate().map(|(event, &it)| Set::from(test(it)) << event).sum()
}
