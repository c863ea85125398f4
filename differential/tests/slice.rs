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
