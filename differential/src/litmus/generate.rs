//! Makes a litmus program from a seed.
//!
//! A weak outcome needs a cycle through the threads. So in most programs each thread begins with
//! the variable with which the one before it has ended.

use fastrand::Rng;

use super::syntax::{Access, Action, Home, Mode, Operation, Program};

/// A program has no more accesses than this, apart from its final reads.
const MAX_ACCESSES: usize = 7;

pub fn generate(seed: u64) -> Program {
    let mut generator = Generator::new(Rng::with_seed(seed));
    let count = generator.pick(&[2, 2, 2, 2, 2, 3, 3, 3, 4]);
    let mut lengths = vec![2; count];
    if count == 4 {
        (lengths[0], lengths[2]) = (1, 1);
    }
    let spare = MAX_ACCESSES - lengths.iter().sum::<usize>();
    for _ in 0..generator.random.usize(..=spare.min(2)) {
        lengths[generator.random.usize(..count)] += 1;
    }
    let threads = lengths.into_iter().map(|length| generator.thread(length)).collect();
    let finals = (0..generator.variables.len()).filter_map(|it| generator.last_read(it)).collect();
    Program { homes: generator.variables.iter().map(|it| it.home).collect(), threads, finals }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    Plain,
    Opaque,
    ReleaseAcquire,
    Volatile,
}

struct Variable {
    home: Home,
    /// Each access has one of these.
    strengths: Vec<Strength>,
    /// Each write stores its own number, so that a result tells which one was read.
    writes: i32,
}

struct Generator {
    random: Rng,
    variables: Vec<Variable>,
    /// That of the latest access.
    variable: usize,
    has_updates: bool,
    /// Heddle lets only one compare-and-set in an execution fail for no reason, so one is enough.
    has_set: bool,
    has_fences: bool,
    has_locks: bool,
}

impl Generator {
    fn new(mut random: Rng) -> Self {
        use Strength::*;
        let all = [Plain, Opaque, ReleaseAcquire, Volatile];
        let mut variable = |_| {
            let strengths = match random.u8(..4) {
                0 => all.to_vec(),
                1 => vec![all[random.usize(..4)], all[random.usize(..4)]],
                _ => vec![all[random.usize(..4)]],
            };
            let homes: &[_] = match strengths.contains(&Volatile) && random.bool() {
                true => &[Home::VolatileStatic, Home::VolatileField],
                false => &[Home::Static, Home::Field, Home::Element],
            };
            Variable { home: homes[random.usize(..homes.len())], strengths, writes: 0 }
        };
        let mut variables: Vec<_> = (0..3).map(&mut variable).collect();
        variables.truncate(if random.u8(..3) == 0 { 3 } else { 2 });
        Self {
            variables,
            variable: 0,
            has_set: false,
            has_updates: random.u8(..3) == 0,
            has_fences: random.u8(..3) == 0,
            has_locks: random.u8(..6) == 0,
            random,
        }
    }

    fn thread(&mut self, length: usize) -> Vec<Action> {
        let mut actions = Vec::new();
        for position in 0..length {
            if position > 0 && self.has_fences && self.random.u8(..3) > 0 {
                let modes = [Mode::Acquire, Mode::Release, Mode::Volatile, Mode::Volatile];
                actions.push(Action::Fence(self.pick(&modes)));
            }
            let step = if self.random.u8(..5) == 0 {
                self.random.usize(..3)
            } else {
                usize::from(position > 0)
            };
            self.variable = (self.variable + step) % self.variables.len();
            actions.push(self.access());
        }
        if self.has_locks && self.random.u8(..4) > 0 {
            let start = self.random.usize(..=actions.len());
            actions.insert(self.random.usize(start..=actions.len()), Action::Unlock);
            actions.insert(start, Action::Lock(self.pick(&[0, 0, 0, 1])));
        }
        actions
    }

    fn access(&mut self) -> Action {
        let variable = self.variable;
        let strength = self.strength(variable);
        let value = self.variables[variable].writes + 1;
        let is_strong = matches!(strength, Strength::ReleaseAcquire | Strength::Volatile);
        let operation = if self.has_updates && is_strong && self.random.bool() {
            let old = self.random.i32(0..value);
            let add = Operation::Add(10 * value);
            let all = [add, add, Operation::Exchange(old, value), Operation::Set(old, value)];
            let is_spent = self.has_set && strength != Strength::Volatile;
            self.pick(&all[..all.len() - usize::from(is_spent)])
        } else {
            self.pick(&[Operation::Read, Operation::Write(value)])
        };
        self.has_set |= matches!(operation, Operation::Set(..));
        self.variables[variable].writes += i32::from(operation != Operation::Read);
        Action::Access(Access { variable, mode: self.mode(strength, operation), operation })
    }

    /// With fewer than two writes, it could see only one value.
    fn last_read(&mut self, variable: usize) -> Option<Action> {
        let (strength, operation) = (self.strength(variable), Operation::Read);
        let access = Access { variable, mode: self.mode(strength, operation), operation };
        (self.variables[variable].writes > 1).then_some(Action::Access(access))
    }

    fn strength(&mut self, variable: usize) -> Strength {
        let strengths = &self.variables[variable].strengths;
        strengths[self.random.usize(..strengths.len())]
    }

    fn mode(&mut self, strength: Strength, operation: Operation) -> Mode {
        match (strength, operation) {
            (Strength::Plain, _) => Mode::Plain,
            (Strength::Opaque, _) => Mode::Opaque,
            (Strength::Volatile, _) => Mode::Volatile,
            (Strength::ReleaseAcquire, Operation::Read) => Mode::Acquire,
            (Strength::ReleaseAcquire, Operation::Write(_)) => Mode::Release,
            (Strength::ReleaseAcquire, _) => self.pick(&[Mode::Acquire, Mode::Release]),
        }
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())]
    }
}
