//! Makes a program from a seed.
//!
//! Each program uses a few variables and a few kinds of statement. So its threads meet often, and
//! yet some of their steps commute, which is where a reduction can go wrong.

use execution::{Semantics, Sleeps, SpuriousWakeups, Timeouts};
use fastrand::Rng;

use crate::snippets::tasks::{ANY_EXECUTOR, EXECUTORS};
use crate::snippets::{HEAVY_TOPICS, INTERRUPTS, TOPICS, Topic};
use crate::syntax::{
    Block, Family, Form, Program, Role, Snippet, Statement, Value, Variable, Worker,
};

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    match random.u8(..3) {
        0 => return Generator::new(random, 1).duel(),
        1 => return Generator::new(random, 1).tasks(),
        _ => {}
    }
    let shapes: [&[usize]; 8] =
        [&[0, 0], &[0, 0], &[0, 0, 0], &[0, 1, 1], &[0, 0, 1], &[0, 1], &[0, 1, 2], &[0, 0, 1, 1]];
    let workers = shapes[random.usize(..shapes.len())].to_vec();
    Generator::new(random, workers.len()).program(workers)
}

#[derive(Clone, Copy)]
enum Kind {
    Observe,
    Write,
    Increment,
    Branch,
    Spin,
    Synchronized,
    Locked,
    WaitOrNotify,
    Join,
    Print,
    Assert,
    Call,
}

struct Generator {
    random: Rng,
    workers: usize,
    /// The more often one is listed, the more often it is used.
    kinds: Vec<Kind>,
    variables: Vec<Variable>,
    topics: Vec<&'static Topic>,
    /// The workers may name each other.
    has_gossip: bool,
    is_in_main: bool,
    assertions: u32,
}

impl Generator {
    fn new(mut random: Rng, workers: usize) -> Self {
        use Kind::*;
        use Variable::*;
        let mut kinds = vec![Observe, Observe, Write, Write, Branch];
        let rare = [Increment, Spin, Synchronized, Locked, WaitOrNotify, Join, Print, Assert];
        kinds.extend(rare.into_iter().filter(|_| random.u8(..4) == 0));
        let topics: Vec<_> =
            (0..random.u8(..3)).map(|_| &TOPICS[random.usize(..TOPICS.len())]).collect();
        kinds.extend(vec![Call; 2 * topics.len()]);
        let mut variables = vec![Volatile(0), Volatile(1)];
        let rare = [Volatile(2), Plain(0), Plain(1), Element(0), Element(1), OwnMark, OwnMark];
        variables.extend(rare.into_iter().filter(|_| random.u8(..4) == 0));
        let has_gossip = random.u8(..3) == 0;
        Self {
            random,
            workers,
            kinds,
            variables,
            topics,
            has_gossip,
            is_in_main: false,
            assertions: 0,
        }
    }

    /// `main` and one worker use one topic, and perhaps interrupts. That is small enough for the
    /// library's real code, and shows what a model hides of an operation that is half done.
    fn duel(mut self) -> Program {
        let topics: Vec<_> = TOPICS.iter().chain(HEAVY_TOPICS).collect();
        self.topics = vec![self.pick(&topics); 2];
        if self.one_in(3) {
            self.topics.push(&INTERRUPTS);
        }
        (self.kinds, self.has_gossip) = (vec![Kind::Observe, Kind::Call, Kind::Branch], false);
        let role = Role { body: self.block(2, 1), form: Form::Lambda, is_daemon: false };
        let mut main = self.block(1, 0);
        main.push(Statement::Start(0));
        main.extend([self.statement(1), self.statement(0)]);
        main.extend(self.harvest());
        self.of_two(Family::Duel, main, role)
    }

    /// `main` makes an executor, uses it beside one worker, and waits for its end.
    fn tasks(mut self) -> Program {
        let executors = &EXECUTORS[self.random.usize(..EXECUTORS.len())];
        self.topics = vec![&ANY_EXECUTOR, &executors.topic];
        (self.kinds, self.has_gossip) = (vec![Kind::Observe, Kind::Call], false);
        let role = Role { body: self.block(2, 0), form: Form::Lambda, is_daemon: false };
        let call = |java| Snippet { java, worker: 0 };
        let mut main = vec![Statement::Call(call(self.pick(executors.kinds)))];
        main.extend(self.random.bool().then(|| self.statement(0)));
        main.push(Statement::Start(0));
        main.extend(self.block(2, 0));
        main.extend([
            Statement::Join(0),
            Statement::Observe(Value::Read(Variable::ResultOf(0))),
            Statement::Observe(Value::Call(call("settle()"))),
        ]);
        self.of_two(Family::Tasks, main, role)
    }

    fn of_two(mut self, family: Family, main: Block, role: Role) -> Program {
        Program {
            family,
            roles: vec![role],
            workers: vec![0],
            main,
            main_has_locals: false,
            is_made_late: false,
            semantics: Semantics { timeouts: self.timeouts(), ..Semantics::default() },
        }
    }

