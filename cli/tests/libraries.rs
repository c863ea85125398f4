//! Real libraries from Maven Central, on the cases of `test-programs/libraries`.

#[allow(dead_code)]
mod common;
#[allow(dead_code)]
#[path = "common/suites.rs"]
mod suites;

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use common::{JDK, Sandbox, finish};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/libraries");

/// The beginnings of the names of the jars that only prepare the cases.
const KOTLIN_COMPILER: &str = "kotlin-compiler";
const JACOCO: &str = "org.jacoco.cli";

/// Everything that the pom names, in its order.
static JARS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let list = fresh_folder("jars").join("list");
    let mut maven = Command::new("mvn");
    maven.args([
        "-q",
        "-B",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    ]);
    succeed(maven.arg(format!("-Dmdep.outputFile={}", list.display())).current_dir(CASES));
    split_paths(&fs::read_to_string(list).unwrap()).collect()
});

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
    assertj: "AssertJTest";
    awaitility: "AwaitilityTest";
    caffeine: "CaffeineTest";
    commons_pool: "CommonsPoolTest";
    guava: "GuavaTest";
    hamcrest: "HamcrestTest";
    jctools: "JcToolsTest";
    logback: "LogbackTest";
    mockito: "MockitoTest" "InlineMocksTest";
    temporary_files: "TemporaryFilesTest" "TemporaryFolderTest";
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

fn compile(folder: &str, options: &[&str], sources: &[PathBuf]) -> PathBuf {
    let classes = fresh_folder(folder);
    let mut javac = Command::new(JDK.tool("javac").unwrap());
    javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-proc:none"]).args(options);
    succeed(javac.arg("-cp").arg(class_path(&classes)).arg("-d").arg(&classes).args(sources));
    classes
}

fn class_path(classes: &Path) -> OsString {
    let jars = JARS.iter().filter(|jar| !is_named(jar, KOTLIN_COMPILER) && !is_named(jar, JACOCO));
    join_paths([classes].into_iter().chain(jars.map(PathBuf::as_path))).unwrap()
}

fn is_named(jar: &Path, beginning: &str) -> bool {
    jar.file_name().unwrap().to_str().unwrap().starts_with(beginning)
}

fn fresh_folder(name: &str) -> PathBuf {
    suites::fresh_folder(&format!("libraries/{name}"))
}

fn java() -> Command {
    let mut java = Command::new(JDK.tool("java").unwrap());
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java
}

#[track_caller]
fn succeed(command: &mut Command) {
    let finished = finish(command);
    assert_eq!(finished.code, Some(0), "{}\n{}", finished.stdout, finished.stderr);
}
