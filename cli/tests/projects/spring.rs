//! The Spring Boot sample, in which two test classes share one application context.

use crate::{Project, answers, expected, result_of};

#[test]
fn the_context_starts_once_and_a_lost_update_is_found() {
    let project = Project::new("spring", "mvnw", "mvn");
    // H2 has a cache that it fills without synchronisation, which a stale read can make fail.
    let words = "--strategy pos --walks 10 --max-depth 30000 --memory-model sc --seed 1 --jobs 1";
    let results = project.results("", &Vec::from_iter(words.split(' ')));
    let wanted = [
        ("AccountsTest#set-up", "incomplete"),
        ("AccountsTest#keepsBothDeposits", "incomplete"),
        ("AccountsTest#losesAnUpdate", "assertion"),
        ("ContextTest#loads", "incomplete"),
        ("PreparedTest#expectsNoCurrency", "assertion"),
    ];
    assert_eq!(answers(&results), expected(&wanted));
    for test in ["keepsBothDeposits", "loads"] {
        let result = result_of(&results, test);
        assert!(result["stats"]["executions"].as_u64() > Some(0), "{result}");
        assert!(result["assumptions"].as_array().unwrap().contains(&"set-up".into()), "{result}");
    }
    let lost = result_of(&results, "losesAnUpdate");
    project.0.assert_replays(lost, &lost["violations"][0]);
}
