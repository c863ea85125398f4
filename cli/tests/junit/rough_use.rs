//! Tests that never end, input that is not clean, and output that has no place to go.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::common::{JDK, Sandbox, finish};
use crate::suites::{answer, results};
use crate::{CASES, CLASSES, compile, jars, joined, test, test_on};

#[test]
fn a_test_that_never_ends_meets_each_budget() {
    let source = Path::new(CASES).join("endless/EndlessTest.java");
    let classes = compile("junit-endless", "newest", &[source]);
    let reasons = |budgets: &str| {
        let words: Vec<_> =
            ["--jobs", "1", "--json", "-"].into_iter().chain(budgets.split(' ')).collect();
        let results = results(&test_on(&Sandbox::new(), &classes, jars("newest"), &words));
        let mut lines: Vec<_> = (results.iter())
            .map(|it| {
                let option = it["reason"].as_str().and_then(|reason| reason.split_once('('));
                format!(
                    "{} {}",
                    it["target"].as_str().unwrap(),
                    option.map_or(answer(it), |it| it.1)
                )
            })
            .collect();
        lines.sort();
        lines.join(" ").replace("EndlessTest#", "").replace(')', "")
    };
    assert_eq!(
        reasons("--max-states 100 --max-memory 128m"),
        "allocates --max-memory recurses exception spinsBesideACounter --max-states \
         startsThreads --max-states"
    );
    assert_eq!(reasons("--max-memory 48m *#spins*"), "spinsBesideACounter --max-memory");
    assert_eq!(
        reasons("--max-time 200ms *#s*"),
        "spinsBesideACounter --max-time startsThreads --max-time"
    );
}

#[test]
fn a_source_from_windows_in_a_folder_with_spaces_and_accents() {
    let sandbox = Sandbox::new();
    let file = sandbox.path("mes données/café/CrèmeTest.java");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let head = "\u{feff}package café;\r\n";
    let test =
        "class CrèmeTest { @org.junit.jupiter.api.Test void brûle() { assert Four.CHAUD; } }";
    fs::write(&file, format!("{head}{test}\r\n")).unwrap();
    let oven = format!("{head}class Four {{ static boolean CHAUD; }}\r\n");
    fs::write(file.with_file_name("Four.java"), oven).unwrap();

    let mut heddle = sandbox.heddle("test");
    heddle.args(["-cp", &format!("gone::{}:", joined(jars("newest"))), "--json", "-"]);
    heddle.args(["--max-time", "30", "s", "--max-memory", "4GB", "--jdk"]).arg(JDK.home());
    let results = results(&finish(heddle.arg(&file).env("LC_ALL", "C")));
    assert_eq!(results[0]["target"], "café.CrèmeTest#brûle");
    sandbox.assert_replays(&results[0], &results[0]["violations"][0]);
}

#[test]
fn a_class_file_selects_its_tests() {
    let path = CLASSES.join("TeardownLeakTest.class");
    let listed = crate::listed(&["TaggedTest.class", path.to_str().unwrap()]);
    assert_eq!(listed, crate::listed(&["TaggedTest", "TeardownLeakTest"]));
}

#[test]
fn a_trace_that_cannot_be_written_costs_no_result() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("heddle-out"), "a file is in the way").unwrap();
    let finished =
        test(&sandbox, &["--jobs", "1", "--json", "-", "TaggedTest", "TeardownLeakTest"]);
    assert_eq!((finished.code, results(&finished).len()), (Some(2), 6));
    assert!(finished.stderr.contains("cannot write the trace"), "{}", finished.stderr);
}

#[test]
fn tests_with_like_names_have_traces_of_their_own_in_every_shard() {
    let (sandbox, long) = (Sandbox::new(), "在库存不足时拒绝订单".repeat(8));
    let names = ["put", "PUT", "maß", "mass", "ทดสอบไม้", "ทดสอบไม่", &long, &format!("不{long}")];
    let methods =
        names.map(|name| format!("@org.junit.Test public void {name}() {{ assert false; }}"));
    sandbox.write("NamesTest.java", format!("public class NamesTest {{ {} }}", methods.join("\n")));
    let mut traces = HashSet::new();
    for shard in ["1/2", "2/2"] {
        let words =
            ["-cp", &joined(jars("4.8")), "--json", "-", "--shard", shard, "NamesTest.java"];
        for result in results(&finish(sandbox.heddle("test").args(words))) {
            traces.insert(result["violations"][0]["trace"].as_str().unwrap().to_uppercase());
        }
    }
    assert_eq!(traces.len(), names.len(), "{traces:#?}");
}
