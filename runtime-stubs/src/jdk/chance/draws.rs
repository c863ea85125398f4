//! Draws from unseeded generators. The user's are choices, and a library's depend on the seed.

use execution::{Perturbation, Premise, checking, rules};
use vm::{Context, Natives, Outcome, Ref, Touches, Trap, Value, Vm};

use super::generators::{DEFAULTS, RANDOM, SPLITTABLE, THREAD_LOCAL, is_unseeded, stir};
use crate::jdk::callers::Caller;

/// A draw with more values than these tries only the generator's own, the lowest and the highest.
const MAX_VALUES: i128 = 64;

/// How far from its mean a Gaussian number is taken to lie, in standard deviations, and how large
/// an exponential one. Either is exceeded about once in a billion draws.
const GAUSSIAN_REACH: f64 = 6.0;
const EXPONENTIAL_REACH: f64 = 20.0;

/// The lowest and the highest value of a draw.
#[derive(Clone, Copy)]
enum Values {
    Booleans,
    Ints(i32, i32),
    Longs(i64, i64),
    Floats(f32, f32),
    Doubles(f64, f64),
    /// The contents of this array.
    Bytes(Ref),
}

use Values::{Booleans, Bytes, Doubles, Floats, Ints, Longs};

/// Given the arguments after the generator. `None` leaves it to the JDK to refuse them.
type Range = fn(&[u64]) -> Option<Values>;

const ALL_INTS: Values = Ints(i32::MIN, i32::MAX);
const ALL_LONGS: Values = Longs(i64::MIN, i64::MAX);
const UNIT_DOUBLES: Values = Doubles(0.0, 1.0_f64.next_down());

/// The methods of a generator. Not every class or JDK has each.
const METHODS: [(&str, &str, Range); 18] = [
    ("nextBoolean", "()Z", |_| Some(Booleans)),
    ("next", "(I)I", |it| match it[0] as i32 {
        bits @ 1..32 => Some(Ints(0, i32::MAX >> (31 - bits))),
        _ => Some(ALL_INTS),
    }),
    ("nextInt", "()I", |_| Some(ALL_INTS)),
    ("nextInt", "(I)I", |it| ints(0, it[0])),
    ("nextInt", "(II)I", |it| ints(it[0], it[1])),
    ("nextLong", "()J", |_| Some(ALL_LONGS)),
    ("nextLong", "(J)J", |it| longs(0, it[0])),
    ("nextLong", "(JJ)J", |it| longs(it[0], it[1])),
    ("nextFloat", "()F", |_| floats(0, 1.0_f32.to_register())),
    ("nextFloat", "(F)F", |it| floats(0, it[0])),
    ("nextFloat", "(FF)F", |it| floats(it[0], it[1])),
    ("nextDouble", "()D", |_| Some(UNIT_DOUBLES)),
    ("nextDouble", "(D)D", |it| doubles(0, it[0])),
    ("nextDouble", "(DD)D", |it| doubles(it[0], it[1])),
    ("nextGaussian", "()D", |_| gaussians(0.0, 1.0)),
    ("nextGaussian", "(DD)D", |it| gaussians(f64::from_bits(it[0]), f64::from_bits(it[1]))),
    ("nextExponential", "()D", |_| Some(Doubles(0.0, EXPONENTIAL_REACH))),
    ("nextBytes", "([B)V", |it| {
        Some(Ref::from_register(it[0])).filter(|it| !it.is_null()).map(Bytes)
    }),
];

/// The methods of `RandomSupport` through which streams draw. An empty range stands for none.
const STREAM_METHODS: [(&str, &str, Range); 3] = [
    ("boundedNextInt", "(Ljava/util/random/RandomGenerator;II)I", |it| {
        ints(it[0], it[1]).or(Some(ALL_INTS))
    }),
    ("boundedNextLong", "(Ljava/util/random/RandomGenerator;JJ)J", |it| {
        longs(it[0], it[1]).or(Some(ALL_LONGS))
    }),
    ("boundedNextDouble", "(Ljava/util/random/RandomGenerator;DD)D", |it| {
        doubles(it[0], it[1]).or(Some(UNIT_DOUBLES))
    }),
];

fn ints(origin: u64, bound: u64) -> Option<Values> {
    let [origin, bound] = [origin, bound].map(i32::from_register);
    (origin < bound).then(|| Ints(origin, bound - 1))
}

fn longs(origin: u64, bound: u64) -> Option<Values> {
    let [origin, bound] = [origin, bound].map(i64::from_register);
    (origin < bound).then(|| Longs(origin, bound - 1))
}

fn floats(origin: u64, bound: u64) -> Option<Values> {
    let [origin, bound] = [origin, bound].map(f32::from_register);
    (origin < bound && (bound - origin).is_finite()).then(|| Floats(origin, bound.next_down()))
}

fn doubles(origin: u64, bound: u64) -> Option<Values> {
    let [origin, bound] = [origin, bound].map(f64::from_register);
    (origin < bound && (bound - origin).is_finite()).then(|| Doubles(origin, bound.next_down()))
}

