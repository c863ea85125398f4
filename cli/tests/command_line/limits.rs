//! The limits of `docs/reference/limits.md`, and programs that would never end.

use std::fs::{self, File};

use classfile::access::PUBLIC;
use classfile::assemble::ClassBuilder;

use crate::common::HEDDLE;
use crate::{CLASSES, Sandbox, finish};

#[test]
fn what_never_ends_meets_each_budget() {
    for (budget, what) in [
        ("--max-states 2", "loop"),
        ("--max-depth 2", "loop"),
        ("--max-time 100ms", "loop"),
        ("--max-states 100", "count beside"),
        ("--max-time 100ms", "count beside"),
        ("--max-memory 48m", "count beside"),
        ("--max-states 100", "threads"),
        ("--max-time 100ms", "threads"),
    ] {
        let (check, result) = Sandbox::new().check(&format!("--jobs 1 {budget} Excess -- {what}"));
        check.exits(3);
        let option = budget.split(' ').next().unwrap();
        assert!(result["reason"].as_str().unwrap().contains(option), "{what}: {result}");
    }
}

#[test]
fn a_stack_and_an_array_end_as_on_hotspot() {
    for (what, error) in [("recursion", "StackOverflowError"), ("array", "OutOfMemoryError")] {
        let sandbox = Sandbox::new();
        sandbox.check(&format!("Excess -- {what}")).0.exits(1).prints(error);
        sandbox.call(&format!("run -cp {} Excess -- {what}", *CLASSES)).exits(1).complains(error);
    }
}

#[test]
fn threads() {
    let run =
        finish(Sandbox::new().heddle("run").args(["-cp", &CLASSES, "Excess", "--", "threads"]));
    run.exits(3).complains("more than 60,000 threads");
}

#[test]
fn output_is_cut_in_a_report_and_never_in_an_outcome() {
    let (check, result) = Sandbox::new().check("Excess -- output");
    check.exits(1).prints("[the output after 16 MiB is left out]");
    assert!(check.stdout.len() < 10_000);
    assert!(result["violations"][0]["output"].as_str().unwrap().len() < 17 << 20);
    Sandbox::new().check("--outcomes Excess -- output").0.exits(3).prints("16 MiB");
}

#[test]
fn the_size_of_a_class() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("Huge.class")).unwrap().set_len((64 << 20) + 1).unwrap();
    sandbox.jdk_tool("jar", "cf huge.jar Huge.class");
    for line in ["check Huge.class", "run Huge", "check -cp huge.jar Huge"] {
        sandbox.call(line).exits(2).complains("Huge.class").complains("limit is 64 MiB");
    }
}

#[test]
fn the_supertypes_of_a_class() {
    let sandbox = Sandbox::new();
    let mut parent = "Echo".to_owned();
    // `Echo` has one supertype, and each of these has as many as its name says.
    for name in (2..=3000).map(|count| format!("Below{count}")) {
        let class = ClassBuilder::new(&name, &parent, PUBLIC).finish();
        sandbox.write(&format!("{name}.class"), class);
        parent = name;
    }
    let on = |line: &str| sandbox.call(&format!("{line} -cp .:{}", *CLASSES));
    on("check Below1000").exits(0);
    for line in ["check Below1001", "run Below3000"] {
        on(line).exits(2).complains("more than 1000 supertypes");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    let files = ["out/Embrace.trace.json", "out/report.json", "out/page.html"];
    files.iter().for_each(|file| sandbox.write(file, "old"));
    // No file may grow beyond 512 bytes.
    let script = r#"trap "" XFSZ; ulimit -f 1; exec "$@" >/dev/null"#;
    let mut shell = sandbox.command("sh");
    shell.args(["-c", script, "sh", HEDDLE.as_str(), "check", "-cp", &CLASSES]);
    shell.args(["--trace-dir", "out", "--json", files[1], "--html", files[2], "Embrace"]);
    finish(&mut shell).exits(2).complains("cannot write");
    for file in files {
        assert_eq!(fs::read_to_string(sandbox.path(file)).unwrap(), "old");
    }
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), files.len());
}

#[cfg(unix)]
#[test]
fn a_report_goes_through_a_link_or_into_a_stream() {
    let sandbox = Sandbox::new();
    sandbox.write("real.json", "old");
    std::os::unix::fs::symlink("real.json", sandbox.path("link.json")).unwrap();
    let line = format!("check -cp {} --json link.json --sarif /dev/stderr Echo", *CLASSES);
    sandbox.call(&line).exits(0).prints("verified").complains("\"runs\"");
    assert!(sandbox.path("link.json").is_symlink());
    assert!(fs::read_to_string(sandbox.path("real.json")).unwrap().contains("verified"));
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_that_is_full_or_closed() {
    let sandbox = Sandbox::new();
    sandbox.check("Embrace").0.exits(1);
    let closed = || std::io::pipe().unwrap().1.into();
    let full = || File::options().write(true).open("/dev/full").unwrap().into();
    for place in [&closed as &dyn Fn() -> std::process::Stdio, &full] {
        let output = |line: &str| {
            let mut words = line.split(' ');
            let output = sandbox.heddle(words.next().unwrap()).args(words).stdout(place()).output();
            let output = output.unwrap();
            (output.status.code(), String::from_utf8(output.stderr).unwrap())
        };
        let check = format!("check -cp {} --json - Echo", *CLASSES);
        for line in [&check, "replay heddle-out/Embrace.trace.json", "completions bash", "--help"] {
            let (code, message) = output(line);
            assert_eq!(code, Some(2), "{line}");
            assert!(message.contains("cannot write to standard output"), "{line}: {message}");
        }
        // `System.out` swallows the failure, as it does under `java`.
        assert_eq!(output(&format!("run -cp {} Echo -- lost", *CLASSES)), (Some(0), String::new()));
    }
}
