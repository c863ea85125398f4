//! What the user sees of a long search, and how to end it.

use crate::Sandbox;

#[cfg(unix)]
#[test]
fn a_log_gets_a_line_and_an_interrupt_gives_the_reports() {
    assert_signal_gives_the_reports(rustix::process::Signal::INT);
}

#[cfg(unix)]
#[test]
fn a_request_to_terminate_gives_the_reports() {
    assert_signal_gives_the_reports(rustix::process::Signal::TERM);
}

#[cfg(unix)]
fn assert_signal_gives_the_reports(signal: rustix::process::Signal) {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, kill_process};

    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("check");
    heddle.args(["-cp", &crate::CLASSES, "--json", "result.json", "--jobs", "1", "Endless"]);
    heddle.args(["--max-time", "5m"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = heddle.spawn().unwrap();
    let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    log.read_line(&mut line).unwrap();
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();

    assert!(line.starts_with("progress: ") && line.ends_with(" left) in Endless\n"), "{line}");
    assert_eq!(output.status.code(), Some(3));
    let headline = str::from_utf8(&output.stdout).unwrap().lines().next().unwrap();
    assert!(headline.starts_with("incomplete: "), "{output:?}");
    assert!(headline.ends_with(": the search was interrupted"), "{output:?}");
    let json = std::fs::read(sandbox.path("result.json")).unwrap();
    let result = &serde_json::from_slice::<serde_json::Value>(&json).unwrap()["results"][0];
    assert!(result["stats"]["states"].as_u64() > Some(0) && result["coverage"].is_object());
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new().call(&format!("completions {shell}")).exits(0).prints("no-shrink");
    }
}
