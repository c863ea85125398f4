//! How the user's models are found, refused and reported, and what they do to a search.

use serde_json::{Value, json};

use crate::{Finished, Sandbox, main_class};

const DEVICE: &str = "class Device { static native int read(int port); }\n";

fn check(source: &str, options: &[&str]) -> (Finished, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("Main.java", source);
    sandbox.result("check", &[options, &["Main.java"]].concat())
}

#[test]
fn the_skeleton_that_is_printed_is_a_model_and_the_proof_names_it() {
    let program = main_class("Main", "assert Device.read(1) == 0;") + DEVICE;
    let (_, unsupported) = check(&program, &[]);
    let skeleton = unsupported["model_skeleton"].as_str().unwrap();

    let (finished, result) = check(&(program.clone() + skeleton), &[]);
    finished.exits(0).prints("The model DeviceModel stands in for Device.");
    assert_eq!(result["models"], json!({"Device": "DeviceModel"}));
}

#[test]
fn a_model_that_would_do_nothing_is_bad_input() {
    let good = "static int read(int port) { return 0; }";
    let model =
        |name, target, body| format!("@heddle.Replaces({target}) class {name} {{ {body} }}\n");
    for (models, cause) in [
        (
            model("A", "Device.class", "static int read(long port) { return 0; }"),
            "static int read(int)",
        ),
        (model("A", "Device.class", "static int reed(int port) { return 0; }"), "has no method"),
        (model("A", "name = \"Devise\"", good), "replaces Devise, which is not on the class path"),
        (model("A", "A.class", good), "replaces itself"),
        (
            model("A", "java.util.Stack.class", "int size() { return 0; }"),
            "model of java.util.Vector",
        ),
        (model("A", "", good), "either a class or a name"),
        (model("A", "Device.class", good) + &model("B", "Device.class", good), "both A and B"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Main.java", &(main_class("Main", "Device.read(1);") + DEVICE + &models));
        sandbox.call("check Main.java").exits(2).complains(cause);
    }
}

#[test]
fn a_canonical_form_makes_the_orders_of_a_set_one_state() {
    let states = |annotation: &str| {
        let body =
            "for (int i = 0; i < 5; i++) { int own = i; new Thread(() -> Bag.add(own)).start(); }";
        let bag = format!(
            "class Bag {{ static final int[] ITEMS = {{9, 9, 9, 9, 9}}; static int size;
                @heddle.Atomic static void add(int item) {{ ITEMS[size++] = item; }}
                {annotation} static void sort() {{ java.util.Arrays.sort(ITEMS); }} }}"
        );
        let (finished, result) = check(&(main_class("Main", body) + &bag), &["--strategy", "dfs"]);
        finished.exits(0);
        result["stats"]["states"].as_u64().unwrap()
    };
    let (with, without) = (states("@heddle.Canonical"), states(""));
    assert!(2 * with < without, "{with} states with it, and {without} without");
}

#[test]
fn a_score_leads_the_user_strategy_to_a_rare_state() {
    let program = |score: &str| {
        let body = format!(
            "int[] ones = {{0}}; {score} int bits = 0;
             for (int i = 0; i < 24; i++) {{
                 int bit = heddle.Verify.anyBoolean() == (i % 3 == 0) ? 1 : 0;
                 ones[0] += 2 * bit - 1;
                 bits = 2 * bits + bit;
             }}
             assert bits != (1 << 24) - 1;"
        );
        main_class("Main", &body)
    };
    let options = ["--strategy", "user", "--jobs", "1", "--max-states", "2000"];
    check(&program("heddle.Verify.score(() -> ones[0]);"), &options).0.exits(1);
    check(&program(""), &options).0.exits(3);
}
