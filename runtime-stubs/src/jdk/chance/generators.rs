//! Tells the generators whose seed the program does not know from those that it has seeded.
//!
//! An unseeded generator bears a mark in one of its own fields, so that the mark is part of the state
//! and goes when the generator does.

use classfile::code::{Code, Op};
use execution::{Perturbation, Premise, checking};
use vm::{ClassRef, Context, MethodRef, Natives, Outcome, Ref, Trap, Value, Vm, method_reference};

use super::entropy::random_long;
use crate::jdk::callers::Caller;
use crate::support::Support;

pub const RANDOM: &str = "java/util/Random";
pub const THREAD_LOCAL: &str = "java/util/concurrent/ThreadLocalRandom";
pub const SPLITTABLE: &str = "java/util/SplittableRandom";
/// What `RandomGenerator.getDefault` gives, before JDK 23 and since.
pub const DEFAULTS: [&str; 2] =
    ["jdk/random/L32X64MixRandom", "jdk/internal/random/L32X64MixRandom"];

/// The other algorithms of `RandomGenerator.of`, in the same packages.
const ALGORITHMS: [&str; 9] = [
    "L128X1024MixRandom",
    "L128X128MixRandom",
    "L128X256MixRandom",
    "L64X1024MixRandom",
    "L64X128MixRandom",
    "L64X128StarStarRandom",
    "L64X256MixRandom",
    "Xoroshiro128PlusPlus",
    "Xoshiro256PlusPlus",
];

const GENERATORS: Support = Support("jdk/internal/heddle/Generators");

/// A `Random` has no use for this field until it has made a Gaussian number, which is never a NaN.
const SPARE_FIELD: &str = "nextNextGaussian";

/// The increments of an unseeded `SplittableRandom` and of an unseeded default generator. Any odd
/// number with mixed bits will do.
const MARKING_GAMMA: i64 = 0x5d58_8b65_6c07_8965;
const MARKING_ADDEND: i32 = 0x6c07_8965;

pub fn is_unseeded(vm: &Vm, generator: Ref) -> bool {
    let class = vm.class_of(generator);
    match class.name {
        name if name.starts_with(THREAD_LOCAL) => true,
        SPLITTABLE => vm.raw_get::<i64>(generator, "gamma") == MARKING_GAMMA,
        // Its streams draw on this.
        "java/util/SplittableRandom$AbstractSplittableGeneratorProxy" => {
            is_unseeded(vm, vm.raw_get(generator, "this$0"))
        }
        name if DEFAULTS.contains(&name) => vm.raw_get::<i32>(generator, "a") == MARKING_ADDEND,
        _ => class.extends(RANDOM) && vm.raw_get::<f64>(generator, SPARE_FIELD).is_nan(),
    }
}

/// Makes what an unseeded generator gives next depend on the execution's seed.
pub fn stir(vm: &mut Vm, generator: Ref, seed: u64) {
    const BITS_OF_RANDOM: i64 = (1 << 48) - 1;
    let class = vm.class_of(generator);
    let (holder, field, bits) = if class.name.starts_with(THREAD_LOCAL) {
        (vm.current_thread(), "threadLocalRandomSeed", -1)
    } else if class.extends(RANDOM) {
        (vm.raw_get(generator, "seed"), "value", BITS_OF_RANDOM)
    } else {
        // The others got their state from that seed.
        return;
    };
    let state = vm.raw_get::<i64>(holder, field);
    vm.raw_set(holder, field, state.wrapping_add(seed as i64) & bits);
}

fn mark(cx: &mut Context, random: Ref) -> Outcome<()> {
    if has_own_algorithm(cx.class_of(random)) {
        checking(cx).note(Premise::RandomSeeds);
    } else {
        cx.raw_set(random, SPARE_FIELD, f64::NAN);
    }
    Err(Trap::original())
}

fn has_own_algorithm(class: ClassRef) -> bool {
    let subclasses = class.lineage().take_while(|it| it.name != RANDOM);
    subclasses.flat_map(|it| it.methods()).any(|it| it.name == "next" || it.name == "nextLong")
}

