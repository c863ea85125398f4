//! Other processes, which the program cannot reach.

use vm::{Context, Natives};

use super::refuse;

/// The same on every run.
pub const PROCESS_ID: i64 = 4242;

pub fn register(natives: &mut Natives) {
    let mut process = natives.class("java/lang/ProcessImpl");
    refuse(process.ignore("init", "()V"), &[(&["forkAndExec"], "starting a process")]);
    natives
        .class("java/lang/ProcessHandleImpl")
        .ignore("initNative", "()V")
        .add("getCurrentPid0", "()J", |_: &mut Context| Ok(PROCESS_ID))
        // Zero is an unknown start time, and -1 a process that does not exist.
        .add("isAlive0", "(J)J", |_: &mut Context, id: i64| Ok(-i64::from(id != PROCESS_ID)));
}
