//! A refusal says what to do instead, and comes before the long work.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::HEDDLE;
use crate::{CLASSES, Finished, JDK, Sandbox, class_file, finish, main_class};

impl Sandbox {
    /// With `Echo` in `out`, and in two jars in `lib`.
    fn with_echo() -> Self {
        let sandbox = Self::new();
        sandbox.write("out/Echo.class", class_file("Echo"));
        std::fs::create_dir(sandbox.path("lib")).unwrap();
        sandbox.jdk_tool("jar", "cf lib/a.jar -C out .");
        std::fs::copy(sandbox.path("lib/a.jar"), sandbox.path("lib/b.jar")).unwrap();
        sandbox
    }

    /// In the script, `heddle` is the binary under test.
    fn shell(&self, script: &str) -> Finished {
        let script = format!("heddle() {{ \"$0\" \"$@\"; }}\n{script}");
        finish(self.command("sh").args(["-c", &script, &HEDDLE]))
    }

    #[track_caller]
    fn assert_ways_out(&self, cases: &[(&str, &str)]) {
        for (line, way_out) in cases {
            assert_eq!(self.call(line).exits(2).complains(way_out).stdout, "", "{line}");
        }
    }
}

#[test]
fn test_outside_a_project() {
    let sandbox = Sandbox::new();
    let refused = sandbox.call("test");
    refused.exits(2).complains("no pom.xml or build.gradle").complains("heddle test -cp");
    sandbox.write("shop/pom.xml", "<project/>");
    let project = sandbox.path("shop").canonicalize().unwrap();
    sandbox.call("test").exits(2).complains(&format!("There is one in {}", project.display()));
}

#[test]
fn arguments_without_dashes_get_a_command_that_works() {
    let sandbox = Sandbox::with_echo();
    let refused = sandbox.shell(r#"heddle run -cp out Echo "it's" '$HOME' --port 80"#);
    let command = refused.exits(2).complains("follow `--`").stderr.lines().last().unwrap();
    sandbox.shell(command).exits(0).prints("it's\n$HOME\n--port\n80\n");

    sandbox.write("arguments", "-cp out Echo one");
    sandbox.assert_ways_out(&[
        ("check Echo --seed 1 one", "heddle check Echo --seed 1 -- one\n"),
        ("run Echo -v", "heddle run Echo -- -v\n"),
        ("run @arguments", "Echo -- one\n"),
        ("check Echo --sed 1", "--seed"),
    ]);
}

#[test]
fn options_and_commands_of_another_kind() {
    Sandbox::new().assert_ways_out(&[
        ("Main.java", "heddle check Main.java\n"),
        ("check Main.java Other.java", "Name only the source with the main method"),
        ("check A#b", "heddle test 'A#b'\n"),
        ("check out/A.trace.json", "heddle replay out/A.trace.json\n"),
        ("run --max-time 5 Main", "an option of `heddle check`"),
        ("check -max-time 5 Main", "write --max-time"),
        ("check --timeout 5 Main", "--max-time"),
        ("check -cp=out Main", "a space follows -cp"),
        ("check -javaagent:a.jar Main", "starts no agent"),
        ("check --module-path out Main", "with -cp"),
        ("check -verbose Main", "unknown option '-verbose'"),
    ]);
}

#[test]
fn slips_in_a_class_path() {
    let sandbox = Sandbox::with_echo();
    sandbox.assert_ways_out(&[
        ("check -cp out;lib/* Echo", "only on Windows. Write -cp 'out:lib/*'\n"),
        ("test -cp out;lib\\*", "Write -cp 'out:lib/*'\n"),
        ("run -cp \"out:lib/*\" Echo", "quotes that the shell has not removed"),
        ("run -cp out,lib/a.jar Echo", "Write -cp out:lib/a.jar\n"),
        ("run -cp lib/*.jar Echo", "Write -cp 'lib/*'\n"),
        ("run -cp lib/a.jar lib/b.jar Echo", "in quotes: -cp 'lib/*'\n"),
        ("test -cp lib/a.jar lib/b.jar", "in quotes: -cp 'lib/*'\n"),
    ]);
    sandbox.shell("HOME=$PWD heddle run -cp '~/out' Echo").exits(2).complains("replaced `~`");
    sandbox.shell("CLASSPATH='out;lib' heddle run Echo").exits(2).complains("CLASSPATH=out:lib");
    sandbox.call("run -cp out:a;b Echo").exits(0).complains("warning: a part of the class path");
    sandbox.call("run -cp out --source-path gone Echo").exits(0).complains("gone does not exist");

    sandbox.write("a;b/Echo.class", class_file("Echo"));
    assert_eq!(sandbox.call("run -cp a;b Echo").exits(0).stderr, "");
}

#[test]
fn a_target_that_is_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.write("src/shop/Main.java", format!("package shop; {}", main_class("Main", "")));
    sandbox.write("src/test/java/shop/TillTest.java", "");
    ["Main.kt", "Main.JAVA", "pom.xml"].iter().for_each(|file| sandbox.write(file, ""));
    sandbox.call("check shop.Main").exits(2).complains("Name src/shop/Main.java as the target");
    sandbox.jdk_tool("javac", "-d out src/shop/Main.java");
    sandbox.assert_ways_out(&[
        ("check shop.Main", "It lies in out; give that folder with -cp"),
        ("check -cp out Main", "Did you mean shop.Main?"),
        ("check -cp out shop.main", "Did you mean shop.Main?"),
        ("check -cp out/shop Main", "holds the class shop.Main"),
        ("check shop.TillTest", "`heddle test`"),
        ("check src", "It is a folder"),
        ("check Main.kt", "compiles only Java"),
        ("check Main.JAVA", "in lower case"),
        ("check pom.xml", "`heddle test`"),
    ]);
}

