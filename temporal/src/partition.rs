//! Merges the states of an automaton that behave alike.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Splits one class of all states until the members of each are alike, and returns a state for each
/// class. The first stays first. `blur` gives a state whose edges lead to classes in place of states.
pub fn merge_alike<S: Clone + Eq + Hash, E>(
    states: &[S],
    mut blur: impl FnMut(&S, &[u32]) -> Result<S, E>,
) -> Result<Vec<S>, E> {
    let mut classes = vec![0; states.len()];
    loop {
        let mut known = FxHashMap::default();
        let mut merged = Vec::new();
        let mut finer = Vec::new();
        for state in states {
            finer.push(*known.entry(blur(state, &classes)?).or_insert_with_key(|blurred| {
                merged.push(blurred.clone());
                merged.len() as u32 - 1
            }));
        }
        if finer == classes {
            return Ok(merged);
        }
        classes = finer;
    }
}
