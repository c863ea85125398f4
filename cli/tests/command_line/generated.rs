//! The first few of the generated sequential programs.

use heddle_differential::sequential::{Comparison, Way};

use crate::common::HEDDLE;

#[test]
fn generated_programs_behave_as_on_hotspot() {
    let mut comparison = Comparison::new(HEDDLE.as_str().as_ref()).unwrap();
    let complaints: Vec<_> =
        comparison.add(0..15).unwrap().iter().map(ToString::to_string).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert_eq!(comparison.agreements, [(Way::Run, 15), (Way::Check, 3)].into());
}
