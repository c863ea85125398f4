//! The first few seeds.

use heddle_differential::{Tally, hotspot, litmus};

const PROGRAMS: u64 = 20;

#[test]
fn all_reductions_agree_on_generated_programs() {
    let mut tally = Tally::new(1);
    tally.add(0..PROGRAMS).unwrap();
    let complaints: Vec<_> = tally.disagreements.iter().map(ToString::to_string).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert!(tally.uses.contains_key("remembering"), "{tally:?}");
    let finished = || tally.agreements.values().copied();
    assert!(finished().min() > Some(0) && finished().max() > Some(PROGRAMS / 2), "{tally:?}");
}

#[test]
fn hotspot_shows_no_outcome_that_heddle_lacks() {
    let mut tally = hotspot::Tally::default();
    tally.add(0..PROGRAMS, 1).unwrap();
    assert!(tally.surprises.is_empty(), "{:#?}", tally.surprises);
    assert!(tally.programs > 0 && tally.seen_outcomes as u64 >= tally.programs, "{tally:?}");
}

#[test]
fn litmus_programs_have_the_outcomes_of_the_axioms() {
    let mut tally = litmus::Tally::default();
    tally.add(0..2 * PROGRAMS).unwrap();
    let complaints: Vec<_> = tally.disagreements.iter().map(|it| &*it.complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert_eq!(tally.agreements[&litmus::Way::AllReductions], tally.programs);
    assert_eq!(tally.agreements.len(), 3, "{tally:?}");
}
