//! Each field of the pinned JSON reports is still written, with the same value. Others may be new.

use libtest_mimic::Trial;
use serde_json::Value;

use crate::common::{Finished, finish};
use crate::fixtures::{self, SUITE};

/// These depend on the machine or on the build of the JDK, so only their type is held.
const MEASURED: [&str; 5] =
    ["jdk", "seconds", "search_seconds", "instructions", "peak_memory_bytes"];
/// These say how large the search was, which depends on the rounds and the reductions.
const SIZES: [&str; 5] = ["states", "transitions", "last_pass_states", "restarts", "depth"];

pub fn trials() -> Vec<Trial> {
    let checks = [
        ("verified", "Proof", 0),
        ("deadlock", "Monitors", 1),
        ("exception", "TimedWait", 1),
        ("incomplete", "Unbounded", 3),
        ("unsupported", "Native", 4),
        ("suite", SUITE, 1),
    ];
    let checks = checks.map(|(fixture, name, code)| {
        // That is what the release checked, and says so in `memory_model`.
        let options = ["--json", "-", "--memory-model", "sc"];
        trial(fixture, code, move || fixtures::check(&fixtures::checkout(name), name, &options))
    });
    checks.into_iter().chain([trial("replay", 1, replay)]).collect()
}

fn replay() -> Finished {
    let checkout = fixtures::checkout("Monitors");
    fixtures::check(&checkout, "Monitors", &[]);
    finish(checkout.heddle("replay").args(["--json", "-", "heddle-out/Monitors.trace.json"]))
}

fn trial(fixture: &str, code: i32, run: impl FnOnce() -> Finished + Send + 'static) -> Trial {
    let file = format!("results/{fixture}.json");
    Trial::test(format!("results::{fixture}"), move || {
        let finished = run();
        assert_eq!(finished.code, Some(code), "{finished:#?}");
        // The command that replays a trace names the binary.
        let json = finished.stdout.replace(crate::common::HEDDLE.as_str(), "heddle");
        let report: Value = serde_json::from_str(&json).unwrap();
        assert_kept(&fixtures::pinned(&file, || report.clone()), &report, "");
        Ok(())
    })
}

/// `place` is the path to both values, as in `/results/0/verdict`.
fn assert_kept(old: &Value, new: &Value, place: &str) {
    let key = place.rsplit('/').next().unwrap();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let new = new.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone"));
                assert_kept(old, new, &format!("{place}/{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if key == "stack" => {
            assert_eq!(own_frames(new), own_frames(old), "{place}");
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(new.len(), old.len(), "the length of {place}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{place}/{index}"));
            }
        }
        // The snapshots beside the programs hold the rest of the text.
        (Value::String(old), Value::String(new)) if key == "explanation" => {
            let new = new.replacen("no execution finished: ", "", 1);
            assert_eq!(new.lines().next(), old.lines().next(), "{place}");
        }
        (Value::String(_), Value::String(_)) | (Value::Number(_), Value::Number(_))
            if MEASURED.contains(&key) || SIZES.contains(&key) => {}
        _ => assert_eq!(new, old, "{place}"),
    }
}

/// The JDK's frames differ from one of its builds to the next.
fn own_frames(stack: &[Value]) -> Vec<&str> {
    let frames = stack.iter().map(|frame| frame.as_str().unwrap());
    frames.filter(|frame| !frame.starts_with("java.") && !frame.starts_with("jdk.")).collect()
}