    fn program(mut self, workers: Vec<usize>) -> Program {
        let longest = if workers.len() > 2 { 2 } else { 4 };
        let mut roles: Vec<Role> = (0..=workers[workers.len() - 1])
            .map(|_| Role {
                body: self.body(longest),
                form: self.pick(&[Form::Subclass, Form::Runnable, Form::Lambda]),
                is_daemon: self.one_in(12),
            })
            .collect();
        self.is_in_main = true;
        let mut main = Block::new();
        let is_first_unique = workers[0] != workers[1];
        let is_nested = is_first_unique && self.one_in(4);
        for worker in 0..workers.len() {
            if is_nested && worker > 0 {
                roles[0].body.insert(worker - 1, Statement::Start(worker));
                continue;
            }
            main.push(Statement::Start(worker));
            if self.one_in(10) {
                main.push(self.statement(1));
            }
        }
        main.extend(self.harvest());
        Program {
            family: Family::Crowd,
            roles,
            workers,
            main,
            main_has_locals: !is_nested && self.random.bool(),
            is_made_late: !is_nested && self.one_in(4),
            semantics: Semantics {
                timeouts: self.timeouts(),
                sleeps: if self.one_in(6) { Sleeps::Ordered } else { Sleeps::Unordered },
                spurious_wakeups: match self.one_in(20) {
                    true => SpuriousWakeups::Any,
                    false => SpuriousWakeups::Once,
                },
                ..Semantics::default()
            },
        }
    }

    fn timeouts(&mut self) -> Timeouts {
        if self.one_in(6) { Timeouts::Any } else { Timeouts::Last }
    }

    /// Symmetric threads that draw a ticket go different ways, and so have different futures.
    fn body(&mut self, longest: usize) -> Block {
        if self.one_in(3) {
            let [zero, other] = [(); 2].map(|()| self.block(longest.min(3), 1));
            return vec![Statement::Branch(Value::Ticket, zero, other)];
        }
        self.block(longest, 2)
    }

    /// `main` joins most workers, in any order, and looks about in between.
    fn harvest(&mut self) -> Block {
        let mut order: Vec<Worker> = (0..self.workers).collect();
        if self.random.bool() {
            self.random.shuffle(&mut order);
        }
        let (mut block, mut later) = (Block::new(), Block::new());
        for worker in order {
            if self.one_in(4) {
                block.push(self.statement(1));
            }
            if self.one_in(8) {
                continue;
            }
            block.push(Statement::Join(worker));
            let look = Statement::Observe(Value::Read(Variable::ResultOf(worker)));
            let place = if self.random.bool() { &mut block } else { &mut later };
            place.push(look);
        }
        block.extend(later);
        block.push(Statement::Observe(self.value()));
        block
    }

    fn block(&mut self, longest: usize, depth: u32) -> Block {
        (0..self.random.usize(1..=longest)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let monitor = usize::from(self.one_in(3));
        let kind = self.kinds[self.random.usize(..self.kinds.len())];
        match kind {
            Kind::Write => Statement::Write(self.variable(), self.random.i32(1..=2)),
            Kind::Increment => Statement::Increment(self.variable()),
            Kind::Spin => Statement::Spin(self.variable()),
            Kind::Branch if depth > 0 => {
                let (value, zero) = (self.value(), self.block(2, depth - 1));
                let other = if self.random.bool() { self.block(1, depth - 1) } else { Vec::new() };
                Statement::Branch(value, zero, other)
            }
            Kind::Synchronized if depth > 0 => {
                Statement::Synchronized(monitor, self.block(2, depth - 1))
            }
            Kind::Locked if depth > 0 => Statement::Locked(self.block(2, depth - 1)),
            Kind::WaitOrNotify if self.one_in(3) => {
                let guard = Value::Read(self.variable());
                let wait = Statement::Branch(guard, vec![Statement::Wait(monitor)], Vec::new());
                Statement::Synchronized(monitor, vec![wait])
            }
            Kind::WaitOrNotify => Statement::Notify { monitor, all: self.random.bool() },
            Kind::Join if self.may_name_workers() => Statement::Join(self.worker()),
            Kind::Print => Statement::Print,
            Kind::Assert => {
                self.assertions += 1;
                let fail = vec![Statement::Fail(self.assertions)];
                Statement::Branch(self.value(), Vec::new(), fail)
            }
            Kind::Call => match self.snippet(|topic| topic.statements) {
                Some(snippet) => Statement::Call(snippet),
                None => Statement::Observe(self.value()),
            },
            _ => Statement::Observe(self.value()),
        }
    }

    fn value(&mut self) -> Value {
        if (self.workers == 1 || !self.one_in(3))
            && let Some(snippet) = self.snippet(|topic| topic.values)
        {
            return Value::Call(snippet);
        }
        match self.random.u8(..10) {
            0 => Value::Ticket,
            1 => Value::Claim,
            2 if self.has_gossip => Value::Is(self.worker()),
            _ => Value::Read(self.variable()),
        }
    }

    fn variable(&mut self) -> Variable {
        match self.random.u8(..12) {
            0 | 1 if self.may_name_workers() => Variable::MarkOf(self.worker()),
            2 if self.may_name_workers() => Variable::ResultOf(self.worker()),
            3 | 4 if self.has_gossip => Variable::OwnMark,
            _ => self.variables[self.random.usize(..self.variables.len())],
        }
    }

    fn snippet(&mut self, of: fn(&Topic) -> &'static [&'static str]) -> Option<Snippet> {
        let topic = *self.random.choice(&self.topics)?;
        Some(Snippet { java: self.random.choice(of(topic))?, worker: self.worker() })
    }

    fn may_name_workers(&self) -> bool {
        self.is_in_main || self.has_gossip
    }

    fn worker(&mut self) -> Worker {
        self.random.usize(..self.workers)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.random.u8(..odds) == 0
    }
}
