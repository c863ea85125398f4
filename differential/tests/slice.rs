//! The first few seeds.

use heddle_differential::Tally;

const PROGRAMS: u64 = 20;

#[test]
fn all_reductions_agree_on_generated_programs() {
    let mut tally = Tally::new(1);
    tally.add(0..PROGRAMS).unwrap();
    let complaints: Vec<_> = tally.disagreements.iter().map(ToString::to_string).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    let finished = || tally.agreements.values().copied();
    assert!(finished().min() > Some(0) && finished().max() > Some(PROGRAMS / 2), "{tally:?}");
}

/// In these, a worker that does not know of symmetry makes `main` join the wrong thread.
#[test]
fn further_workers_heed_folded_states() {
    let mut tally = Tally::new(1);
    tally.add(167..168).unwrap();
    tally.add(173..174).unwrap();
    assert!(tally.disagreements.is_empty(), "{tally:?}");
    assert_eq!(tally.agreements["bfs with 3 jobs"], 2);
}