#[test]
fn a_source_whose_libraries_are_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("A.java", "import com.acme.Thing; class A {}");
    sandbox.write("B.java", "class B { @org.junit.Test void b() {} }");
    sandbox.assert_ways_out(&[("check A.java", "with -cp"), ("check B.java", "`heddle test`")]);
}

#[test]
fn a_replay_of_what_is_no_trace_names_the_traces() {
    let sandbox = Sandbox::new();
    sandbox.call("replay Embrace").exits(2).complains("`heddle check`");
    sandbox.check("Embrace").0.exits(1);
    let trace = "\n  heddle-out/Embrace.trace.json\n";
    sandbox.assert_ways_out(&[("replay Embrace", trace), ("replay heddle-out", trace)]);
}

#[test]
fn a_part_of_a_jdk_names_its_folder() {
    let (sandbox, home) = (Sandbox::new(), JDK.home().display().to_string());
    for part in ["bin/java", "bin/javac", "bin"] {
        let mut heddle = sandbox.heddle("check");
        heddle.arg("Main").arg("--jdk").arg(JDK.home().join(part));
        finish(&mut heddle).exits(2).complains(&format!("Name {home} instead"));
    }
    std::os::unix::fs::symlink(JDK.home(), sandbox.path("jdk-new")).unwrap();
    sandbox.call("check --jdk . Main").exits(2).complains("These are installed").complains(&home);
}

#[test]
fn a_search_without_a_budget_says_how_to_end_it() {
    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("check");
    heddle.args(["-cp", &CLASSES, "--jobs", "1", "Endless"]);
    let mut child = heddle.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let log = BufReader::new(child.stderr.take().unwrap());
    let note = log.lines().map_while(Result::ok).take(3).find(|it| it.starts_with("note: "));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(note.is_some_and(|it| it.contains("Ctrl-C") && it.contains("--max-time")));
}

#[test]
fn a_place_that_cannot_be_written_is_found_before_the_search() {
    let sandbox = Sandbox::with_echo();
    let way_out = "name a place where you can write";
    sandbox.assert_ways_out(&[
        ("check -cp out Echo --json lib/a.jar/report.json", "a.jar is a file, and no folder"),
        (&format!("check -cp out Echo --sarif {}", "long".repeat(99)), way_out),
        ("check -cp out Echo --machine-tests lib/a.jar", way_out),
        ("check -cp out Echo --trace-dir lib/a.jar", "--trace-dir chooses another folder"),
    ]);
    // Not even the superuser can write there.
    if cfg!(target_os = "linux") {
        sandbox.assert_ways_out(&[
            ("check -cp out Echo --json /sys/report.json", way_out),
            ("test -cp out --junit-xml /proc/report.xml", way_out),
        ]);
    }
    sandbox.call("check -cp out Echo").exits(0);
    assert!(!sandbox.path("heddle-out").exists());
    sandbox.write("heddle-out", "a file is in the way");
    sandbox.call("check -cp out Echo").exits(0).complains("warning: cannot write traces");
}

#[test]
fn more_jars_than_may_be_open() {
    let sandbox = Sandbox::with_echo();
    for number in 0..500 {
        let copy = sandbox.path(&format!("lib/{number}.jar"));
        std::fs::copy(sandbox.path("lib/a.jar"), copy).unwrap();
    }
    sandbox.write("last/Till.java", "public class Till { public static int total = 42; }");
    sandbox.jdk_tool("javac", "last/Till.java");
    sandbox.jdk_tool("jar", "cf lib/z.jar -C last Till.class");
    sandbox.write("Main.java", main_class("Main", "assert Till.total == 0 : Till.total;"));
    let limited = |line| sandbox.shell(&format!("ulimit -n 256; heddle {line}"));
    limited("check -cp 'lib/*' Echo").exits(0);
    limited("check -cp 'lib/*' Main.java").exits(1).prints("AssertionError: 42");
    limited("replay heddle-out/Main.trace.json").exits(1);
}
