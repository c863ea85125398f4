//! Runs a syntax tree through every schedule, with nothing of Heddle's and no reduction.

use std::collections::{BTreeMap, HashSet};

use execution::SpuriousWakeups;

use crate::answer::Answer;
use crate::syntax::{Program, Statement, Value, Variable};

const MAX_STATES: usize = 20_000;

/// The monitors, then the `ReentrantLock`.
const LOCKS: usize = 3;

/// `None` if the program is too large, or goes beyond the core of the language.
pub fn enumerate(program: &Program) -> Option<Answer> {
    let has_daemons = program.roles.iter().any(|role| role.is_daemon);
    if has_daemons
        || program.is_made_late
        || program.semantics.spurious_wakeups == SpuriousWakeups::Any
    {
        return None;
    }
    // The workers have their own numbers, and `main` has the next.
    let mut code = Vec::new();
    for (worker, &role) in program.workers.iter().enumerate() {
        code.push(compile(&program.roles[role].body, worker)?);
        code[worker].push(Op::WriteDigest(Variable::ResultOf(worker)));
    }
    let main = code.len();
    code.push(compile(&program.main, main)?);
    code[main].push(Op::Print);

    let mut first = State { threads: vec![Thread::default(); code.len()], ..State::default() };
    first.threads[main].has_started = true;
    first.may_wake = program.semantics.spurious_wakeups == SpuriousWakeups::Once;
    let mut machine = Machine { code, answer: Answer::default() };
    let (mut seen, mut pending) = (HashSet::from([first.clone()]), vec![first]);
    while let Some(state) = pending.pop() {
        pending.extend(machine.expand(&state).into_iter().filter(|it| seen.insert(it.clone())));
        if seen.len() > MAX_STATES {
            return None;
        }
    }
    Some(machine.answer)
}

/// One indivisible step. Jumps are relative.
#[derive(Clone, Copy)]
enum Op {
    Load(Value),
    Mix,
    Write(Variable, i32),
    WriteIncremented(Variable),
    WriteDigest(Variable),
    JumpUnlessZero(isize),
    Jump(isize),
    Lock(usize),
    Unlock(usize),
    Wait(usize),
    Relock(usize),
    Notify(usize, bool),
    Start(usize),
    Join(usize),
    Print,
    Fail(u32),
}

