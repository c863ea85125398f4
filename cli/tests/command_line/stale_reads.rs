//! Stale reads and their repairs, in each form of a report. The programs are in
//! `test-programs/memory`, and their snapshots hold the text.

use std::fs;

use serde_json::{Value, json};

use crate::{Finished, Sandbox};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/memory");

fn source(program: &str) -> String {
    fs::read_to_string(format!("{CASES}/{program}.java")).unwrap()
}

fn check(sandbox: &Sandbox, program: &str, text: &str, options: &str) -> (Finished, Value) {
    let file = format!("src/{program}.java");
    sandbox.write(&file, text);
    let words = ["--seed", "1", "--jobs", "1", &file].into_iter().chain(options.split_whitespace());
    sandbox.result("check", &Vec::from_iter(words))
}

fn hand_over(sandbox: &Sandbox, options: &str) -> (Finished, Value) {
    check(sandbox, "ExplainedHandOver", &source("ExplainedHandOver"), options)
}

#[test]
fn the_data_name_the_read_the_write_and_the_repair() {
    let sandbox = Sandbox::new();
    let (_, result) = hand_over(&sandbox, "--sarif out.sarif --junit-xml out.xml");
    let read = &result["violations"][0]["stale_reads"][0];
    assert_eq!([&read["variable"], &read["seen"], &read["latest"]], ["data", "0", "42"]);
    assert_eq!(read["at"], "ExplainedHandOver.main(ExplainedHandOver.java:17)");
    assert_eq!(read["missed_write"]["thread"], "Thread-0");
    assert_eq!(result["repair"]["volatile"], json!(["ExplainedHandOver.ready"]));
    assert_eq!(result["repair"]["proved"], true);
    for file in ["out.sarif", "out.xml"] {
        let text = fs::read_to_string(sandbox.path(file)).unwrap();
        assert!(text.replace("&gt;", ">").contains("reads data -> 0 (stale)"), "{text}");
        assert!(text.contains("with `ExplainedHandOver.ready` volatile, no schedule"), "{text}");
    }
}

#[test]
fn a_repair_of_two_fields_holds_in_the_source_and_its_failed_tries_leave_no_trace() {
    let (sandbox, program) = (Sandbox::new(), "ExplainedStoreBuffer");
    let (_, result) = check(&sandbox, program, &source(program), "");
    let both = json!(["ExplainedStoreBuffer.left", "ExplainedStoreBuffer.right"]);
    assert_eq!(result["repair"]["volatile"], both);
    assert_eq!(fs::read_dir(sandbox.path("heddle-out")).unwrap().count(), 1);
    sandbox.assert_replays(&result, &result["violations"][0]);

    let repaired = source(program).replace(
        "static boolean left, right,",
        "static volatile boolean left, right; static boolean",
    );
    check(&sandbox, program, &repaired, "").0.exits(0);
}

#[test]
fn a_repair_whose_check_does_not_finish_is_no_proof() {
    let counting = "for (int i = 0; i < 8; i++) new Thread(() -> { count = count * 3 + 1; count *= 5; \
                    if (count > 0) count += 7; }).start();";
    let text = source("ExplainedHandOver")
        .replace("static int data;", "static int data; static volatile int count;")
        .replace("writer.join();", counting);
    let options = "--strategy pct --max-states 20000";
    let (finished, result) = check(&Sandbox::new(), "ExplainedHandOver", &text, options);
    finished.exits(1).prints("but that is no proof");
    assert_eq!(result["repair"]["proved"], false);
}

#[test]
fn no_repair_is_named_if_the_program_fails_with_it_too() {
    let text = source("ExplainedHandOver").replace(
        "writer.join();",
        "writer.join(); assert new java.util.concurrent.atomic.AtomicInteger()\
         .weakCompareAndSetVolatile(0, 1) || !seen;",
    );
    let text = text.replace("if (ready) {", "boolean seen = ready; if (seen) {");
    let (finished, result) = check(&Sandbox::new(), "ExplainedHandOver", &text, "--keep-going");
    finished.exits(1).prints("(stale)");
    assert_eq!(result["repair"], Value::Null);
}

#[test]
fn the_debugger_marks_a_stale_read_and_lists_it() {
    let sandbox = Sandbox::new();
    hand_over(&sandbox, "");
    let read = "reads ExplainedHandOver.data -> 0 (stale; the latest write is 42)";
    let finished = sandbox.debug("ExplainedHandOver", "break 17\ncontinue\nstale\n");
    finished.exits(1).prints(&format!("assert data == 42;\n  ! {read}"));
    finished.prints(&format!("main at ExplainedHandOver.main(ExplainedHandOver.java:17) {read}"));
}

#[test]
fn the_page_is_told_of_a_stale_read() {
    let sandbox = Sandbox::new();
    hand_over(&sandbox, "--html page.html");
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(page.contains(r#""key":"data","seen":"0","latest":"42""#));
}

#[test]
fn a_race_is_harmless_only_after_a_proof_with_stale_reads() {
    let (sandbox, program) = (Sandbox::new(), "ExplainedHarmlessRace");
    let (finished, result) = check(&sandbox, program, &source(program), "");
    finished.exits(0).prints("note: harmless data race on ExplainedHarmlessRace.hash");
    assert_eq!(result["races"][0]["harmless"], true);

    let (finished, result) = check(&sandbox, program, &source(program), "--memory-model sc");
    finished.exits(0).prints("warning: data race on ExplainedHarmlessRace.hash");
    assert_eq!(result["races"][0]["harmless"], false);
}
