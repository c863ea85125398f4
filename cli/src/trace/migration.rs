//! Gives a trace of an older format the values that it left unsaid, so that it replays as it did.

use serde_json::{Value, json};

/// The clock of format 1 starts at the first moment of 2025, and takes no time to read.
const START_OF_FORMAT_1: u64 = 1_735_689_600 * vm::SECOND;

/// `None` if it is too damaged for that.
pub fn from_format_1(trace: &mut Value) -> Option<()> {
    let clock = json!({ "start": START_OF_FORMAT_1, "tick": 0, "first_spin": vm::MILLISECOND, "spin_divisor": 4 });
    trace.get_mut("program")?.as_object_mut()?.insert("clock".into(), clock);

    let options = trace.get_mut("options")?.as_object_mut()?;
    let is = |key: &str, value: Value| options.get(key) == Some(&value);
    let wakes = is("spurious_wakeups", true.into());
    let in_force = [
        (!is("sleeps", "ordered".into())).then_some("sleep"),
        is("timeouts", "any".into()).then_some("timeout"),
        wakes.then_some("spurious-wakeup"),
    ];
    options.insert("spurious_wakeups".into(), if wakes { "any" } else { "never" }.into());
    options.insert("max_stall".into(), 0.into());
    options.insert("without".into(), json!(["collection", "random", "reordering", "arbitrary"]));
    options.insert("ignores_explicit_gc".into(), true.into());
    options.insert("recycles_hashes".into(), true.into());

    let round = json!({ "perturbations": Vec::from_iter(in_force.into_iter().flatten()) });
    trace.get_mut("schedule")?.as_object_mut()?.insert("round".into(), round);
    Some(())
}
