//! How far the values in a state are from letting control reach each target.
//!
//! The code that leads up to a target is evaluated against the state, without changing it. A
//! comparison that would go the wrong way adds its *branch distance* (Korel): by how much its
//! operands miss. A thread that is in the method lends its locals, and fields need no thread.

use classfile::code::{Condition, Kind, Op, Pc};
use classfile::descriptor;
use coverage::user_class;
use execution::{Facts, TestAssertion};
use smallvec::SmallVec;
use vm::{ClassRef, Program, Ref, Stack, Value, Vm};

use super::budget::AnalysisBudget;
use super::peek::{Peek, Peeked, Resolutions};
use super::targets::{Place, Targets};

/// What a comparison adds if its operands cannot be read from the state.
const UNKNOWN: u64 = 1 << 16;
/// The most that one comparison adds, so that sums cannot overflow.
const FAR: u64 = 1 << 40;

const MAX_APPROACH_OPS: Pc = 120;
/// How many ops the evaluation of one approach may take.
const FUEL: u32 = 500;
/// Each state pays for every goal.
const MAX_GOALS: usize = 64;

#[derive(Clone)]
pub(super) struct Goals {
    goals: Vec<Goal>,
    resolutions: Resolutions,
}

/// A target with its *approach*: the ops before it that are entered only at the first, and have
/// no loop.
#[derive(Clone)]
struct Goal {
    target: Place,
    first: Pc,
    /// By pc less `first`: whether some path leads from there to the target.
    leads_there: Vec<bool>,
    /// By register: the parameters, `this` included, that are of a class of the user's.
    parameters: Vec<Option<ClassRef>>,
    /// For a test assertion, the registers that it compares, and the result that makes it fail.
    failure: Option<(Condition, u16, Option<u16>)>,
}

impl Goals {
    pub fn new(
        program: &Program,
        facts: &Facts,
        targets: &Targets,
        classes: &[ClassRef],
        budget: &mut AnalysisBudget,
    ) -> Option<Self> {
        budget.translate(classes)?;
        let places = targets.places(facts, classes).into_iter();
        let goals =
            places.map(|place| Goal::new(program, facts, place)).filter(Goal::has_condition);
        Some(Self { goals: goals.take(MAX_GOALS).collect(), resolutions: Resolutions::default() })
    }

    /// The sum over the targets. With the least, one that is always nearly reached would hide all
    /// progress toward the others.
    pub fn of(&mut self, vm: &Vm) -> u64 {
        let mut peek = Peek { vm, resolutions: &mut self.resolutions, fuel: 0 };
        self.goals.iter().map(|goal| goal.distance(&mut peek)).sum()
    }
}

impl Goal {
    fn new(program: &Program, facts: &Facts, target: Place) -> Self {
        let (method, code) = (target.body.method, &target.body.code);
        let first = start_of_approach(target);
        let mut leads_there = vec![false; (target.pc - first) as usize];
        leads_there.push(true);
        for pc in (first..target.pc).rev() {
            code.ops[pc as usize].successors(pc, |next| {
                let leads_on = next > pc && leads_there.get((next - first) as usize) == Some(&true);
                leads_there[(pc - first) as usize] |= leads_on;
            });
        }
        let types = descriptor::parameters(method.descriptor).map(|parameter| {
            parameter
                .starts_with('L')
                .then(|| user_class(program, descriptor::class_name(parameter)))?
        });
        let receiver = (!method.is_static()).then_some(Some(method.class));
        let parameters = receiver.into_iter().chain(types).collect();
        Self { target, first, leads_there, parameters, failure: failure_of(target, facts) }
    }

    fn has_condition(&self) -> bool {
        let approach = &self.target.body.code.ops[self.first as usize..self.target.pc as usize];
        self.failure.is_some()
            || approach
                .iter()
                .any(|op| matches!(op, Op::If { .. } | Op::IfConst { .. } | Op::Switch { .. }))
    }

    fn leads_there(&self, pc: Pc) -> bool {
        pc.checked_sub(self.first).and_then(|it| self.leads_there.get(it as usize)) == Some(&true)
    }