/// `Random(long)` and `setSeed`. A constructor passes on what it has been given.
fn seed(cx: &mut Context, random: Ref) -> Outcome<()> {
    let is_constructor = |it: MethodRef| it.name == "<init>" && it.class.name == RANDOM;
    let is_passed_on = cx.frames().take(2).any(|place| is_constructor(place.method));
    if is_given_the_time(cx) {
        return mark(cx, random);
    }
    if !is_passed_on && cx.raw_get::<f64>(random, SPARE_FIELD).is_nan() {
        cx.raw_set(random, SPARE_FIELD, 0.0);
    }
    Err(Trap::original())
}

/// Whether the last argument of the running native comes straight from the clock, as in
/// `new Random(System.nanoTime())`.
fn is_given_the_time(vm: &Vm) -> bool {
    let frame = vm.top();
    let [.., Op::Invoke { dst, call: source }, Op::Invoke { call, .. }] =
        &frame.body.code.ops[..=frame.pc as usize]
    else {
        return false;
    };
    let Code { ops, local_registers, .. } = &frame.body.code;
    let ways_in = || {
        let mut count = 0;
        for (pc, op) in (0..).zip(ops) {
            op.successors(pc, |next| count += usize::from(next == frame.pc));
        }
        count
    };
    // A variable could seed a second generator alike, and another branch could give a known seed.
    call.arguments.last() == Some(dst)
        && !local_registers.contains(&Some(*dst))
        && method_reference(frame.body.method.source, source.index).is_ok_and(|(method, _)| {
            method.class == "java/lang/System"
                && matches!(method.name, "nanoTime" | "currentTimeMillis")
        })
        && ways_in() == 1
}

/// The constructor without a seed of a generator that has no spare field. Its mark changes its
/// numbers, so it gets one only where its draws are choices.
fn construct(cx: &mut Context, generator: Ref) -> Outcome<()> {
    let (class, caller) = (cx.class_of(generator).name, Caller::nearest(cx));
    if !caller.is_program() {
        return Err(Trap::original());
    }
    let can_bear_mark = class == SPLITTABLE || DEFAULTS.contains(&class);
    let is_marked = caller == Caller::User && can_bear_mark;
    let differs = if is_marked {
        checking(cx).note_unless_allowed(Premise::RandomSeeds, Perturbation::Random);
        checking(cx).occasion(Perturbation::Random)?
    } else {
        checking(cx).note(Premise::RandomSeeds);
        checking(cx).arbitrary()? != 0
    };
    if !differs {
        return Err(Trap::original());
    }
    let (this, bits) = (generator.to_register(), random_long(cx)?);
    let (descriptor, arguments) = match (is_marked, class) {
        (false, _) => ("(J)V", vec![this, bits]),
        (true, SPLITTABLE) => ("(JJ)V", vec![this, bits, MARKING_GAMMA.to_register()]),
        (true, _) => {
            let words = [MARKING_ADDEND, bits as i32, (bits >> 32) as i32, 1];
            ("(IIII)V", [this].into_iter().chain(words.map(Value::to_register)).collect())
        }
    };
    let constructor = cx.class_of(generator).declared_method("<init>", descriptor);
    if is_marked {
        checking(cx).perturbed(Perturbation::Random);
    }
    Err(Trap::tail_call(constructor.expect("every JDK has it"), &arguments))
}

fn split(cx: &mut Context, generator: Ref) -> Outcome<Ref> {
    Err(match is_unseeded(cx, generator) {
        true => GENERATORS.tail_call(cx, "newSplittable", &[]),
        false => Trap::original(),
    })
}

pub fn register(natives: &mut Natives) {
    natives
        .class(RANDOM)
        .add("<init>", "()V", mark)
        .add("<init>", "(J)V", seed)
        .add("setSeed", "(J)V", seed);
    natives.class(SPLITTABLE).add("split", "()Ljava/util/SplittableRandom;", split);
    let others = ["jdk/random", "jdk/internal/random"]
        .into_iter()
        .flat_map(|package| ALGORITHMS.map(|name| &*format!("{package}/{name}").leak()));
    for class in others.chain(DEFAULTS).chain([SPLITTABLE]) {
        natives.class(class).add("<init>", "()V", construct);
    }
}
