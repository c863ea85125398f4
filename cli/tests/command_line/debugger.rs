//! `heddle replay --step`, scripted. The programs are in `test-programs/debugging`.

use std::fs::File;

use crate::{Finished, Sandbox, finish};

impl Sandbox {
    pub fn debug(&self, program: &str, script: &str) -> Finished {
        self.write("script", script);
        let trace = format!("heddle-out/{program}.trace.json");
        let mut command = self.heddle("replay");
        command.args(["--step", "--source-path", "src", &trace]);
        finish(command.stdin(File::open(self.path("script")).unwrap()))
    }
}

/// Runs the commands of a transcript, and asserts that each answer has the lines below its command.
#[track_caller]
fn assert_dialogue(sandbox: &Sandbox, program: &str, transcript: &str) -> Finished {
    let exchanges: Vec<_> = transcript.split("\n> ").skip(1).map(str::lines).collect();
    let commands: Vec<_> = exchanges.iter().filter_map(|lines| lines.clone().next()).collect();
    let finished = sandbox.debug(program, &commands.join("\n"));
    finished.exits(1);
    let answers: Vec<_> = finished.stdout.split("(heddle) ").skip(1).collect();
    assert_eq!(answers.len(), exchanges.len());
    for (expected, answer) in exchanges.into_iter().zip(answers) {
        for line in expected.skip(1).map(str::trim) {
            assert!(answer.contains(line), "no {line:?} in the answer to {answer}");
        }
    }
    finished
}

