//! A report shows a library's lines where the cause lies there, and only then.

use std::fs;
use std::path::Path;

use crate::{Finished, Sandbox};

impl Sandbox {
    fn with_bank() -> Self {
        let sandbox = Self::new();
        let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-programs/library-bugs");
        for (file, copy) in
            [("Bank.java", "Bank.java"), ("acme/Account.java", "lib/acme/Account.java")]
        {
            sandbox.write(copy, fs::read(programs.join(file)).unwrap());
        }
        sandbox.jdk_tool("javac", "-g -d out Bank.java lib/acme/Account.java");
        sandbox.jdk_tool("jar", "cf acme.jar -C out acme");
        sandbox.jdk_tool("jar", "cf acme-sources.jar -C lib acme");
        fs::remove_dir_all(sandbox.path("out/acme")).unwrap();
        sandbox
    }

    /// Also checks that the report has these parts in this order, and that a replay tells the same.
    #[track_caller]
    fn bank(&self, bug: &str, parts: &[&str]) -> Finished {
        let check = self.call(&format!("check --jobs 1 -cp out:acme.jar Bank -- {bug}"));
        let (report, _) = check.exits(1).stdout.split_once("\nReplay it with:").unwrap();
        parts.iter().fold(report, |rest, part| match rest.split_once(part) {
            Some((_, rest)) => rest,
            None => panic!("no {part:?} in its place in:\n{report}"),
        });
        self.call("replay heddle-out/Bank.trace.json").exits(1).prints(report);
        check
    }
}

#[test]
fn a_hang_shows_where_the_library_locks_and_waits() {
    let sandbox = Sandbox::with_bank();
    let source = "--> acme-sources.jar/acme/Account.java:22 in Account.deposit";
    let callers = "called from line 18 in Account.transferTo";
    let parts = [source, "takes `", "waits here", callers, "Bank.java:13", "inside this call"];
    sandbox.bank("monitors", &parts).prints("  blocks on savings");
    let parts = ["holds `checking.audit`", "audit.lock();", "takes `", "other.audit.lock();"];
    sandbox.bank("locks", &parts).prints("  savings.audit.lock() ... blocks");
    sandbox.bank("latch", &["the CountDownLatch `savings.approved`", "approved.await();"]);
    sandbox.bank("spin", &["livelock", "while (isBusy) {", "reads savings.isBusy -> true"]);
}

#[test]
fn a_failure_shows_the_operation_of_the_library_that_was_disturbed() {
    let sandbox = Sandbox::with_bank();
    let parts = ["journal.toString();", "thrown here", "journal = null;", "Account.java:46 |"];
    sandbox.bank("throw", &parts);
    let parts = ["changed `savings.balance` last, but", "int seen = balance;", "  (preempted)"];
    sandbox.bank("lostUpdate", &parts);
    let parts = ["prints.get() -> 2", "`savings.statement`", "if (statement == null) {"];
    sandbox.bank("twice", &parts);
    sandbox.bank("ownThread", &["flusher throws it", "Account.java:79", "journal = null;"]);
    sandbox
        .bank("stale", &["reads `savings.balance` and sees 0", "balance = 1;", "isOpen = true;"]);
}

#[test]
fn a_bug_of_the_users_keeps_to_the_users_lines() {
    let check = Sandbox::with_bank().bank("checkThenAct", &["savings.balance() -> 2"]);
    assert!(!check.stdout.contains("Account.java"), "{}", check.stdout);
}

#[test]
fn the_jdks_frames_are_shown_where_its_own_locking_fails() {
    let sandbox = Sandbox::with_bank();
    sandbox
        .bank("tables", &["Hashtable.size", "waits here", "in Hashtable.equals", "Bank.java:38"]);
    sandbox.bank("buffers", &["thrown here", "in StringBuffer.append", "Bank.java:42"]);
}

#[test]
fn without_the_librarys_sources_its_lines_are_still_named() {
    let sandbox = Sandbox::with_bank();
    fs::remove_file(sandbox.path("acme-sources.jar")).unwrap();
    let parts = ["--> Account.java:22 in Account.deposit: waits here", "mvn dependency:sources"];
    sandbox.bank("monitors", &parts);
}