fn compile(block: &[Statement], thread: usize) -> Option<Vec<Op>> {
    let place = |it| if it == Variable::OwnMark { Variable::MarkOf(thread) } else { it };
    let read = |variable| Op::Load(Value::Read(place(variable)));
    let load = |value| match value {
        Value::Call(_) => None,
        Value::Read(variable) => Some(read(variable)),
        other => Some(Op::Load(other)),
    };
    let under = |lock, body: &[Op]| [&[Op::Lock(lock)][..], body, &[Op::Unlock(lock)]].concat();
    let mut ops = Vec::new();
    for statement in block {
        ops.extend(match *statement {
            Statement::Observe(value) => vec![load(value)?, Op::Mix],
            Statement::Write(variable, value) => vec![Op::Write(place(variable), value)],
            Statement::Increment(it) => vec![read(it), Op::WriteIncremented(place(it))],
            Statement::Spin(variable) => vec![read(variable), Op::JumpUnlessZero(2), Op::Jump(-2)],
            Statement::Branch(value, ref zero, ref other) => {
                let (zero, other) = (compile(zero, thread)?, compile(other, thread)?);
                let test = vec![load(value)?, Op::JumpUnlessZero(zero.len() as isize + 2)];
                [test, zero, vec![Op::Jump(other.len() as isize + 1)], other].concat()
            }
            Statement::Synchronized(monitor, ref body) => under(monitor, &compile(body, thread)?),
            Statement::Locked(ref body) => {
                let body = compile(body, thread)?;
                // Unlike a monitor, the lock stays held when a throwable passes.
                if body.iter().any(|op| matches!(op, Op::Fail(_))) {
                    return None;
                }
                under(LOCKS - 1, &body)
            }
            Statement::Wait(monitor) => under(monitor, &[Op::Wait(monitor), Op::Relock(monitor)]),
            Statement::Notify { monitor, all } => under(monitor, &[Op::Notify(monitor, all)]),
            Statement::Start(worker) => vec![Op::Start(worker)],
            Statement::Join(worker) => vec![Op::Join(worker)],
            Statement::Print => vec![Op::Print],
            Statement::Fail(number) => vec![Op::Fail(number)],
            Statement::Call(_) => return None,
        });
    }
    Some(ops)
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    threads: Vec<Thread>,
    memory: BTreeMap<Variable, i32>,
    counter: i32,
    owners: [Option<usize>; LOCKS],
    output: String,
    /// A wait may still return for no reason.
    may_wake: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Thread {
    has_started: bool,
    position: usize,
    loaded: i32,
    digest: i32,
    entries: [u8; LOCKS],
    waits_on: Option<usize>,
    /// It is on its way out of its monitors, with this failure.
    failure: Option<u32>,
}

struct Machine {
    code: Vec<Vec<Op>>,
    answer: Answer,
}

impl Machine {
    fn expand(&mut self, state: &State) -> Vec<State> {
        let threads = 0..state.threads.len();
        let next: Vec<_> = threads.filter_map(|it| Some((it, self.next_op(state, it)?))).collect();
        if next.is_empty() {
            self.answer.outcomes.insert(state.output.clone());
            return Vec::new();
        }
        let accesses: Vec<_> = next.iter().filter_map(|&(_, op)| plain_access(op)).collect();
        for (position, first) in accesses.iter().enumerate() {
            let mut later = accesses[position + 1..].iter();
            self.answer.has_race |= later.any(|it| it.0 == first.0 && (it.1 || first.1));
        }
        let able: Vec<_> = next.iter().filter(|it| !self.is_blocked(state, it.0, it.1)).collect();
        self.answer.has_deadlock |=
            able.is_empty() || next.iter().any(|it| self.is_on_lock_cycle(state, it.0));
        let steps = able.into_iter().flat_map(|&(thread, op)| self.step(state.clone(), thread, op));
        steps.chain(spurious_wakeups(state)).collect()
    }

    fn next_op(&self, state: &State, thread: usize) -> Option<Op> {
        let Thread { has_started, position, .. } = state.threads[thread];
        self.code[thread].get(position).copied().filter(|_| has_started)
    }

    fn is_blocked(&self, state: &State, thread: usize, op: Op) -> bool {
        state.threads[thread].waits_on.is_some()
            || self.holder_in_the_way(state, thread).is_some()
            || matches!(op, Op::Join(other) if self.next_op(state, other).is_some())
    }

    fn holder_in_the_way(&self, state: &State, thread: usize) -> Option<usize> {
        let (Op::Lock(lock) | Op::Relock(lock)) = self.next_op(state, thread)? else { return None };
        state.owners[lock].filter(|&it| it != thread && state.threads[thread].waits_on.is_none())
    }

    fn is_on_lock_cycle(&self, state: &State, thread: usize) -> bool {
        let chain = std::iter::successors(Some(thread), |&it| self.holder_in_the_way(state, it));
        chain.skip(1).take(state.threads.len()).any(|it| it == thread)
    }

    fn step(&mut self, mut state: State, number: usize, op: Op) -> Vec<State> {
        let State { threads, memory, counter, owners, output, .. } = &mut state;
        let thread = &mut threads[number];
        let loaded = std::mem::take(&mut thread.loaded);
        let mut jump = 1;
        match op {
            Op::Load(Value::Read(variable)) => thread.loaded = *memory.get(&variable).unwrap_or(&0),
            Op::Load(Value::Ticket) => (thread.loaded, *counter) = (*counter, *counter + 1),
            Op::Load(Value::Claim) if *counter == 0 => (thread.loaded, *counter) = (1, 1),
            Op::Load(Value::Is(worker)) => thread.loaded = i32::from(worker == number),
            Op::Load(_) | Op::Join(_) => {}
            Op::Mix => thread.digest = thread.digest.wrapping_mul(5).wrapping_add(1 + loaded),
            Op::Write(variable, value) => _ = memory.insert(variable, value),
            Op::WriteIncremented(variable) => _ = memory.insert(variable, loaded + 1),
            Op::WriteDigest(variable) => _ = memory.insert(variable, thread.digest),
            Op::JumpUnlessZero(_) if loaded == 0 => {}
            Op::JumpUnlessZero(distance) | Op::Jump(distance) => jump = distance,
            Op::Lock(lock) => {
                thread.entries[lock] += 1;
                owners[lock] = Some(number);
            }
            Op::Unlock(lock) => {
                thread.entries[lock] -= 1;
                owners[lock] = Some(number).filter(|_| thread.entries[lock] > 0);
            }
            Op::Wait(monitor) => (thread.waits_on, owners[monitor]) = (Some(monitor), None),
            Op::Relock(monitor) => owners[monitor] = Some(number),
            Op::Notify(monitor, all) => {
                thread.position += 1;
                return notify(state, monitor, all);
            }
            Op::Start(worker) => threads[worker].has_started = true,
            Op::Print => output.push_str(&format!("{}\n", thread.digest)),
            Op::Fail(failure) => {
                self.answer.failures.insert(format!("java.lang.AssertionError: {failure}"));
                if thread.failure.replace(failure).is_some() {
                    return Vec::new();
                }
                owners.iter_mut().filter(|it| **it == Some(number)).for_each(|it| *it = None);
                jump = 0;
            }
        }
        threads[number].position = threads[number].position.wrapping_add_signed(jump);
        vec![state]
    }
}

fn spurious_wakeups(state: &State) -> impl Iterator<Item = State> {
    let may_wake = |&thread: &usize| state.may_wake && state.threads[thread].waits_on.is_some();
    (0..state.threads.len()).filter(may_wake).map(|thread| {
        let mut next = State { may_wake: false, ..state.clone() };
        next.threads[thread].waits_on = None;
        next
    })
}

fn notify(mut state: State, monitor: usize, all: bool) -> Vec<State> {
    let is_waiter = |thread: &usize| state.threads[*thread].waits_on == Some(monitor);
    let waiters: Vec<_> = (0..state.threads.len()).filter(is_waiter).collect();
    if all || waiters.is_empty() {
        waiters.into_iter().for_each(|waiter| state.threads[waiter].waits_on = None);
        return vec![state];
    }
    let wake = |waiter: usize| {
        let mut next = state.clone();
        next.threads[waiter].waits_on = None;
        next
    };
    waiters.into_iter().map(wake).collect()
}

/// The variable, and whether it is written.
fn plain_access(op: Op) -> Option<(Variable, bool)> {
    let access = match op {
        Op::Load(Value::Read(variable)) => (variable, false),
        Op::Write(it, _) | Op::WriteIncremented(it) | Op::WriteDigest(it) => (it, true),
        _ => return None,
    };
    let is_plain =
        matches!(access.0, Variable::Plain(_) | Variable::Element(_) | Variable::ResultOf(_));
    is_plain.then_some(access)
}
