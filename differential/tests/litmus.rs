//! The classic litmus tests in each access mode. The answers are those of the specifications, and
//! both Heddle and the axioms must give them.

use heddle_differential::litmus::{Program, Referee, Way};

use Weak::{Allowed as Yes, Buffered, Forbidden as No};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Weak {
    Allowed,
    Forbidden,
    /// It is allowed, but needs load buffering, of which Heddle must warn.
    Buffered,
}

/// A name, a program, its weak outcome, and whether that is allowed.
type Row<T> = (&'static str, &'static str, &'static [i32], T);

/// The columns: what `R`, `W` and a comma stand for.
const MODES: [[&str; 3]; 8] = [
    ["plain read", "plain write", ";"],
    ["opaque read", "opaque write", ";"],
    ["acquire read", "release write", ";"],
    ["volatile read", "volatile write", ";"],
    ["plain read", "plain write", "; acquire fence; release fence;"],
    ["opaque read", "opaque write", "; acquire fence; release fence;"],
    ["plain read", "plain write", "; full fence;"],
    ["opaque read", "opaque write", "; full fence;"],
];

/// A plain read after the joins may see any write that no other happens after, as in 2+2W and CoRW.
#[rustfmt::skip]
const CLASSICS: [Row<[Weak; 8]>; 9] = [
    ("store buffering", "W x 1, R y | W y 1, R x", &[0, 0],
        [Yes, Yes, Yes, No, Yes, Yes, No, No]),
    ("message passing", "W x 1, W y 1 | R y, R x", &[1, 0],
        [Yes, Yes, No, No, No, No, No, No]),
    ("load buffering", "R x, W y 1 | R y, W x 1", &[1, 1],
        [Buffered, Buffered, No, No, No, No, No, No]),
    ("CoRR", "W x 1 | R x, R x", &[1, 0],
        [Yes, No, No, No, No, No, No, No]),
    ("CoWW", "W x 1, W x 2 | R y => R x", &[0, 1],
        [No, No, No, No, No, No, No, No]),
    ("CoRW", "W x 1 | R x, W x 2 => R x", &[1, 1],
        [Yes, No, No, No, No, No, No, No]),
    ("IRIW", "W x 1 | W y 1 | R x, R y | R y, R x", &[1, 0, 1, 0],
        [Yes, Yes, Yes, No, Yes, Yes, No, No]),
    ("WRC", "W x 1 | R x, W y 1 | R y, R x", &[1, 1, 0],
        [Yes, Yes, No, No, No, No, No, No]),
    ("2+2W", "W x 1, W y 2 | W y 1, W x 2 => R x; R y", &[1, 1],
        [Yes, Yes, Yes, No, Yes, Yes, No, No]),
];

#[rustfmt::skip]
const MIXED: &[Row<Weak>] = &[
    ("an update continues a release sequence",
        "plain write x 1; release write y 1 | acquire add y 10 | acquire read y; plain read x",
        &[1, 11, 0], No),
    ("a write ends a release sequence",
        "plain write x 1; release write y 1; opaque write y 2 | acquire read y; plain read x",
        &[2, 0], Yes),
    ("two updates cannot read one write",
        "release add x 1 | acquire add x 2",
        &[0, 0], No),
    ("a volatile read synchronises with a write that it does not see",
        "plain write x 1; volatile write y 1 | volatile write y 2 | volatile read y; plain read x \
         => volatile read y",
        &[2, 0, 2], No),
    ("a fence is ordered with volatile accesses",
        "volatile write x 1; volatile read y | opaque write y 1; full fence; opaque read x",
        &[0, 0], No),
    ("a weak acquire can rise above a weak release",
        "opaque read y; release write z 1; acquire add x 1 | opaque read x; release write y 1",
        &[1, 0, 1], Buffered),
    ("two monitors order nothing",
        "plain write x 1; lock 0; unlock; plain read y | plain write y 1; lock 1; unlock; plain read x",
        &[0, 0], Yes),
];

/// In each, the total order of the volatile accesses runs against a write and the read that sees it.
#[rustfmt::skip]
const OVERTAKEN: &[Row<Weak>] = &[
    ("a plain read sinks below a volatile one",
        "volatile write x 1; release write y 1 | plain read y; volatile read x",
        &[1, 0], Yes),
    ("a write rises above a volatile one",
        "volatile write x 1; opaque write y 1 | acquire read y; volatile read x",
        &[1, 0], Yes),
    ("the same before a volatile write",
        "volatile write x 1; plain write y 1 | plain read y; volatile write x 2 => volatile read x",
        &[1, 1], Yes),
    ("the same before a fence",
        "volatile write x 1; opaque write y 1 | opaque read y; full fence; opaque read x",
        &[1, 0], Yes),
    ("the same behind a fence",
        "volatile write x 1; full fence; opaque write y 1 | opaque read y; volatile read x",
        &[1, 0], Yes),
    ("a volatile read comes before another that has seen a weak write",
        "opaque write x 1 | volatile read x; plain write y 1 | plain read y; volatile read x",
        &[1, 1, 0], Yes),
    ("the order has no cycle through a read that has missed a write",
        "volatile write x 1; plain write y 1; volatile read z \
         | plain read y; volatile write z 1; volatile read x",
        &[0, 1, 0], No),
];

#[test]
fn the_classic_tests_have_the_specified_answers() {
    let cells = CLASSICS.iter().flat_map(|&(name, text, outcome, answers)| {
        MODES.iter().zip(answers).map(move |([read, write, between], weak)| {
            let text = text.replace('R', read).replace('W', write).replace(',', between);
            (name, text.parse().unwrap(), outcome, weak)
        })
    });
    check(cells.chain(MIXED.iter().map(parse)).collect());
}

#[test]
fn a_weaker_access_can_overtake_a_volatile_one() {
    check(OVERTAKEN.iter().map(parse).collect());
}

type Test = (&'static str, Program, &'static [i32], Weak);

fn parse(&(name, text, outcome, weak): &Row<Weak>) -> Test {
    (name, text.parse().unwrap(), outcome, weak)
}

fn check(tests: Vec<Test>) {
    let programs: Vec<_> = tests.iter().map(|it| it.1.clone()).collect();
    let mut referee = Referee::compile(&programs).unwrap();
    let mut complaints = Vec::new();
    for (index, (name, program, outcome, expected)) in tests.into_iter().enumerate() {
        let answer = referee.check(index, Way::AllReductions).map(|ruling| {
            let ruling = ruling.expect("the program is small");
            assert!(ruling.found.iter().all(|it| it.len() == outcome.len()), "{name}");
            let weak = match ruling.allowed.load_buffering.contains(outcome) {
                _ if ruling.found.contains(outcome) => Yes,
                true => Buffered,
                false => No,
            };
            (weak, ruling.is_verified)
        });
        if answer != Ok((expected, expected != Buffered)) {
            complaints.push(format!("{name} ({program}) is {expected:?}, but has {answer:?}"));
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