fn gaussians(mean: f64, deviation: f64) -> Option<Values> {
    let reach = GAUSSIAN_REACH * deviation;
    (deviation >= 0.0).then_some(Doubles(mean - reach, mean + reach))
}

fn draw(cx: &mut Context, arguments: &[u64], range: Range) -> Outcome<u64> {
    let generator = Ref::from_register(arguments[0]);
    let ignores_seed = rules(cx).semantics.ignores_seeds && Caller::served(cx) == Caller::User;
    if !(ignores_seed || is_unseeded(cx, generator)) || is_part_of_draw(cx) {
        return Err(Trap::original());
    }
    match (Caller::served(cx), range(&arguments[1..])) {
        (Caller::Platform, _) | (_, None) => {}
        (Caller::Library, _) => {
            checking(cx).note(Premise::RandomSeeds);
            let seed = checking(cx).arbitrary()?;
            if seed != 0 {
                stir(cx, generator, seed);
            }
        }
        (Caller::User, Some(values)) => {
            if checking(cx).occasion(Perturbation::Random)? {
                return choose(cx, values);
            }
            checking(cx).note_unless_allowed(Premise::RandomSeeds, Perturbation::Random);
        }
    }
    Err(Trap::original())
}

/// A seeded generator of these classes is left to its bytecode, and bears its mark itself.
fn reach_of_draw(touches: &mut Touches, arguments: &[u64]) -> Option<()> {
    let generator = Ref::from_register(arguments[0]);
    let is_plain = [RANDOM, SPLITTABLE].contains(&touches.class(generator)?.name);
    (is_plain && !is_unseeded(touches, generator)).then_some(())?;
    touches.rely_on(|cx| !rules(cx).semantics.ignores_seeds)?;
    touches.read(generator)
}

/// Whether the caller is the JDK's code for a draw that has been left to the generator.
fn is_part_of_draw(vm: &Vm) -> bool {
    let caller = vm.top().body.method;
    caller.class.is_system
        && ["next", "bounded", "compute"].iter().any(|start| caller.name.starts_with(start))
        && caller.class.name != "java/util/Random$RandomWrapper"
}

fn choose(cx: &mut Context, values: Values) -> Outcome<u64> {
    let count = match values {
        Booleans => 2,
        Ints(lowest, highest) => i128::from(highest) - i128::from(lowest) + 1,
        Longs(lowest, highest) => i128::from(highest) - i128::from(lowest) + 1,
        Bytes(array) if cx.array_length(array) == 0 => 1,
        Floats(..) | Doubles(..) | Bytes(_) => i128::MAX,
    };
    if count == 1 {
        return Err(Trap::original());
    }
    let pick = if count <= MAX_VALUES {
        checking(cx).choose_for(Perturbation::Random, count as u16)?
    } else {
        let pick = checking(cx).choose_for(Perturbation::Random, 3)?;
        checking(cx).leave_out_values();
        // A fixed value between would keep a loop that draws until it has ten distinct numbers from
        // ever ending.
        pick.checked_sub(1).ok_or_else(Trap::original)?
    };
    checking(cx).perturbed(Perturbation::Random);
    let is_highest = count > MAX_VALUES && pick == 1;
    let register = match values {
        Booleans => pick as u64,
        Ints(low, high) => if is_highest { high } else { low + pick as i32 }.to_register(),
        Longs(low, high) => if is_highest { high } else { low + pick as i64 }.to_register(),
        Floats(low, high) => if is_highest { high } else { low }.to_register(),
        Doubles(low, high) => if is_highest { high } else { low }.to_register(),
        Bytes(array) => return fill(cx, array, if is_highest { i8::MAX } else { i8::MIN }),
    };
    cx.narrate(|_| format!("draws {} at random", describe(values, register)));
    Ok(register)
}

fn describe(values: Values, register: u64) -> String {
    match values {
        Booleans => (register == 1).to_string(),
        Ints(..) => i32::from_register(register).to_string(),
        Floats(..) => format!("{:?}", f32::from_register(register)),
        Doubles(..) => format!("{:?}", f64::from_register(register)),
        Longs(..) | Bytes(_) => i64::from_register(register).to_string(),
    }
}

fn fill(cx: &mut Context, array: Ref, byte: i8) -> Outcome<u64> {
    let fill = cx.jdk_method("java/util/Arrays", "fill", "([BB)V")?;
    cx.narrate(|_| format!("draws bytes at random, and each is {byte}"));
    Err(Trap::tail_call(fill, &[array.to_register(), byte.to_register()]))
}

pub fn register(natives: &mut Natives) {
    let mut add = |class, methods: &[(&'static str, &'static str, Range)]| {
        for &(name, descriptor, range) in methods {
            let native = move |cx: &mut Context, arguments: &[u64]| draw(cx, arguments, range);
            natives
                .class(class)
                .add_raw(name, descriptor, Box::new(native))
                .reaching(reach_of_draw);
        }
    };
    let classes = ["java/util/random/RandomGenerator", RANDOM, THREAD_LOCAL, SPLITTABLE];
    classes.into_iter().chain(DEFAULTS).for_each(|class| add(class, &METHODS));
    add("jdk/internal/util/random/RandomSupport", &STREAM_METHODS);
}