    fn distance(&self, peek: &mut Peek) -> u64 {
        let mut least = None;
        for stack in peek.vm.state.threads.iter().map(|thread| &thread.stack) {
            let mut frames = stack.frames.iter();
            if let Some(depth) = frames.rposition(|it| std::ptr::eq(it.body, self.target.body)) {
                let (pc, mut registers) = self.start_from_frame(stack, depth);
                if pc == self.first {
                    self.guess_parameters(peek.vm, &mut registers);
                }
                least = Some(self.evaluate(peek, pc, registers).min(least.unwrap_or(u64::MAX)));
            }
        }
        least.unwrap_or_else(|| {
            let mut registers = self.unknown_registers();
            self.guess_parameters(peek.vm, &mut registers);
            self.evaluate(peek, self.first, registers)
        })
    }

    /// A frame that is on the approach goes on from where it is. Any other starts it afresh.
    fn start_from_frame(&self, stack: &Stack, depth: usize) -> (Pc, Registers) {
        let (frame, body) = (&stack.frames[depth], self.target.body);
        let pc = if self.leads_there(frame.pc) { frame.pc } else { self.first };
        let mut registers = self.unknown_registers();
        for live @ &(register, _) in stack.live_registers(depth) {
            if body.liveness().before(pc).contains(live) {
                let register = usize::from(register);
                registers[register] = Peeked::Bits(stack.registers[frame.base as usize + register]);
            }
        }
        (pc, registers)
    }

    fn unknown_registers(&self) -> Registers {
        Registers::from_elem(Peeked::Unknown, self.target.body.code.registers.into())
    }

    /// Takes each unknown parameter to be the first object of its class that a thread holds.
    fn guess_parameters(&self, vm: &Vm, registers: &mut [Peeked]) {
        for &(register, kind) in self.target.body.liveness().before(self.first) {
            let register = usize::from(register);
            if let (Some(&Some(class)), Kind::Reference, Peeked::Unknown) =
                (self.parameters.get(register), kind, registers[register])
            {
                registers[register] = held_instance(vm, class);
            }
        }
    }

    /// The least sum of branch distances on a path from `pc` to the target.
    fn evaluate(&self, peek: &mut Peek, pc: Pc, registers: Registers) -> u64 {
        let body = self.target.body;
        let mut least = FAR;
        let mut pending = vec![(pc, 0, registers)];
        peek.fuel = FUEL;
        while let Some((mut pc, mut sum, mut registers)) = pending.pop() {
            while sum < least && self.leads_there(pc) && peek.spend() {
                if pc == self.target.pc {
                    least = least.min(sum + self.distance_to_failure(&registers));
                    break;
                }
                let op = &body.code.ops[pc as usize];
                let mut ways = ways_on(op, pc, &registers);
                ways.retain(|way| way.1 > pc && self.leads_there(way.1));
                ways.sort_unstable_by(|a, b| b.cmp(a));
                peek.run(body, op, &mut registers, 0);
                let Some((distance, next)) = ways.pop() else { break };
                pending.extend(ways.iter().map(|way| (way.1, sum + way.0, registers.clone())));
                (pc, sum) = (next, sum + distance);
            }
        }
        least
    }

    fn distance_to_failure(&self, registers: &[Peeked]) -> u64 {
        let Some((condition, a, b)) = self.failure else { return 0 };
        let value = |register: u16| registers[usize::from(register)];
        match b {
            Some(b) => {
                let Op::Invoke { call, .. } = self.target.op() else { return 0 };
                let is_wide = call.argument_kinds.contains(&Kind::Wide);
                let kind = if is_wide { Kind::Wide } else { Kind::Narrow };
                branch_distance(condition, value(a).minus(value(b), kind))
            }
            // The comparisons that made the boolean tell more than the boolean does.
            None => {
                branch_distance(condition, value(a).minus(Peeked::Bits(0), Kind::Narrow)).min(1)
                    * UNKNOWN
            }
        }
    }
}

type Registers = SmallVec<[Peeked; 16]>;

fn start_of_approach(Place { body, pc: target }: Place) -> Pc {
    // For each op, the first and the last op that lead to it.
    let mut sources = vec![(Pc::MAX, 0); body.code.ops.len()];
    for (pc, op) in (0..).zip(&body.code.ops) {
        op.successors(pc, |next| {
            let (least, most) = &mut sources[next as usize];
            (*least, *most) = (pc.min(*least), pc.max(*most));
        });
    }
    let (mut first, mut earliest_source) = (target, target);
    for pc in (target.saturating_sub(MAX_APPROACH_OPS)..=target).rev() {
        if earliest_source >= pc {
            first = pc;
        }
        let (least, most) = sources[pc as usize];
        if least == Pc::MAX || most >= pc {
            break;
        }
        earliest_source = earliest_source.min(least);
    }
    first
}

