//! Remembering private computations changes nothing but the time.

use super::*;

/// A result without what depends on the machine, and the instructions that were remembered.
fn check(classes: &str, class: &str, options: &str) -> (Value, u64) {
    let line = format!("--jobs 1 --seed 1 --outcomes {options} {class}");
    let words: Vec<_> = ["-cp", classes].into_iter().chain(line.split(' ')).collect();
    let (_, mut result) = Sandbox::new().result("check", &words);
    let fields = result.as_object_mut().unwrap();
    fields.remove("explanation");
    let stats = fields["stats"].as_object_mut().unwrap();
    stats.retain(|name, _| !name.ends_with("seconds") && name != "peak_memory_bytes");
    let remembered = stats.remove("remembered_instructions").unwrap().as_u64().unwrap();
    (result, remembered)
}

fn assert_same_without(strategy: &str) {
    let cases = test_programs::cases("remembering").unwrap();
    let classes = common::classes(&cases, None);
    for case in &cases {
        let class = case.source.file_stem().unwrap().to_str().unwrap();
        let (with, remembered) = check(&classes, class, strategy);
        let without = check(&classes, class, &format!("{strategy} --without remembering"));
        assert!(remembered > 0, "nothing of {class} is remembered");
        assert_eq!((with, 0), without, "{class}");
    }
}

#[test]
fn a_proof_has_the_same_result_and_counts() {
    assert_same_without("--strategy dfs");
}

#[test]
fn sampling_has_the_same_result_and_counts() {
    assert_same_without("--strategy pos --walks 12");
}

#[test]
fn most_of_a_repeated_computation_is_skipped() {
    let classes = common::classes(&test_programs::cases("remembering").unwrap(), None);
    let (result, remembered) = check(&classes, "RepeatedWork", "--strategy pos --walks 200");
    let instructions = result["stats"]["instructions"].as_u64().unwrap();
    assert!(remembered > instructions / 4 * 3, "{remembered} of {instructions}");
}
