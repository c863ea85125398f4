//! What counts as one state, and that a stored state comes back exactly.

#[allow(dead_code)]
mod common;

use classpath::{ClassPath, Jdk};
use common::Sandbox;
use vm::Launch;

fn classes(folder: &str) -> String {
    let mut cases = test_programs::cases(folder).unwrap();
    cases.retain(|case| case.release <= common::JDK.release());
    common::classes(&cases, None)
}

fn states(program: &str, argument: &str) -> u64 {
    let words = ["-cp", &classes("states"), "--strategy", "dfs", program, "--", argument];
    let (_, result) = Sandbox::new().result("check", &words);
    assert_eq!(result["verdict"], "verified");
    result["stats"]["last_pass_states"].as_u64().unwrap()
}

fn audit(folder: &str, program: &str) {
    let jdk = Jdk::locate(None).unwrap();
    let class_path = ClassPath::open(&[classes(folder).into()], jdk.release()).unwrap();
    let launch =
        Launch { arguments: vec!["fresh".to_owned()], ..Launch::plain(jdk, class_path, program) };
    let audit = checker::audit(launch, runtime_stubs::library(), 3000);
    assert!(audit.states > 20 && audit.matches > 0, "{program} is too plain to tell: {audit:?}");
}

#[test]
fn two_allocation_orders_give_one_state() {
    assert_eq!(states("AllocationOrder", "fresh"), states("AllocationOrder", "existing"));
}

#[test]
fn garbage_makes_no_new_state() {
    assert_eq!(states("Garbage", "litter"), states("Garbage", "tidy"));
}

#[test]
fn dead_locals_make_no_new_state() {
    assert!(states("DeadLocal", "live") > states("DeadLocal", "dead"));
}

#[test]
fn states_with_changing_heaps_restore_exactly() {
    audit("states", "AllocationOrder");
    audit("states", "Churn");
    audit("states", "Rewiring");
    audit("monitors", "EndlessAllocation");
    audit("outcomes", "CyclicShapes");
}

#[test]
fn states_with_deep_stacks_and_waits_restore_exactly() {
    audit("outcomes", "DeepLocal");
    audit("outcomes", "PrintOrder");
    audit("monitors", "FailedInitialiser");
    audit("time", "ElapsedAfterSleep");
    audit("concurrent", "InvokeAllSum");
    audit("states", "EveryStatus");
}
