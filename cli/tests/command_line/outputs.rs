//! Nothing of the user's is lost or leaked through the files that Heddle writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::{CLASSES, Finished, JDK, Sandbox, class_file, main_class};

const TRACE: &str = "heddle-out/Embrace.trace.json";

impl Sandbox {
    fn check_embrace(&self, options: &str) -> Finished {
        self.call(&format!("check -cp {} {options} Embrace", *CLASSES))
    }

    fn link(&self, link: &str, target: &str) {
        symlink(target, self.path(link)).unwrap();
    }

    fn mode(&self, file: &str) -> u32 {
        self.path(file).metadata().unwrap().permissions().mode() & 0o777
    }

    #[track_caller]
    fn assert_keeps(&self, file: &str, line: &str, cause: &str) {
        let before = fs::read(self.path(file)).unwrap();
        self.call(line).exits(2).complains(cause);
        assert!(fs::read(self.path(file)).unwrap() == before, "{line}");
    }
}

#[test]
fn no_report_replaces_a_source_a_class_or_a_jar() {
    let sandbox = Sandbox::new();
    sandbox.write("OkTest.java", main_class("OkTest", ""));
    sandbox.write("Echo.class", class_file("Echo"));
    sandbox.write("renamed", class_file("Echo"));
    sandbox.write("pom.xml", "<project/>");
    sandbox.write("Old.KT", "fun main() {}");
    sandbox.jdk_tool("jar", "cf library.bin Echo.class");
    sandbox.link("page.html", "OkTest.java");
    for option in ["--json", "--junit-xml", "--sarif", "--lcov", "--html"] {
        let line = format!("test {option} OkTest.java");
        sandbox.assert_keeps("OkTest.java", &line, &format!("{option} names the file to write"));
        for (file, kind) in [
            ("page.html", "a source file"),
            ("Old.KT", "a source file"),
            ("Echo.class", "a class file"),
            ("renamed", "a class file"),
            ("library.bin", "a jar"),
            ("pom.xml", "a file of settings"),
        ] {
            sandbox.assert_keeps(file, &format!("check {option} {file} Echo"), kind);
        }
    }
    sandbox.assert_keeps("renamed", "check --json gone/../renamed Echo", "a class file");
    assert!(!sandbox.path("gone").exists());
}

#[test]
fn no_report_replaces_an_input_or_a_trace() {
    let sandbox = Sandbox::new();
    sandbox.check_embrace("").exits(1);
    fs::copy(sandbox.path(TRACE), sandbox.path("t.json")).unwrap();
    fs::hard_link(sandbox.path("t.json"), sandbox.path("hard.json")).unwrap();
    sandbox.link("here", ".");
    for output in ["--json t.json", "--html here/t.json", "--json hard.json"] {
        sandbox.assert_keeps("t.json", &format!("replay {output} t.json"), "an input");
    }
    sandbox.assert_keeps("t.json", &format!("replay --json t.json {TRACE}"), "is a trace");

    sandbox.write("settings", "");
    for command in ["check Main", "test"] {
        let line = format!("{command} --config settings --json settings");
        sandbox.assert_keeps("settings", &line, "an input");
    }
    sandbox.write("app.jpf", "@include = common");
    sandbox.write("common", "target = Main");
    sandbox.assert_keeps("common", "check --json common app.jpf", "an input");

    sandbox.write("jdk/release", fs::read(JDK.home().join("release")).unwrap());
    sandbox.link("jdk/lib", JDK.home().join("lib").to_str().unwrap());
    sandbox.assert_keeps("jdk/release", "check --jdk jdk --json jdk/release Main", "an input");
}

#[test]
fn no_two_outputs_share_a_file() {
    let sandbox = Sandbox::new();
    sandbox.link("dangling", "out/r");
    sandbox.link("folder", "out");
    for other in ["out/r", "out/x/../r", "dangling", "folder/r", "out/R", "out/r/page.html"] {
        let refusal = sandbox.check_embrace(&format!("--json out/r --html {other}"));
        refusal.exits(2).complains("--json and --html name the same file");
    }
    for file in [TRACE, "heddle-out"] {
        sandbox.check_embrace(&format!("--json {file}")).exits(2).complains("where traces go");
    }
    sandbox.check_embrace("--json src --machine-tests src/test").exits(2).complains("tests go");
    assert!(!sandbox.path("out").exists() && !sandbox.path("heddle-out").exists());

    // A report may lie beside the traces, and replace that of the last run.
    for _ in 0..2 {
        sandbox.check_embrace("--json heddle-out/result.json --html dangling").exits(1);
    }
    assert!(sandbox.path("dangling").is_symlink() && sandbox.path("out/r").is_file());
}

#[test]
fn a_trace_does_not_go_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("heddle-out/notes.txt", "mine");
    sandbox.link(TRACE, "notes.txt");
    sandbox.check_embrace("").exits(1);
    assert_eq!(fs::read_to_string(sandbox.path("heddle-out/notes.txt")).unwrap(), "mine");
    sandbox.call(&format!("replay {TRACE}")).exits(1);
}

#[test]
fn only_their_owner_can_read_traces_and_pages() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.check_embrace("-Dtoken=secret --html page.html --json result.json").exits(1);
        assert_eq!([TRACE, "page.html"].map(|file| sandbox.mode(file)), [0o600; 2]);
        // As an earlier release left them.
        for file in [TRACE, "page.html"] {
            fs::set_permissions(sandbox.path(file), Permissions::from_mode(0o644)).unwrap();
        }
    }
    sandbox.write("plain", "");
    assert_eq!(sandbox.mode("result.json"), sandbox.mode("plain"));
    assert!(!fs::read_to_string(sandbox.path("result.json")).unwrap().contains("secret"));
}
