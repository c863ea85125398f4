//! `.jpf` files as targets, and JPF's own classes on the class path.

use super::*;

impl Sandbox {
    /// Writes `app/app.jpf`, whose class path is that of the programs.
    fn write_jpf(&self, lines: &str) {
        self.write("app/app.jpf", format!("classpath = {}\n{lines}", *CLASSES));
    }
}

#[test]
fn a_jpf_file_names_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("app/out/Echo.class", class_file("Echo"));
    sandbox.write("app/shared/names.properties", "main = Echo\nlast = ${config_path}");
    sandbox.write(
        "app/app.jpf",
        "@include = shared/names.properties\r\ntarget: ${main}\r\ntarget.args = a b,\\\r\n  c`,d;${who}\r\n\
         target.args+=,${last}\r\nclasspath = missing;\r\nclasspath += out\r\n",
    );
    let run = sandbox.call("run -Dwho=me app/app.jpf");
    run.exits(0).prints("a b\nc,d\nme\n/").prints("/app/shared\n");
    assert_eq!(run.stderr, "");
    assert_eq!(sandbox.call("run app/app.jpf -- own").exits(0).stdout, "own\n");
    sandbox.call("run app/app.jpf").complains("app.jpf:5: ${who} is not defined");
    sandbox.call("run -cp elsewhere app/app.jpf").exits(2).complains("cannot find the class Echo");
}

#[test]
fn a_project_gives_its_paths_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("shop/build/Echo.class", class_file("Echo"));
    let project =
        "shop = ${config_path}\nshop.classpath = ${shop}/build\ntarget.args = no\nvm.x = 1";
    sandbox.write("shop/jpf.properties", project);
    sandbox.write("shop/src/app.jpf", "target = Echo");
    let run = sandbox.call("run shop/src/app.jpf");
    assert_eq!((run.exits(0).stdout.as_str(), run.stderr.as_str()), ("", ""));
}

#[test]
fn the_race_listener_makes_a_race_an_error_unless_a_flag_says_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write_jpf("target = Racy\nlistener = .listener.Tracker, .listener.PreciseRaceDetector");
    let (check, result) = sandbox.result("check", &["app/app.jpf"]);
    check.exits(1).complains("app.jpf:3: ignoring listener .listener.Tracker");
    assert_eq!(result["violations"][0]["kind"], "race");
    sandbox.assert_replays(&result, &result["violations"][0]);
    sandbox.call("check app/app.jpf --races warn").exits(0);
}

#[test]
fn the_search_and_its_limits_are_followed_and_other_keys_named() {
    let sandbox = Sandbox::new();
    sandbox.write_jpf(
        "target = Racy\nsearch.class = gov.nasa.jpf.search.heuristic.MostBlocked\n\
         search.depth_limit = ${depth}\nsearch.heuristic.queue_limit = 50\nbudget.max_time = 1:00:00\n\
         vm.tree_output = false\nsearch.mp.threshold = 2",
    );
    let (check, result) = sandbox.result("check", &["-Ddepth=1", "app/app.jpf"]);
    check.exits(3).complains("app.jpf:7: ignoring vm.tree_output\n");
    check.complains("app.jpf:8: ignoring search.mp.threshold\n");
    assert_eq!(check.stderr.lines().count(), 2, "{}", check.stderr);
    assert_eq!(result["strategy"], "most-blocked");
    let check = sandbox.call("check -Ddepth=1 --max-depth 99 --strategy dfs app/app.jpf");
    check.exits(0).complains("ignoring search.heuristic.queue_limit");
}

