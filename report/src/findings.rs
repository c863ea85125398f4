//! What all reports say alike of a finding.

use explain::ViolationKind;
use vm::StackFrame;

pub fn kind_name(kind: ViolationKind) -> &'static str {
    match kind {
        ViolationKind::Deadlock => "deadlock",
        ViolationKind::Assertion => "assertion",
        ViolationKind::Exception => "exception",
        ViolationKind::Exit => "exit",
        ViolationKind::Race => "race",
        ViolationKind::Livelock => "livelock",
        ViolationKind::Property => "property",
    }
}

/// A thread that only waits for others to end is a bystander of their deadlock.
pub fn is_joining(stack: &[StackFrame]) -> bool {
    stack.iter().any(|frame| frame.class == "java.lang.Thread" && frame.method == "join")
}
