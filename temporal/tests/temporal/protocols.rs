use std::collections::BTreeSet;

use fastrand::Rng;
use temporal::{Position, Protocol};

use crate::numbered;

const MAX_CALLS: usize = 5;

fn position<'a>(protocol: &Protocol, mut calls: impl Iterator<Item = &'a str>) -> Option<Position> {
    calls.try_fold(Protocol::START, |position, call| protocol.after(position, call))
}

fn product(left: &BTreeSet<String>, right: &BTreeSet<String>) -> BTreeSet<String> {
    let all = left.iter().flat_map(|start| right.iter().map(move |end| format!("{start}{end}")));
    all.filter(|word| word.len() <= MAX_CALLS).collect()
}

fn powers(words: &BTreeSet<String>) -> BTreeSet<String> {
    (0..MAX_CALLS).fold([String::new()].into(), |all, _| &all | &product(&all, words))
}

/// An expression over `a` and `b`, and the short words that match it.
fn any_expression(random: &mut Rng, depth: u32) -> (String, BTreeSet<String>) {
    if depth == 0 {
        let name = if random.bool() { "a" } else { "b" }.to_owned();
        return (name.clone(), [name].into());
    }
    let (left, words) = any_expression(random, depth - 1);
    let shallower = random.u32(..depth);
    let (right, others) = any_expression(random, shallower);
    match random.u8(..7) {
        0 => (format!("{left}*"), powers(&words)),
        1 => (format!("{left}+"), product(&words, &powers(&words))),
        2 => (format!("{left}?"), &words | &[String::new()].into()),
        3 => (format!("({left} | {right})"), &words | &others),
        _ => (format!("({left} {right})"), product(&words, &others)),
    }
}

#[test]
fn a_protocol_accepts_the_words_of_its_expression() {
    let mut random = Rng::with_seed(8);
    let all = powers(&["a", "b"].map(String::from).into());
    for round in 0..500 {
        let (text, words) = any_expression(&mut random, round % 5);
        let protocol = Protocol::parse(&text).unwrap();
        for word in &all {
            let end = position(&protocol, word.split_inclusive(|_| true));
            let matches = end.is_some_and(|end| protocol.is_complete(end));
            assert_eq!(matches, words.contains(word), "{text} on {word}");
        }
    }
}

#[test]
fn a_position_says_what_may_come_next() {
    let protocol = Protocol::parse("(open (read | write)* close | delete)*").unwrap();
    let after = |calls: &str| position(&protocol, calls.split(' '));
    let allowed = |calls| Vec::from_iter(protocol.allowed(after(calls).unwrap()));
    assert_eq!(allowed("open read"), ["read", "write", "close"]);
    assert_eq!(allowed("delete"), ["open", "delete"]);
    assert_eq!(after("open delete"), None);
    assert_eq!(after("open write"), after("open"));
    assert_eq!(after("open close"), Some(Protocol::START));
    assert_eq!(protocol.calls()[1].span, 7..11);
}

#[test]
fn an_error_in_a_protocol_says_what_is_wrong_and_where() {
    let exponential = format!("(a | b)* a {}", numbered("(a | b)", 13, " "));
    for (text, message, start) in [
        ("", "the protocol is empty", 0),
        ("open (read", "this `(` is never closed", 5),
        ("open)", "this `)` closes nothing", 4),
        ("open |", "expected a method's name or `(`, but the protocol ends", 6),
        ("* open", "expected a method's name or `(`, but found `*`", 0),
        ("open()", "expected a method's name or `(`, but found `)`", 5),
        ("open, close", "expected a method's name, `|`, `*`, `+`, `?` or `(`, but found `,`", 4),
        (&"(".repeat(200), "the protocol nests deeper than 100 levels", 101),
        (&"a ".repeat(128), "a protocol can hold at most 127 names", 254),
        (&exponential, "the protocol's automaton has more than 4096 states", 0),
    ] {
        let error = Protocol::parse(text).expect_err(text);
        assert_eq!((error.message.as_str(), error.span.start), (message, start));
    }
}
