//! Drops the pieces of a draft that its fault does not need.

use super::draft::{Draft, Piece};

/// The pieces that are tried with one call of javac.
const AT_ONCE: usize = 24;

/// `are_faulty` says of each source whether it has the fault.
pub fn shrink<E>(
    draft: &Draft,
    mut are_faulty: impl FnMut(&[String]) -> Result<Vec<bool>, E>,
) -> Result<String, E> {
    let (mut untried, mut dropped) = (draft.pieces(), Vec::<Piece>::new());
    while !untried.is_empty() {
        let tried: Vec<Piece> = untried.drain(..untried.len().min(AT_ONCE)).collect();
        let also_without = |more: &[Piece]| draft.without(&[&dropped, more].concat());
        let each_alone: Vec<_> = tried.chunks(1).map(also_without).collect();
        let spare = tried.into_iter().zip(are_faulty(&each_alone)?).filter(|it| it.1);
        let spare: Vec<Piece> = spare.map(|it| it.0).collect();

        // Two pieces may each be enough for the fault, so that only one of them can go.
        let together: Vec<_> = (2..=spare.len()).map(|end| also_without(&spare[..end])).collect();
        let more = if together.is_empty() { Vec::new() } else { are_faulty(&together)? };
        let count = more.iter().rposition(|&it| it).map_or(spare.len().min(1), |last| last + 2);
        dropped.extend_from_slice(&spare[..count]);
        untried.splice(..0, spare[count..].iter().cloned());
        untried.retain(|piece| !dropped.iter().any(|outer| outer.contains(&piece.start)));
    }
    Ok(draft.without(&dropped))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequential::generate::generate;

    #[test]
    fn only_what_the_fault_needs_is_left() {
        let count = |source: &str| source.matches(">>>").count();
        let mut drafts = (0..).map(|seed| generate(seed, 17));
        let draft = drafts.find(|it| count(&it.without(&[])) > 2).unwrap();
        let are_faulty =
            |all: &[String]| Ok::<_, ()>(all.iter().map(|it| count(it) > 0).collect::<Vec<_>>());
        let small = shrink(&draft, are_faulty).unwrap();
        assert_eq!(count(&small), 1, "{small}");
        assert!(small.len() < draft.without(&draft.pieces()).len() + 1000, "{small}");
    }
}
