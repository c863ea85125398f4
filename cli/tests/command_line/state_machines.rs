//! `heddle.StateMachine`. The test `programs` has the verdicts of `test-programs/state-machines`.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{CLASSES, Sandbox, common};

static CASES: LazyLock<String> =
    LazyLock::new(|| common::classes(&test_programs::cases("state-machines").unwrap(), None));

/// For each state, its events or else its status.
fn ways(machine: &Value) -> Value {
    let way =
        |it: &Value| if it["events"].is_null() { &it["status"] } else { &it["events"] }.clone();
    let states = machine["states"].as_array().unwrap().iter();
    states.map(|state| (state["name"].as_str().unwrap(), way(state))).collect()
}

#[test]
fn a_statechart_has_its_shortest_sequences_and_its_dead_parts() {
    let (check, result) = Sandbox::new().check(&format!("-cp {} Player", *CASES));
    let player = &result["state_machines"][0];
    let expected = json!({
        "Off": [], "On": ["power"], "Playback": ["power"], "Stopped": ["power"],
        "Active": ["power", "play"], "Playing": ["power", "play"],
        "Paused": ["power", "play", "play"],
        "Sound": ["power"], "Quiet": ["power"], "Loud": ["power", "louder", "louder"],
        "Muted": ["power", "louder", "louder", "mute"], "Boosted": "never",
    });
    assert_eq!(ways(player), expected);
    let transitions = player["transitions"].as_array().unwrap().iter();
    let dead: Vec<_> =
        transitions.filter(|it| it["status"] == "never").map(|it| &it["to"]).collect();
    assert_eq!(dead, ["Boosted", "Muted"]);
    check.exits(0).prints("player reaches 11 of 12 states and 9 of 11 transitions");
    check
        .prints("      Boosted    never reached")
        .prints("Loud --louder--> Boosted  never reached");
}

#[test]
fn the_sequences_depend_on_neither_strategy_nor_workers() {
    for options in
        ["--strategy dfs", "--strategy random-dfs --seed 2", "--jobs 3", "--no-reduction"]
    {
        let (_, result) = Sandbox::new().check(&format!("{options} Harnessed -- two-machines"));
        let [dial, ladder] = [0, 1].map(|position| ways(&result["state_machines"][position]));
        assert_eq!(dial, json!({"0": [], "1": ["up"]}), "with {options}");
        assert_eq!(ladder, json!({"Below": [], "Top": ["step", "leap", "leap"]}), "with {options}");
    }
}

#[test]
fn nothing_is_dead_until_the_search_has_finished() {
    for options in ["--strategy bfs --max-states 12", "--strategy random-walk --walks 200"] {
        let (check, result) =
            Sandbox::new().check(&format!("-cp {} {options} StrictPlayer", *CASES));
        let ways = ways(&result["state_machines"][0]);
        assert_eq!((&ways["Boosted"], &ways["On"]), (&json!("unknown"), &json!(["power"])));
        assert!(!check.exits(3).prints("not reached so far").stdout.contains("  never reached"));
    }
}

#[test]
fn an_undeclared_transition_comes_with_its_events() {
    let (check, result) =
        Sandbox::new().check(&format!("-cp {} --keep-going FreeTurnstile", *CASES));
    let turnstile = &result["state_machines"][0];
    let events = json!(["coin", "push", "coin", "push", "coin", "empty"]);
    assert_eq!(turnstile["undeclared"][0]["events"], events);
    // What lies behind a violation has not been seen.
    assert_eq!(turnstile["transitions"][3]["status"], "unknown");
    assert_eq!(result["violations"].as_array().unwrap().len(), 1);
    check.exits(1).prints("sends empty").prints("finds turnstile in OPEN");
}

#[test]
fn other_faults_of_a_machine_are_violations() {
    let sandbox = Sandbox::new();
    let rivals = "at its start, the state machine pair is in both A and B";
    sandbox.check("Harnessed -- rivals").0.exits(1).prints(rivals);
    sandbox.check("Harnessed -- throws").0.exits(1).prints("java.io.IOException: stuck");
}

#[test]
fn a_wrong_declaration_is_bad_input() {
    let sandbox = Sandbox::new();
    for (misuse, cause) in [
        ("no-state", "empty declares no state"),
        ("unknown-state", "has not declared the state 2; it has [0, 1]"),
        ("unknown-event", "has not declared the event up"),
        ("same-state", "declares the state 1 twice"),
        ("mixed-children", "gives 0 both regions and substates"),
    ] {
        let line = format!("check -cp {} Harnessed -- {misuse}", *CLASSES);
        sandbox.call(&line).exits(2).complains(cause).complains("Harnessed.main");
    }
}

#[test]
fn an_export_replaces_only_its_own_file() {
    let (sandbox, file) = (Sandbox::new(), "out/HarnessedLadderChartSequencesTest.java");
    let export = |case: &str| {
        sandbox.call(&format!("check -cp {} --machine-tests out Harnessed -- {case}", *CLASSES))
    };
    export("ladder").exits(0);
    export("ladder").exits(0);
    let call = r#"Harnessed.Ladder.chart().statesAfter("step", "leap", "leap")"#;
    assert!(fs::read_to_string(sandbox.path(file)).unwrap().contains(call));

    sandbox.write(file, "class Mine {}");
    export("ladder").exits(2).complains("will not replace it").prints("verified");
    assert_eq!(fs::read_to_string(sandbox.path(file)).unwrap(), "class Mine {}");
    export("inline").exits(2).complains("no test can call the declaration").prints("verified");
    export("two-machines").exits(2).complains("the declaration of the state machine dial");
    export("scenarios").exits(0).complains("no state machine was checked");
}