#[test]
fn a_sleep_or_a_timed_wait_of_any_length_may_end_at_once() {
    let sandbox = Sandbox::new();
    let source = r#"public class Waits {
        static volatile boolean isReady;
        public static void main(String[] args) throws Exception {
            Thread other = new Thread(() -> isReady = true);
            other.start();
            if (args[0].equals("sleep")) Thread.sleep(60_000);
            if (args[0].equals("join")) other.join(60_000);
            if (args[0].equals("poll")) while (!isReady) Thread.sleep(60_000);
            assert isReady;
        }
    }"#;
    sandbox.write("Waits.java", source);
    sandbox.jdk_tool("javac", "Waits.java");
    sandbox.write("app.jpf", "target = Waits");
    for way in ["sleep", "join"] {
        for strategy in ["dfs", "sampling"] {
            let words = ["--strategy", strategy, "app.jpf", "--", way];
            let (check, result) = sandbox.result("check", &words);
            check.exits(1).prints("--timeouts last");
            sandbox.assert_replays(&result, &result["violations"][0]);
        }
        sandbox.call(&format!("check --timeouts last app.jpf -- {way}")).exits(0);
    }
    sandbox.call("check --sleeps ordered app.jpf -- sleep").exits(0);
    sandbox.call("check app.jpf -- poll").exits(0).prints("--timeouts all");
}

#[test]
fn enumerate_random_says_which_draws_are_choices() {
    let sandbox = Sandbox::new();
    let body = "var random = args.length > 0 ? new java.util.Random(1) : new java.util.Random(); \
        assert random.nextInt(6) + random.nextInt(6) < 10 || random.nextBoolean();";
    sandbox.write("Dice.java", main_class("Dice", body));
    sandbox.jdk_tool("javac", "Dice.java");
    for (line, unseeded, seeded) in
        [("", 1, 0), ("cg.enumerate_random = false", 0, 0), ("cg.enumerate_random = true", 1, 1)]
    {
        sandbox.write("app.jpf", format!("target = Dice\n{line}"));
        assert_eq!(sandbox.call("check app.jpf").exits(unseeded).stderr, "");
        sandbox.call("check app.jpf -- seeded").exits(seeded);
    }
    sandbox.call("replay heddle-out/Dice.trace.json").exits(1).prints("draws 5 at random");
    sandbox.call("check --no-random app.jpf -- seeded").exits(0);
}

#[test]
fn a_mistake_in_a_jpf_file_names_its_line() {
    let sandbox = Sandbox::new();
    sandbox.call("check none.jpf").exits(2).complains("cannot read").complains("none.jpf");
    let doubling = format!("a = x\n{}", "a = ${a}${a}\n".repeat(40));
    for (lines, complaint) in [
        ("", "app.jpf has no key `target`"),
        ("target = ${oops", "app.jpf:2: target: a `${` is never closed"),
        (
            "target = Echo\nsearch.depth_limit = deep",
            "app.jpf:3: search.depth_limit: invalid value",
        ),
        ("target = Echo\nbudget.max_time = soon", "app.jpf:3: budget.max_time: expected"),
        ("target = Echo\nsearch.multiple_errors = maybe", "expected true or false"),
        ("target = Echo\ntarget.entry = test()V", "app.jpf:3: target.entry: a program starts"),
        ("sourcepath = C:\\users", "app.jpf:2: `\\u` needs four hexadecimal digits"),
        ("@include = gone.jpf", "app.jpf:2: @include: there is no file"),
        ("@include = app.jpf", "does one include itself?"),
        (&doubling, "the value grows beyond a megabyte"),
    ] {
        sandbox.write_jpf(lines);
        sandbox.call("check app/app.jpf").exits(2).complains(complaint);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_no_class_path_can_hold_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("12:30/app.jpf", "target = Echo");
    sandbox.call("run 12:30/app.jpf").exits(2).complains("app.jpf: a folder cannot be on a path");
    sandbox.call(&format!("run -cp {} 12:30/app.jpf", *CLASSES)).exits(0);
}

#[test]
fn our_verify_displaces_another_and_names_what_it_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Verify.java",
        "package gov.nasa.jpf.vm; public class Verify { public static void novelty() {} \
         public static boolean getBoolean() { return false; } }",
    );
    let body = "if (gov.nasa.jpf.vm.Verify.getBoolean()) gov.nasa.jpf.vm.Verify.novelty();";
    sandbox.write("App.java", main_class("App", body));
    sandbox.jdk_tool("javac", "-d out Verify.java App.java");
    sandbox.call("check -cp out App").exits(4).prints("gov.nasa.jpf.vm.Verify.novelty()");
}
