//! Random stack code must compute the same once translated. It does what javac never does: it
//! shuffles the stack, overwrites locals that are on it, and branches with values left on it.

use classfile::assemble::{CodeBuilder, Local};
use classfile::opcode::*;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::evaluate::{evaluate, translate};

const LOCALS: usize = 3;

enum Step {
    Push(i32),
    Load(usize),
    Store(usize),
    Increment(usize),
    /// An opcode without operands.
    Plain(u8),
    /// Takes the first steps if the `if_icmp` with this opcode jumps.
    Choose(u8, Vec<Step>, Vec<Step>),
    /// Runs twice, under a `while` at the top.
    Repeat(Vec<Step>),
}

#[test]
fn translation_keeps_the_result() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    for _ in 0..3000 {
        let steps = generate(&mut random, 0, 3, 3);
        let code = translate("(III)I", |code| {
            let start = code.here();
            assemble(code, &steps);
            let end = code.here();
            assemble_digest(code, 3);
            let handler = code.here();
            code.handler(start, end, handler, None).op(POP).push_int(-1);
            assemble_digest(code, 1);
        })
        .unwrap();
        for _ in 0..4 {
            let arguments: [i32; LOCALS] = std::array::from_fn(|_| random.random_range(-3..4));
            let (mut stack, mut locals) = (Vec::new(), arguments);
            if run(&steps, &mut stack, &mut locals).is_none() {
                stack = vec![-1];
            }
            stack.extend(locals);
            let digest =
                stack.into_iter().rev().reduce(|sum, it| sum.wrapping_mul(31).wrapping_add(it));
            let result = evaluate(&code, &arguments.map(|it| u64::from(it as u32)));
            assert_eq!(result, digest.map(|it| u64::from(it as u32)), "{arguments:?} {code:#?}");
        }
    }
}

/// Opcodes with the values that they pop and push.
#[rustfmt::skip]
const PLAIN: [(u8, usize, usize); 16] = [
    (POP, 1, 0), (POP2, 2, 0), (SWAP, 2, 2), (INEG, 1, 1),
    (DUP, 1, 2), (DUP_X1, 2, 3), (DUP_X2, 3, 4), (DUP2, 2, 4), (DUP2_X1, 3, 5), (DUP2_X2, 4, 6),
    (IADD, 2, 1), (ISUB, 2, 1), (IMUL, 2, 1), (IDIV, 2, 1), (IAND, 2, 1), (IXOR, 2, 1),
];

/// Steps that take the stack from `height` to `goal` values.
fn generate(random: &mut TestRng, mut height: usize, goal: usize, nesting: u8) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut budget = random.random_range(0..14);
    while budget > 0 || height != goal {
        let local = random.random_range(0..LOCALS);
        let choice = match budget {
            0 if height < goal => random.random_range(0..2),
            0 => 3,
            _ => random.random_range(0..10),
        };
        budget = (budget - 1).max(0);
        let (opcode, popped, pushed) = PLAIN[random.random_range(0..PLAIN.len())];
        let step;
        (step, height) = match choice {
            0 => (Step::Push(random.random_range(-3..4)), height + 1),
            3 if height > 0 => (Step::Store(local), height - 1),
            4 => (Step::Increment(local), height),
            5 if height >= 2 && nesting > 0 => {
                let after = random.random_range(0..5);
                let [taken, other] =
                    [(); 2].map(|()| generate(random, height - 2, after, nesting - 1));
                (Step::Choose(random.random_range(IF_ICMPEQ..=IF_ICMPLE), taken, other), after)
            }
            6 if nesting > 1 => {
                (Step::Repeat(generate(random, height, height, nesting - 2)), height)
            }
            7.. if height >= popped => (Step::Plain(opcode), height - popped + pushed),
            _ => (Step::Load(local), height + 1),
        };
        steps.push(step);
    }
    steps
}

fn assemble(code: &mut CodeBuilder, steps: &[Step]) {
    let increment = |local: Local| [IINC, local.slot as u8, 1];
    for step in steps {
        match step {
            Step::Push(value) => code.push_int(*value),
            Step::Load(local) => code.load_argument(*local),
            Step::Store(local) => code.store(code.argument(*local)),
            Step::Increment(local) => code.raw(&increment(code.argument(*local))),
            Step::Plain(opcode) => code.op(*opcode),
            Step::Choose(opcode, taken, other) => {
                let (target, done) = (code.new_label(), code.new_label());
                assemble(code.branch(*opcode, target), other);
                assemble(code.goto(done).bind(target), taken);
                code.bind(done)
            }
            Step::Repeat(body) => {
                let (counter, done) =
                    (code.new_local(code.argument(0).basic_type), code.new_label());
                let top = code.push_int(-2).store(counter).here();
                assemble(code.load(counter).branch(IFGE, done), body);
                code.raw(&increment(counter)).goto(top).bind(done)
            }
        };
    }
}

/// Returns a hash of the `height` values on the stack and of the locals.
fn assemble_digest(code: &mut CodeBuilder, height: usize) {
    code.load_arguments();
    for _ in 1..height + LOCALS {
        code.push_int(31).op(IMUL).op(IADD);
    }
    code.op(IRETURN);
}

/// What the specification says; `None` after a division by zero.
fn run(steps: &[Step], stack: &mut Vec<i32>, locals: &mut [i32; LOCALS]) -> Option<()> {
    for step in steps {
        match step {
            Step::Push(value) => stack.push(*value),
            Step::Load(local) => stack.push(locals[*local]),
            Step::Store(local) => locals[*local] = stack.pop().unwrap(),
            Step::Increment(local) => locals[*local] = locals[*local].wrapping_add(1),
            Step::Plain(opcode) => {
                let popped = PLAIN.iter().find(|plain| plain.0 == *opcode).unwrap().1;
                let operands = stack.split_off(stack.len() - popped);
                stack.extend(apply(*opcode, &operands)?);
            }
            Step::Choose(opcode, taken, other) => {
                let (b, a) = (stack.pop().unwrap(), stack.pop().unwrap());
                let jumps =
                    [a == b, a != b, a < b, a >= b, a > b, a <= b][usize::from(opcode - IF_ICMPEQ)];
                run(if jumps { taken } else { other }, stack, locals)?;
            }
            Step::Repeat(body) => (0..2).try_for_each(|_| run(body, stack, locals))?,
        }
    }
    Some(())
}

fn apply(opcode: u8, operands: &[i32]) -> Option<Vec<i32>> {
    Some(match (opcode, operands) {
        (POP | POP2, _) => vec![],
        (SWAP, &[a, b]) => vec![b, a],
        (INEG, &[a]) => vec![a.wrapping_neg()],
        (DUP | DUP_X1 | DUP_X2, &[.., top]) => [&[top], operands].concat(),
        (DUP2 | DUP2_X1 | DUP2_X2, &[.., second, top]) => [&[second, top], operands].concat(),
        (IADD, &[a, b]) => vec![a.wrapping_add(b)],
        (ISUB, &[a, b]) => vec![a.wrapping_sub(b)],
        (IMUL, &[a, b]) => vec![a.wrapping_mul(b)],
        (IDIV, &[_, 0]) => return None,
        (IDIV, &[a, b]) => vec![a.wrapping_div(b)],
        (IAND, &[a, b]) => vec![a & b],
        (IXOR, &[a, b]) => vec![a ^ b],
        _ => panic!("opcode {opcode} is not generated"),
    })
}
