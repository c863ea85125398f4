//! `heddle.toml`.

use serde_json::json;

use crate::{CLASSES, Sandbox, finish};

const KNOWN_ASSERTION: &str = "[[accept]]\ntest = 'Adopted'\nkind = 'assertion'\nreason = 'old'\n";

fn with_config(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("heddle.toml", text);
    sandbox
}

#[test]
fn the_command_line_covers_a_pattern_and_that_the_defaults() {
    let sandbox = with_config(
        "\u{feff}format = 1\r\n[defaults]\r\nstrategy = 'bfs'\r\nseed = 1_000\r\noutcomes = true\r\n\
         fail-fast = true\r\n[[tests]]\r\nmatch = 'Ech?'\r\nseed = 0x10\r\noutcomes = false\r\n",
    );
    let asked = |line| {
        let result = sandbox.check(line).1;
        json!([result["strategy"], result["seed"], result["outcomes"].is_array()])
    };
    assert_eq!(asked("Racy"), json!(["bfs", 1000, true]));
    assert_eq!(asked("Echo"), json!(["bfs", 16, false]));
    assert_eq!(asked("--seed 3 Echo"), json!(["bfs", 3, false]));
    assert_eq!(asked("--no-config --seed 3 Echo"), json!(["auto", 3, false]));
}

#[test]
fn the_file_is_found_from_below_and_its_paths_start_at_it() {
    let sandbox = with_config("[defaults]\ntrace-dir = 'traces'\n");
    sandbox.write("a/b/file", "");
    let mut check = sandbox.heddle("check");
    finish(check.current_dir(sandbox.path("a/b")).args(["-cp", &CLASSES, "Embrace"])).exits(1);
    assert!(sandbox.path("traces/Embrace.trace.json").is_file());
}

#[test]
fn a_trace_keeps_the_throwables_that_the_file_ignores() {
    let sandbox = with_config("[defaults]\nignore-uncaught = ['*.NumberFormatException']\n");
    let body = "new Thread(() -> Integer.parseInt(\"none\")).start(); \
                while (Thread.activeCount() > 1) Thread.yield(); System.exit(3);";
    sandbox.write("Dies.java", crate::main_class("Dies", body));
    sandbox.call("check --no-config Dies.java").exits(1).prints("--ignore-uncaught java.lang.Num");
    sandbox.call("check Dies.java").exits(1).prints("exits with status 3");
    sandbox.write("heddle.toml", "");
    sandbox.call("replay heddle-out/Dies.trace.json").exits(1).prints("exits with status 3");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, complaint) in [
        ("[defaults\n", "1: bad TOML"),
        ("\nformat = 2\nnovelty = 1", "2: this Heddle reads format 1, and not 2"),
        ("[default]", "1: unknown key `default`; did you mean `defaults`?"),
        ("[defaults]\nmax_time = 3", "2: unknown key `max_time`; did you mean `max-time`?"),
        ("[defaults]\n\nmax-time = 'soon'", "3: invalid value 'soon'"),
        ("[defaults]\nstrategy = 'best'", "2: invalid value 'best'"),
        ("[defaults]\nlivelocks = 'yes'", "2: expected true or false, found string"),
        ("[defaults]\nseed = [1, 2]", "2: expected one text or number, found array"),
        ("[tests]\nmatch = 'A'", "1: expected entries that each start with [[tests]]"),
        ("[[tests]]\nseed = 1", "1: this entry needs `match`"),
        ("[[tests]]\nmatch = 'A'\njobs = 1", "3: `jobs` holds for a whole run"),
        ("[[accept]]\nrace = 'A.b'", "1: this entry needs `reason`"),
        ("[[accept]]\nrace = 'A.b'\nreason = ' '", "3: this text must not be empty"),
        ("[[accept]]\ntest = 'A'\nkind = 'crash'", "3: `kind` is one of"),
        (KNOWN_ASSERTION, "1: this entry needs `message` or `at`"),
    ] {
        with_config(text).call("test").exits(2).complains(&format!("heddle.toml:{complaint}"));
    }
    Sandbox::new().call("check --config absent.toml Main").exits(2).complains("absent.toml");
}

