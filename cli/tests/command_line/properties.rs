//! What `heddle.Verify` refuses, and how `heddle run` monitors properties.

use crate::{CLASSES, Finished, JDK, Sandbox, finish};

fn misuse(subcommand: &str, arguments: &[&str]) -> Finished {
    let sandbox = Sandbox::new();
    finish(sandbox.heddle(subcommand).args(["-cp", &CLASSES, "Misuses", "--"]).args(arguments))
}

#[test]
fn a_misuse_is_bad_input_with_its_stack() {
    for (argument, cause, frame) in [
        ("range", "anyInt(3, 2) is empty", "Misuses.main"),
        ("values", "anyOf has no values", "Misuses.main"),
        ("name", "\"two words\"", "Misuses.main"),
        ("write", "`writer` writes Misuses.count", "Misuses.lambda$main"),
        ("add", "`adder` writes", "java.util.ArrayList.add"),
        ("increment", "`counter` writes", "Misuses.lambda$main"),
        ("block", "`locker` blocks", "Misuses.lockedCount"),
        ("choose", "`chooser` makes a choice", "Misuses.main"),
        ("throw", "`first` throws java.lang.IndexOutOfBoundsException", "Misuses.lambda$main"),
        ("cycle", "caused by java.lang.Error: inner", "Misuses.throwCycle"),
        ("join", "main has to wait inside an atomic block", "Misuses.joinAnother"),
    ] {
        misuse("check", &[argument]).exits(2).complains(cause).complains(&format!("at {frame}"));
    }
}

#[test]
fn a_bad_formula_gets_a_caret_under_the_place() {
    for (formula, place) in [("G(one -> F two)", "two"), ("G(one -> X one)", "X"), ("F one)", ")")]
    {
        for subcommand in ["check", "run"] {
            let refused = misuse(subcommand, &["formula", formula]);
            let mut lines = refused.exits(2).stderr.lines().skip_while(|it| !it.ends_with(formula));
            let (shown, carets) = (lines.next().unwrap(), lines.next().unwrap());
            assert_eq!(carets.find('^'), shown.find(place), "{}", refused.stderr);
        }
    }
}

#[test]
fn a_plain_run_monitors_its_one_execution() {
    for formula in ["F one", "F G !one", "G(one -> O !one)"] {
        misuse("run", &["formula", formula]).exits(0).prints("ended");
    }
    let at_once = misuse("run", &["formula", "G !one"]);
    assert_eq!(at_once.exits(1).complains("the formula `G !one` does not hold").stdout, "");
    misuse("run", &["formula", "G F one"]).exits(1).prints("ended").complains("`G F one`");
    for argument in ["invariant", "garbage"] {
        misuse("run", &[argument]).exits(1).complains("the invariant `not one` does not hold");
    }
    misuse("run", &["assumed"]).exits(0).prints("ended");
}

#[test]
fn the_calls_are_harmless_on_an_ordinary_jvm() {
    let sandbox = Sandbox::new();
    sandbox.write_api();
    let class_path = std::env::join_paths(["api", &CLASSES]).unwrap();
    let mut java = sandbox.command(JDK.tool("java").unwrap());
    finish(java.arg("-cp").arg(class_path).args(["Misuses", "assumed"])).exits(0).prints("ended");
}

#[test]
fn only_a_finished_search_says_that_something_is_unreachable() {
    let classes = crate::common::classes(&test_programs::cases("properties").unwrap(), None);
    let sandbox = Sandbox::new();
    let (check, result) =
        sandbox.result("check", &["-cp", &classes, "--html", "a.html", "Overlap"]);
    check.exits(1).prints("two readers at once");
    assert!(result["violations"][0]["trace"].is_null());
    let words = ["-cp", &classes, "--max-states", "3", "Overlap"];
    sandbox.result("check", &words).0.exits(3);
}

#[test]
fn what_lies_behind_a_violation_is_not_called_unreachable() {
    let (check, result) = Sandbox::new().check("--keep-going Unreached -- broken");
    check.exits(1).prints("1 violation");
    assert_eq!(result["violations"][0]["kind"], "exception");
}
