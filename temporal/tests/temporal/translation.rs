use std::collections::BTreeSet;

use fastrand::Rng;
use temporal::{Automaton, Letter, State};

use crate::{formula, letters, numbered};

fn automaton(text: &str) -> Automaton {
    Automaton::of_violations(&formula(text)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn any_formula(random: &mut Rng, depth: u32) -> String {
    let (kind, pick) = (if depth == 0 { 0 } else { random.u8(..8) }, random.usize(..));
    let mut operand = || any_formula(random, depth - 1);
    let one_of = |words: &'static str| words.split(' ').cycle().nth(pick % 840).unwrap();
    match kind {
        0 => one_of("p q r p q r p q r p q r true false").to_owned(),
        1..4 => format!("{} {}", one_of("! G F O H G F"), operand()),
        _ => format!("({} {} {})", operand(), one_of("&& || -> <-> U W R S"), operand()),
    }
}

fn any_word(random: &mut Rng, least: usize) -> Vec<Letter> {
    (0..random.usize(least..5)).map(|_| random.u64(..8)).collect()
}

fn states_after(automaton: &Automaton, word: &[Letter]) -> BTreeSet<State> {
    word.iter().fold([Automaton::START].into(), |states, &letter| {
        states.iter().flat_map(|&state| automaton.successors(state, letter)).collect()
    })
}

/// Whether some accepting state recurs at one position of the cycle.
fn accepts(automaton: &Automaton, stem: &[Letter], cycle: &[Letter]) -> bool {
    let beyond = |mut pending: Vec<(State, usize)>| {
        let mut seen = BTreeSet::new();
        while let Some((state, at)) = pending.pop() {
            let next = automaton.successors(state, cycle[at]).map(|s| (s, (at + 1) % cycle.len()));
            pending.extend(next.filter(|&pair| seen.insert(pair)));
        }
        seen
    };
    let reached = beyond(states_after(automaton, stem).iter().map(|&state| (state, 0)).collect());
    reached.iter().any(|&pair| automaton.is_accepting(pair.0) && beyond(vec![pair]).contains(&pair))
}

#[test]
fn the_automaton_agrees_with_direct_evaluation() {
    let mut random = Rng::with_seed(8);
    let (mut violated, mut doomed) = (0, 0);
    for round in 0..3000 {
        let text = any_formula(&mut random, 1 + round % 4);
        let (formula, automaton) = (formula(&text), automaton(&text));
        for _ in 0..20 {
            let (stem, cycle) = (any_word(&mut random, 0), any_word(&mut random, 1));
            let case = format!("{text} on {stem:?} {cycle:?}");
            let violates = !formula.holds_on(&stem, &cycle);
            assert_eq!(accepts(&automaton, &stem, &cycle), violates, "{case}");

            let states = states_after(&automaton, &stem);
            let ends_badly = states.iter().any(|&s| automaton.accepts_for_ever(s, cycle[0]));
            assert_eq!(ends_badly, !formula.holds_on(&stem, &cycle[..1]), "{case}");

            let is_doomed = states.iter().any(|&state| automaton.is_doomed(state));
            assert!(violates || !is_doomed, "{case}");
            violated += u32::from(violates);
            doomed += u32::from(is_doomed);
        }
    }
    assert!((20_000..40_000).contains(&violated) && doomed > 10_000, "{violated}, {doomed}");
}

#[test]
fn a_safety_rule_is_doomed_as_soon_as_it_is_broken() {
    let rules = ["G p", "G(p -> O q)", "p W q", "G(q -> G r)", "G(r -> p S q)", "q R r"];
    let mut random = Rng::with_seed(8);
    for chosen in 1..1 << rules.len() {
        let parts = rules.iter().enumerate().filter(|(i, _)| chosen >> i & 1 == 1);
        let text = Vec::from_iter(parts.map(|(_, rule)| *rule)).join(" && ");
        let (formula, automaton) = (formula(&text), automaton(&text));
        for _ in 0..200 {
            let word = any_word(&mut random, 1);
            // Where all is true, none of these rules can be broken.
            let is_broken = !formula.holds_on(&word, &letters(&formula, "pqr"));
            let states = states_after(&automaton, &word);
            assert_eq!(
                states.iter().any(|&s| automaton.is_doomed(s)),
                is_broken,
                "{text} {word:?}"
            );
        }
    }
}

#[test]
fn common_formulas_have_small_automata() {
    for (text, most) in [
        ("true".to_owned(), 1),
        ("G p || F !p".to_owned(), 1),
        ("G p".to_owned(), 2),
        ("F p".to_owned(), 1),
        ("p U q".to_owned(), 2),
        ("G F p".to_owned(), 2),
        ("F G p".to_owned(), 2),
        ("G(p -> F q)".to_owned(), 2),
        ("G(p -> O q)".to_owned(), 2),
        ("G(p -> G q)".to_owned(), 3),
        (numbered("G p#", 64, " && "), 2),
        (numbered("G(p# -> F q#)", 32, " && "), 33),
        (numbered("G(p# -> O q#)", 32, " && "), 34),
        (format!("G({})", numbered("p# && q#", 32, " || ")), 2),
        (format!("{} -> G F q", numbered("G F p#", 20, " && ")), 42),
    ] {
        let count = automaton(&text).state_count();
        assert!(count <= most, "{text} has {count} states");
    }
}

#[test]
fn an_exponential_translation_is_given_up() {
    for text in [numbered("G p#", 40, " || "), format!("G({})", numbered("O p#", 40, " <-> "))] {
        let error = Automaton::of_violations(&formula(&text)).unwrap_err();
        assert!(error.to_string().contains("more than"), "{error}");
    }
}