#[test]
fn an_accepted_violation_is_shown_and_is_no_proof() {
    let sandbox = with_config(&format!("{KNOWN_ASSERTION}message = 'stale'"));
    let (check, result) = sandbox.check("Adopted -- stale");
    check.exits(0).prints("accepted assertion: ").prints("Reason: old");
    assert!(!check.stdout.contains("verified") && check.stderr.is_empty(), "{check:#?}");
    assert_eq!(json!([result["verdict"], result["violations"]]), json!(["accepted", []]));
    assert_eq!(result["accepted"][0]["reason"], "old");
    sandbox.assert_replays(&result, &result["accepted"][0]);

    // A partial search says nothing of the other schedules.
    sandbox.check("--strategy random-walk --walks 50 --seed 1 Adopted -- stale").0.exits(3);
}

#[test]
fn an_accepted_violation_hides_no_other() {
    let both = "Adopted -- stale second";
    let (check, result) = with_config(&format!("{KNOWN_ASSERTION}message = 'stale'")).check(both);
    check.exits(1).prints("fits 2 different violations").prints(r#"at = ["Adopted.java:13"]"#);
    assert_eq!(result["violations"].as_array().unwrap().len(), 2);

    for (known, other) in [(12, 13), (13, 12)] {
        let sandbox = with_config(&format!("{KNOWN_ASSERTION}at = 'Adopted.java:{known}'"));
        let (check, result) = sandbox.check(both);
        check.exits(1).prints("accepted assertion: ");
        let place = format!("Adopted.main(Adopted.java:{other})");
        assert_eq!(result["violations"][0]["throwables"][0]["stack"][0], place);
    }
}

#[test]
fn an_entry_accepts_only_one_thing_that_is_never_reached() {
    let entry = |text: &str| {
        format!("[[accept]]\ntest = '*'\nkind = 'property'\nreason = 'old'\nmessage = '{text}'\n")
    };
    let (check, _) = with_config(&entry("reachable")).check("Unreached");
    check.exits(1).prints("fits 2 different violations").prints("message = \"`low` is to be");
    with_config(&entry("`low`")).check("Unreached").0.exits(1).prints("accepted property: `low`");
    with_config(&(entry("`low`") + &entry("`high`"))).check("Unreached").0.exits(0);
}

#[test]
fn an_entry_that_another_program_may_need_gets_no_warning() {
    let (check, _) = with_config("[[accept]]\nrace = 'Racy.value'\nreason = 'old'").check("Echo");
    assert_eq!(check.exits(0).stderr, "");
}

#[test]
fn a_deadlock_is_accepted_by_its_place() {
    let entry = "[[accept]]\ntest = 'Embrace'\nkind = 'deadlock'\nreason = 'old'\nat = ";
    with_config(&format!("{entry}'Embrace.lockBoth'")).check("Embrace").0.exits(0);
    let (check, _) = with_config(&format!("{entry}'Embrace.other'")).check("Embrace");
    check.exits(1).complains("heddle.toml:1: this entry matched nothing");
}

#[test]
fn an_accepted_race_still_limits_the_proof_and_the_search_goes_on_past_it() {
    let sandbox = with_config("[[accept]]\nrace = 'Racy.*'\nreason = 'a statistic'");
    let (check, result) = sandbox.check("--memory-model sc Racy");
    check.exits(0).prints("accepted race: ").prints("sequential consistency only");
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(result["races"][0]["accepted"], "a statistic");
    assert_eq!(sandbox.check("--races error Racy").1["verdict"], "accepted");

    sandbox.write("heddle.toml", "[[accept]]\nrace = 'Adopted.hits'\nreason = 'old'");
    let (check, result) = sandbox.check("--races error Adopted -- stale");
    check.exits(1);
    assert_eq!(result["violations"][0]["kind"], "assertion");
}
