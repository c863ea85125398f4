//! A trace outlives a move, a recompile, an editor and a newer Heddle.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{Sandbox, finish};

const TRACE: &str = "heddle-out/Main.trace.json";

/// `FIRST` and `SECOND` are filled in. It stops in a lambda and in a method reference.
const CROSSING: &str = r#"
import java.util.concurrent.locks.*;
public class Main {
    static final Lock a = new ReentrantLock(), b = new ReentrantLock();
    static String note;
    FIRST
    public static void main(String[] args) {
        final int constant = 7;
        note = "main";
        new Thread(worker()).start();
        Runnable second = a::lock;
        b.lock();
        second.run();
        a.unlock();
        b.unlock();
    }
    SECOND
}"#;

const WORKER: &str = r#"static Runnable worker() {
    return () -> { final long unused = 1; note = "worker"; a.lock(); b.lock(); b.unlock(); a.unlock(); };
}"#;

fn crossing(first: &str, second: &str) -> String {
    CROSSING.replace("FIRST", first).replace("SECOND", second)
}

impl Sandbox {
    /// Compiles `Main` into `classes`.
    fn compile(&self, source: &str, debug_option: &str) {
        self.write("Main.java", source);
        self.jdk_tool("javac", &format!("{debug_option} -d classes Main.java"));
    }

    fn edit_trace(&self, edit: impl FnOnce(&mut Value)) {
        let mut trace = serde_json::from_slice(&fs::read(self.path(TRACE)).unwrap()).unwrap();
        edit(&mut trace);
        self.write(TRACE, trace.to_string());
    }
}

#[test]
fn the_oldest_traces_replay() {
    let sandbox = Sandbox::with_old_traces();
    for (name, kind) in [("Tickets", "assertion"), ("Crossing", "deadlock"), ("Unguarded", "race")]
    {
        let (replay, result) = sandbox.result("replay", &[format!("heddle-out/{name}.trace.json")]);
        replay.exits(1);
        assert_eq!(result["violations"][0]["kind"], kind, "{name}");
    }
}

#[test]
fn a_byte_order_mark_does_no_harm() {
    let sandbox = Sandbox::with_old_traces();
    let marked = format!(
        "\u{feff}{}",
        fs::read_to_string(sandbox.path("heddle-out/Tickets.trace.json")).unwrap()
    );
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        sandbox.write(TRACE, bytes);
        sandbox.call(&format!("replay {TRACE}")).exits(1).prints("oversold");
    }
}

#[test]
fn a_trace_follows_its_checkout() {
    let sandbox = Sandbox::new();
    sandbox.write("old/Settings.class", crate::class_file("Settings"));
    sandbox.write("old/note.txt", "");
    let call = |folder: &str, command: &str, words: &[&str]| {
        finish(sandbox.heddle(command).current_dir(sandbox.path(folder)).args(words))
    };
    let words = ["--trace-dir", "build/traces", "-Dcolour=red", "Settings", "--", "word"];
    call("old", "check", &words).exits(1).prints("word red 2 true");
    fs::create_dir(sandbox.path("deeper")).unwrap();
    fs::rename(sandbox.path("old"), sandbox.path("deeper/new")).unwrap();

    // It finds `note.txt`, so it runs in the new folder.
    let trace = "deeper/new/build/traces/Settings.trace.json";
    call(".", "replay", &[trace]).exits(1).prints("word red 2 true").prints("is replayed in");

    // The original is there again, and the copy that holds the trace still wins.
    sandbox.write("old/Settings.class", crate::class_file("Settings"));
    call("old", "replay", &[&format!("../{trace}")]).exits(1).prints("word red 2 true");

    // A trace on its own, as from a build server, is tried where the replay runs.
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    fs::rename(sandbox.path(trace), sandbox.path("alone.json")).unwrap();
    call("deeper/new/build", "replay", &["../../../alone.json"]).exits(1).prints("word red 2 true");
    call(".", "replay", &["alone.json"]).exits(2).complains("cannot find the class Settings");
}

#[test]
fn a_trace_outlives_a_recompile() {
    let sandbox = Sandbox::new();
    let replay = || sandbox.call(&format!("replay {TRACE}"));
    sandbox.compile(&crossing("", WORKER), "-g");
    sandbox.call("check -cp classes --races off Main").exits(1);

    // So many constants come first that `ldc` becomes `ldc_w`, and the lambda gets another number.
    let texts: String = (0..300).map(|number| format!("\n\"text {number}\",")).collect();
    let crowd = format!("static Runnable idle() {{ return () -> java.util.List.of({texts} 0); }}");
    let filler = format!("static Object[] texts() {{ return new Object[] {{{texts}}}; }}");
    sandbox.compile(
        &crossing(&format!("{filler} {crowd} {WORKER}"), &crowd.replace("idle", "idler")),
        "-g:none",
    );
    replay().exits(1).prints("deadlock");

    // The offsets alone do not fit.
    sandbox.edit_trace(|trace| trace["schedule"]["landmarks"] = Value::Array(Vec::new()));
    replay().exits(2).complains("no longer fits the program: at step ");
}

#[test]
fn a_replay_that_passes_or_no_longer_fits_can_be_stepped_through() {
    let sandbox = Sandbox::new();
    let source = |body: &str| crate::main_class("Main", &format!("int x = 1;\n{body}\n"));
    sandbox.write("Main.java", source("new Thread(() -> { assert x == 2; }).start();"));
    sandbox.call("check Main.java").exits(1);
    sandbox.write("Main.java", source("new Thread(() -> { assert x == 1; }).start();"));
    sandbox.debug("Main", "step\nlocals").exits(0).prints("passed").prints("x = 1");
    sandbox.write("Main.java", source(""));
    sandbox.debug("Main", "step\nlocals").exits(2).complains("no longer fits").prints("x = 1");
}

impl Sandbox {
    /// A checkout of `test-programs/debugging`, far from where its traces were recorded.
    pub fn with_old_traces() -> Self {
        let cases = test_programs::cases("debugging").unwrap();
        let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-programs/debugging");
        let classes = crate::common::classes(&cases, None);
        let sandbox = Self::new();
        sandbox.copy_files(classes.as_ref(), "classes");
        sandbox.copy_files(&programs.join("traces"), "heddle-out");
        sandbox.copy_files(&programs, "src");
        sandbox
    }
}