#[test]
fn it_moves_both_ways_by_line_call_and_switch() {
    let transcript = "
> break Tickets.main
> continue
  main at Tickets.main(Tickets.java:47)
> delete
> step 2
  main at Tickets$Show.<init>(Tickets.java:12)
  12 |     static class Show {
  * Tickets.opened: 0 -> 1099511627776
> back
  main at Tickets.main(Tickets.java:48)
> next
  main at Tickets.main(Tickets.java:49)
  * show = Show
> prev
  main at Tickets.main(Tickets.java:48)
> switch
  clerk at Tickets.lambda$main$0(Tickets.java:49)
> switch
  main at Tickets$Show.sell(Tickets.java:27)
> finish
  main at Tickets.buy(Tickets.java:42)
> switch-back
  main at Tickets$Show.sell(Tickets.java:27)
> failure
  main at Tickets.main(Tickets.java:54)
> output
  | sold to 2
> back
  main at Tickets.main(Tickets.java:53)
> output
  printed nothing yet
> end
  the end of the schedule
  clerk has ended";
    assert_dialogue(&Sandbox::with_old_traces(), "Tickets", transcript);
}

#[test]
fn it_stops_at_breakpoints_and_shows_the_state() {
    let transcript = r#"
> break Tickets.java:29
  reached 2 times
> continue
  breakpoint 1
  main at Tickets$Show.sell(Tickets.java:29)
> locals
  this = show (Show) {lock = ReentrantLock, buyers = ArrayList, kinds = HashMap, prices = double[], left = 1}
  buyer = "Bob"
> print kinds[buyer]
  = Kind.SEATED
> print this.prices
  [0] = 12.5
  [1] = 30.0
> monitors
  show (Show) is held by main
  show.lock (ReentrantLock) is held by main
  clerk waits for the lock
> where
  > #0 Tickets$Show.sell(Tickets.java:29)
  #2 Tickets.main(Tickets.java:51)
> up
  #1 Tickets.buy(Tickets.java:42)
> print seen
  seen = 1
> thread clerk
  Tickets$Show.sell(Tickets.java:24)
> print buyer
  buyer = "Ada"
> watch left
> delete 1
> continue 2
  breakpoint 2: left is written
  left: 1 -> -1
> history show.left
  0, by main at Tickets$Show.sell(Tickets.java:29)
  -1, by clerk at Tickets$Show.sell(Tickets.java:29)
> reverse
  clerk at Tickets$Show.sell(Tickets.java:29)
  left: -1 -> 0
> heap
  show.buyers (ArrayList) {size = 2, [0] = "Bob", [1] = "Ada"}
> statics
  Tickets.opened = 1099511627776"#;
    assert_dialogue(&Sandbox::with_old_traces(), "Tickets", transcript);
}

#[test]
fn a_deadlock_ends_with_its_waits_and_the_programs_text_stays_text() {
    let transcript = r#"
> end
  main waits for the lock south (ReentrantLock), held by </script><img src=x onerror=alert(1)>, at Crossing.main(Crossing.java:21)
  waits for the monitor of north (Object), held by main, at Crossing.fromTheSouth(Crossing.java:13)
> print sign
  "<b>\u001b[2Jstop</b>""#;
    let finished = assert_dialogue(&Sandbox::with_old_traces(), "Crossing", transcript);
    assert!(!finished.stdout.contains('\x1b'));
}

#[test]
fn it_shows_collections_and_dead_variables_and_changes_nothing() {
    let sandbox = Sandbox::with_old_traces();
    sandbox.call("check -cp classes Litter").exits(1);
    let mut transcript =
        "\n> failure\n> print dead.text\n\"kept\"\n> print text\n\"π = 3.5\"".to_owned();
    transcript += "\n> print large.length\n= 5000";
    for index in 0..16 {
        transcript += &format!("\n> print collections[{index}]\nsize = 2\n[0] = 2\n[1] = 3");
    }
    for index in 0..6 {
        transcript += &format!("\n> print maps[{index}]\nsize = 1\n[2] = 'b'");
    }
    let finished = assert_dialogue(&sandbox, "Litter", &transcript);
    assert!(!finished.stdout.contains("another violation"), "{}", finished.stdout);
}

#[test]
fn a_write_of_the_same_value_is_a_write_and_captures_have_their_names() {
    let sandbox = Sandbox::with_old_traces();
    sandbox.call("check -cp classes LostUpdate").exits(1);
    let transcript = "
> failure
> print task
  amount = 1
> history args
  when it is first seen
> watch count
> reverse
  LostUpdate.add(LostUpdate.java:8)
> print count
  count = 1
> step
  * LostUpdate.count: 1 -> 1
> history count
  0, when it is first seen
  1, by first at LostUpdate.add(LostUpdate.java:8)
  1, by second at LostUpdate.add(LostUpdate.java:8)";
    assert_dialogue(&sandbox, "LostUpdate", transcript);
}

#[test]
fn an_object_has_the_name_that_the_report_gives_it() {
    let sandbox = Sandbox::with_old_traces();
    let report = sandbox.call("check -cp classes Namesakes");
    let (_, rest) = report.exits(1).stdout.split_once("main holds `").unwrap();
    let [held, _, wanted] = rest.split('`').take(3).collect::<Vec<_>>()[..] else { panic!() };
    assert!(held.starts_with("Node#"), "{held}");
    let transcript = format!(
        "
> failure
  > 1 main waits for the monitor of {wanted}, held by other
> locals
  held = {held}
  wanted = {wanted}
> print {wanted}.uses
  = 0"
    );
    assert_dialogue(&sandbox, "Namesakes", &transcript);
}

#[test]
fn it_does_without_debug_information() {
    let sandbox = Sandbox::with_old_traces();
    sandbox.jdk_tool("javac", "-g:none -d classes src/Tickets.java");
    let transcript = r#"
> break Show.sell
> continue
  main at Tickets$Show.sell(Unknown Source)
> locals
  this = Show#1
  arg0 = "Bob""#;
    assert_dialogue(&sandbox, "Tickets", transcript);
}

#[test]
fn a_mistake_names_its_line_and_the_script_goes_on() {
    let mistakes = [
        ("stpe", "there is no command `stpe`; did you mean `step`"),
        ("step twice", "expected a whole number, and not `twice`"),
        ("locals all", "`locals` takes no argument"),
        ("print", "usage: print"),
        ("print nothing", "nothing is called `nothing` here"),
        ("print 1 + 1", "cannot read `1 + 1`"),
        (
            "print show.right",
            "show has no field `right`; it has [lock, buyers, kinds, prices, left]",
        ),
        ("print show.prices[2]", "show.prices has no element 2"),
        ("break Tickets.java:3", "this schedule never reaches Tickets.java:3"),
        ("goto 0", "there is no step 0"),
        ("thread nobody", "no thread `nobody`"),
        ("frame 99", "there is no frame 99"),
        ("delete 4", "there is no breakpoint 4"),
    ];
    let script: String = mistakes.iter().map(|mistake| format!("{}\r\n", mistake.0)).collect();
    let script = format!("\u{feff}# a comment\nfailure\n{script}print show.left\nquit\nstep");
    let finished = Sandbox::with_old_traces().debug("Tickets", &script);
    finished.exits(2).prints("show.left = -1");
    for (line, (_, complaint)) in (3..).zip(mistakes) {
        finished.complains(&format!("error: line {line}: {complaint}"));
    }
    assert!(finished.stdout.ends_with("(heddle) quit\n"));
}
