//! Real libraries from Maven Central, on the cases of `test-programs/libraries`.

#[allow(dead_code)]
mod common;
#[path = "common/jars.rs"]
mod jars;
#[allow(dead_code)]
#[path = "common/suites.rs"]
mod suites;

use std::env::join_paths;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use common::{JDK, Sandbox};
use jars::{CASES, JACOCO, JARS, class_path, compile, fresh_folder, is_named, succeed};

static CLASSES: LazyLock<PathBuf> =
    LazyLock::new(|| compile("classes", &[], &suites::files(CASES.as_ref(), "java")));

macro_rules! libraries {
    ($($name:ident: $($class:literal)*;)*) => {$(
        #[test]
        fn $name() {
            let sources = [$(Path::new(CASES).join(concat!($class, ".java"))),*];
            assert_answers(&CLASSES, &sources);
        }
    )*};
}

libraries! {
    agents: "AgentTest";
    assertj: "AssertJTest";
    awaitility: "AwaitilityTest";
    caffeine: "CaffeineTest";
    commons_pool: "CommonsPoolTest";
    guava: "GuavaTest";
    hamcrest: "HamcrestTest";
    jctools: "JcToolsTest";
    log4j: "Log4jTest";
    logback: "LogbackTest";
    mockito: "MockitoTest" "InlineMocksTest";
    netty: "NettyTest";
    temporary_files: "TemporaryFilesTest" "TemporaryFolderTest";
}

#[test]
fn netty_echoes_over_the_virtual_network() {
    let (sandbox, class_path) = (Sandbox::new(), class_path(&CLASSES).into_string().unwrap());
    let result_of = |test: &str, budget: &[&str]| {
        let words = ["-cp", &class_path, "--jobs", "1", "--seed", "1", test];
        sandbox.result("test", &[budget, &words].concat()).1
    };
    let racy = result_of("NettyEchoTest#countsInAHandlerThatTwoLoopsShare", &[]);
    assert_eq!(suites::answer(&racy), "assertion");
    sandbox.assert_replays(&racy, &racy["violations"][0]);

    let correct = result_of("NettyEchoTest#echoes", &["--max-states", "100"]);
    assert_eq!(suites::answer(&correct), "incomplete");
    assert!(correct["stats"]["executions"].as_u64().unwrap() > 0, "{correct}");
    assert_eq!(correct["races"], serde_json::json!([]));
}

#[test]
fn kotlin() {
    let (source, classes) = (Path::new(CASES).join("KotlinTest.kt"), fresh_folder("kotlin"));
    let mut compiler = java();
    compiler.arg("-cp").arg(join_paths(&*JARS).unwrap());
    compiler.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect"]);
    compiler.args(["-jvm-target", "17"]);
    succeed(compiler.arg("-cp").arg(class_path(&classes)).arg("-d").arg(&classes).arg(&source));
    assert_answers(&classes, &[source]);
}

/// JaCoCo keeps its probes in a static field before Java 11, and in a dynamic constant since.
#[test]
fn the_probes_of_jacoco_are_neither_races_nor_states() {
    let sources = ["ProbedTest.java", "Threads.java"].map(|name| Path::new(CASES).join(name));
    for release in ["8", "17"] {
        let plain = compile(&format!("plain-{release}"), &["--release", release], &sources);
        let probed = fresh_folder(&format!("probed-{release}"));
        let tool = JARS.iter().find(|jar| is_named(jar, JACOCO)).unwrap();
        succeed(
            java().arg("-jar").arg(tool).arg("instrument").arg(&plain).arg("--dest").arg(&probed),
        );
        let class = fs::read(probed.join("ProbedTest.class")).unwrap();
        assert!(String::from_utf8_lossy(&class).contains("$jacocoInit"));

        assert_answers(&probed, &sources[..1]);
        let [without, with] = [plain, probed].map(|classes| {
            let class_path = class_path(&classes).into_string().unwrap();
            let words =
                ["-cp", &class_path, "--strategy", "dfs", "--jobs", "1", "ProbedTest#locked"];
            Sandbox::new().result("test", &words).1
        });
        assert_eq!(with["stats"]["states"], without["stats"]["states"]);
    }
}

/// The cases have no race of their own, so any would be a library's.
fn assert_answers(classes: &Path, sources: &[PathBuf]) {
    for result in suites::assert_answers(class_path(classes), sources) {
        assert_eq!(result["races"], serde_json::json!([]), "{}", result["target"]);
    }
}

fn java() -> Command {
    let mut java = Command::new(JDK.tool("java").unwrap());
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java
}
