//! The signs that single executions give.

use std::collections::BTreeSet;

use heuristics::suspicion::{Action, Dependencies, Event, Sign, Thread, signs};

/// Each word is an action and a digit: `r`ead, `w`rite, `v`olatile write, `+` and `-` for a lock,
/// `s`tart and `j`oin.
fn execution(stretches: &[(Thread, &str)]) -> Vec<Event> {
    let action = |word: &str| {
        let number: u64 = word[1..].parse().unwrap();
        let access =
            |is_write, needs_lock| Action::Access { variable: number, is_write, needs_lock };
        match &word[..1] {
            "r" => access(false, true),
            "w" => access(true, true),
            "v" => access(true, false),
            "+" => Action::Acquire(number),
            "-" => Action::Release(number),
            "s" => Action::Start(number as Thread),
            "j" => Action::Join(number as Thread),
            other => panic!("no action is called {other}"),
        }
    };
    let events = stretches.iter().flat_map(|&(thread, words)| {
        words.split(' ').map(move |word| Event { thread, action: action(word) })
    });
    events.collect()
}

/// The threads of each sign.
fn suspects(stretches: &[(Thread, &str)]) -> Vec<Vec<Thread>> {
    let events = execution(stretches);
    signs(&events).iter().map(|sign| Vec::from_iter(sign.threads(&events))).collect()
}

#[test]
fn a_variable_needs_one_lock_throughout() {
    assert!(suspects(&[(0, "s1 s2"), (1, "+1 +2 w0 -2 w0 -1"), (2, "+1 r0 -1")]).is_empty());
    assert_eq!(suspects(&[(0, "s1 s2"), (1, "+1 w0 -1"), (2, "+2 r0 -2")]), [[1, 2]]);
}

#[test]
fn a_lock_that_happens_to_order_two_accesses_hides_nothing() {
    let events = execution(&[(0, "s1 s2"), (1, "w0 +1 w0 -1"), (2, "+1 r0 -1")]);
    assert_eq!(signs(&events), [Sign::UnprotectedAccess([2, 7])]);
}

#[test]
fn reads_volatiles_starts_and_joins_are_no_signs() {
    assert!(suspects(&[(0, "w0 s1 s2"), (1, "r0 v1"), (2, "r0 v1"), (0, "j1 j2 w0")]).is_empty());
    assert!(suspects(&[(0, "s1"), (1, "w0"), (0, "j1 s2"), (2, "w0")]).is_empty());
    assert_eq!(suspects(&[(0, "s1 w0"), (1, "r0")]), [[0, 1]]);
}

#[test]
fn cycles_of_any_length_are_found_once() {
    let stretches = [(0, "s1 s2 s3"), (1, "+1 +2 -2 -1"), (2, "+2 +3 -3 -2"), (3, "+3 +1 -1 -3")];
    assert_eq!(suspects(&stretches), [[1, 2, 3]]);
    assert!(suspects(&stretches[..3]).is_empty());
}

#[test]
fn a_gate_lock_one_thread_or_a_join_makes_a_cycle_harmless() {
    let (forth, back) = ("+1 +2 -2 -1", "+2 +1 -1 -2");
    assert_eq!(suspects(&[(0, "s1 s2"), (1, forth), (2, back)]), [[1, 2]]);
    assert!(
        suspects(&[(0, "s1 s2"), (1, "+9"), (1, forth), (1, "-9"), (2, "+9"), (2, back)])
            .is_empty()
    );
    assert!(suspects(&[(0, "s1"), (1, forth), (1, back)]).is_empty());
    assert!(suspects(&[(0, "s1"), (1, forth), (0, "j1"), (0, back)]).is_empty());
}

#[test]
fn a_window_takes_in_writers_and_starters_but_no_bystander() {
    let events =
        execution(&[(0, "s1 s2 s3 s4"), (3, "w6 s5"), (2, "r6 w7"), (1, "r7"), (4, "r7 w8")]);
    let dependencies = Dependencies::of(&events);
    assert_eq!(dependencies.with_starters([5].into()), BTreeSet::from([0, 3, 5]));
    assert_eq!(dependencies.with_writers([1].into()), BTreeSet::from([0, 1, 2, 3]));
}
