//! What a proof says that it rests on.

use std::fs;

use serde_json::json;

use super::{Sandbox, main_class};

#[test]
fn a_proof_lists_what_the_program_touched_and_nothing_else() {
    let sandbox = Sandbox::new();
    for (what, assumptions) in [
        ("nothing", json!([])),
        ("hash", json!(["identity-hashes"])),
        ("uuid", json!(["random-seeds"])),
        ("order", json!(["orders"])),
        ("processors", json!(["processors"])),
        ("soft", json!(["weak-references"])),
        ("finalizer", json!(["finalizers"])),
        ("memory", json!(["memory-sizes"])),
        ("stack", json!(["memory-sizes"])),
        ("allocation", json!(["zeroed-memory"])),
        ("definition", json!(["defined-classes"])),
        ("sine", json!(["rounding"])),
        ("cycle", json!(["jdk-initialisers"])),
    ] {
        let (check, result) = sandbox.check(&format!("--processors 2 Touches -- {what}"));
        check.exits(0);
        assert_eq!(result["assumptions"], assumptions, "{what}");
    }
}

#[test]
fn a_librarys_draws_are_sampled_and_listed() {
    let sandbox = Sandbox::new();
    let dice = "public class Dice { public static int roll() { \
        return java.util.concurrent.ThreadLocalRandom.current().nextInt(1000); } }";
    for (name, source) in [
        ("Dice", dice.to_owned()),
        ("InRange", main_class("InRange", "assert Dice.roll() < 1000;")),
        ("Alike", main_class("Alike", "assert Dice.roll() / 500 == Dice.roll() / 500;")),
    ] {
        fs::write(sandbox.path(&format!("{name}.java")), source).unwrap();
    }
    sandbox.jdk_tool("javac", "-d classes Dice.java InRange.java Alike.java");
    sandbox.jdk_tool("jar", "cf dice.jar -C classes Dice.class");
    fs::remove_file(sandbox.path("classes/Dice.class")).unwrap();
    let class_path = std::env::join_paths(["classes", "dice.jar"]).unwrap();
    let check = |main| sandbox.result("check", &["-cp", class_path.to_str().unwrap(), main]);

    let (finished, result) = check("InRange");
    finished.exits(0);
    assert_eq!(result["assumptions"], json!(["random-seeds"]));
    let (finished, result) = check("Alike");
    finished.exits(1);
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_proof_lists_the_use_of_an_internal_package() {
    let sandbox = Sandbox::new();
    let source = main_class("Inside", "assert jdk.internal.misc.VM.isBooted();");
    fs::write(sandbox.path("Inside.java"), source).unwrap();
    let exports = "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED";
    sandbox.jdk_tool("javac", &format!("{exports} -d classes Inside.java"));
    let (finished, result) = sandbox.result("check", &["-cp", "classes", "Inside"]);
    finished.exits(0);
    assert_eq!(result["assumptions"], json!(["module-boundaries"]));
}