/// Each op that may follow, after the distance from going there.
fn ways_on(op: &Op, pc: Pc, registers: &[Peeked]) -> SmallVec<[(u64, Pc); 2]> {
    let mut ways = SmallVec::new();
    if let Some((condition, difference, target)) = Peek::comparison(op, registers) {
        ways.push((branch_distance(condition, difference), target));
        ways.push((branch_distance(condition.negated(), difference), pc + 1));
    } else if let Op::Switch { key, table, .. } = op {
        let from = |case: i32| {
            registers[usize::from(*key)].minus(Peeked::Bits((case as u32).into()), Kind::Narrow)
        };
        let cases = table.cases.iter();
        ways.extend(cases.map(|&(case, to)| (branch_distance(Condition::Equal, from(case)), to)));
        let misses = table.cases.iter().map(|it| branch_distance(Condition::NotEqual, from(it.0)));
        ways.push((misses.max().unwrap_or(0), table.default));
    } else {
        op.successors(pc, |next| ways.push((0, next)));
    }
    ways
}

/// By how much the difference of two operands has to change for `condition` to hold.
fn branch_distance(condition: Condition, difference: Option<i64>) -> u64 {
    let Some(difference) = difference.map(i128::from) else { return UNKNOWN };
    let missing = match condition {
        Condition::Equal => difference.abs(),
        Condition::NotEqual => i128::from(difference == 0),
        Condition::Less => difference + 1,
        Condition::LessOrEqual => difference,
        Condition::Greater => 1 - difference,
        Condition::GreaterOrEqual => -difference,
    };
    missing.clamp(0, FAR.into()) as u64
}

/// For the test assertions on booleans and whole numbers.
fn failure_of(target: Place, facts: &Facts) -> Option<(Condition, u16, Option<u16>)> {
    let ((method, assertion), Op::Invoke { call, .. }) =
        (target.test_assertion(facts)?, target.op())
    else {
        return None;
    };
    let arguments = descriptor::parameters(method.descriptor).zip(&call.arguments);
    let mut whole = arguments.filter(|it| "ZBCSIJ".contains(it.0)).map(|it| *it.1);
    match (assertion, whole.next()?, whole.next()) {
        (TestAssertion::IsTrue, value, None) => Some((Condition::Equal, value, None)),
        (TestAssertion::IsFalse, value, None) => Some((Condition::NotEqual, value, None)),
        (TestAssertion::AreEqual, a, b @ Some(_)) => Some((Condition::NotEqual, a, b)),
        (TestAssertion::Differ, a, b @ Some(_)) => Some((Condition::Equal, a, b)),
        _ => None,
    }
}

/// Looks near the threads: in their frames, their tasks, and what those hold of the user's.
fn held_instance(vm: &Vm, class: ClassRef) -> Peeked {
    const MAX_OBJECTS: usize = 32;
    let is_near = |object: Ref| {
        let class = vm.class_of(object);
        class.is_user_code
            || class.is_hidden()
            || class.name.starts_with("java/lang/Thread") && class.name != "java/lang/ThreadGroup"
    };
    for thread in vm.state.threads.iter().filter(|thread| thread.is_alive()) {
        let mut objects = SmallVec::<[Ref; MAX_OBJECTS]>::new();
        let add = |objects: &mut SmallVec<_>, object: Ref| {
            if !object.is_null()
                && objects.len() < MAX_OBJECTS
                && is_near(object)
                && !objects.contains(&object)
            {
                objects.push(object);
            }
        };
        for depth in (0..thread.stack.frames.len()).rev() {
            thread.stack.for_each_reference(depth, |object| add(&mut objects, object));
        }
        add(&mut objects, thread.status.object);
        let mut position = 0;
        while let Some(&object) = objects.get(position) {
            if vm.is_instance(object, class) {
                return Peeked::Bits(object.to_register());
            }
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| add(&mut objects, Ref(content[word])));
            position += 1;
        }
    }
    Peeked::Unknown
}
