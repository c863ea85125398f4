//! Temporal formulas over toy models. A state's letter is a function of its number.

use fastrand::Rng;
use mc_core::{Actor, Budget, Conclusion, Suffix};
use temporal::{Automaton, Formula, Letter};

use crate::toy::{Found, Toy, frontiers};

const FORMULAS: [&str; 6] =
    ["G(a -> F b)", "F G a", "G F a -> G F b", "a U b", "G(a -> O b)", "G !a || F(a && b)"];

/// The longest execution that the naive search tries.
const LONGEST: usize = 8;

/// Whether some fair lasso or ended execution that starts with `path` breaks the formula.
fn naively_broken(toy: &Toy, formula: &Formula, path: &mut Vec<(Actor, u32)>) -> bool {
    let letters: Vec<Letter> = path.iter().map(|hop| toy.states[hop.1 as usize].letter).collect();
    let last = path.len() - 1;
    let here = &toy.states[path[last].1 as usize];
    let is_fair = |entry: &usize| {
        let cycle = &path[entry + 1..];
        let mut enabled = cycle.iter().flat_map(|hop| toy.states[hop.1 as usize].enabled());
        path[*entry].1 == path[last].1 && enabled.all(|it| cycle.iter().any(|hop| hop.0 == it))
    };
    let breaks = |entry: usize| !formula.holds_on(&letters[..=entry], &letters[entry + 1..]);
    (0..last).filter(is_fair).any(breaks)
        || here.edges.is_empty() && !formula.holds_on(&letters, &letters[last..])
        || path.len() < LONGEST
            && here.edges.iter().any(|edge| {
                path.push((edge.actor, edge.state.0));
                (naively_broken(toy, formula, path), path.pop()).0
            })
}

#[test]
fn every_counterexample_is_real_and_no_short_one_is_missed() {
    let (mut kept, mut sequels) = (0, [0; 3]);
    for text in FORMULAS {
        let formula = Formula::parse(text).unwrap();
        let automaton = &*Box::leak(Box::new(Automaton::of_violations(&formula).unwrap()));
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            // The formula is stated on the way out of the first state.
            let edges: Vec<_> = (0..rng.u32(2..8))
                .map(|_| (rng.u32(1..5), rng.u16(..2), rng.u32(1..5)))
                .chain([(0, 0, 1)])
                .collect();
            let mut toy = Toy { automaton: Some(automaton), ..Toy::new(edges) };
            toy.states.iter_mut().for_each(|state| state.letter = rng.u64(..4));
            let is_broken = naively_broken(&toy, &formula, &mut vec![(0, 1)]);
            for frontier in frontiers(seed) {
                let report = toy.check(frontier, Budget::default());
                let [Found::Ltl { states, suffix }] = &report.counterexamples[..] else {
                    assert_eq!((is_broken, report.conclusion), (false, Conclusion::Exhausted));
                    kept += 1;
                    continue;
                };
                let letters: Vec<_> =
                    states[1..].iter().map(|&it| toy.states[it as usize].letter).collect();
                let (kind, stem) = match suffix {
                    Suffix::Any => (0, letters.len() - 1),
                    Suffix::End => (1, letters.len() - 1),
                    Suffix::Cycle(hops) => (2, letters.len() - hops.len()),
                };
                assert!(!formula.holds_on(&letters[..stem], &letters[stem..]), "{text} {seed}");
                sequels[kind] += 1;
            }
        }
    }
    assert!(kept > 300 && sequels.iter().all(|&it| it > 100), "{kept} {sequels:?}");
}
