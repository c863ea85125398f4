//! The ways to name a program, and what `run` passes to it.

use std::fs::File;

use crate::{CLASSES, Sandbox, class_file, finish, main_class};

/// `shop.Main` needs a class beside it, and one of another package.
fn write_shop(sandbox: &Sandbox, mark: &str) {
    let main = main_class("Main", "System.out.println(Till.total());");
    sandbox.write("src/shop/Main.java", format!("{mark}/* é */ package shop;\n{main}"));
    let till = "class Till { static int total() { return 2 * stock.Item.price(); } }";
    sandbox.write("src/shop/Till.java", format!("{mark}package shop;\n{till}"));
    let item = "public class Item { public static int price() { return 21; } }";
    sandbox.write("src/stock/Item.java", format!("{mark}package stock;\n{item}"));
}

#[test]
fn a_source_brings_the_sources_that_it_uses() {
    for byte_order_mark in ["", "\u{feff}"] {
        let sandbox = Sandbox::new();
        write_shop(&sandbox, byte_order_mark);
        sandbox.call("run src/shop/Main.java").exits(0).prints("42");
        assert!(!sandbox.path("src/shop/Main.class").exists());
    }
}

#[test]
fn a_source_need_not_be_named_or_placed_like_its_class() {
    let sandbox = Sandbox::new();
    let main = main_class("Start", "").replacen("public ", "", 1);
    sandbox.write("notes.java", format!("package far.away; class First {{}} {main}"));
    let (check, result) = sandbox.result("check", &["notes.java"]);
    check.exits(0);
    assert_eq!(result["target"], "far.away.Start");
}

#[test]
fn a_class_in_a_package_has_many_names() {
    let sandbox = Sandbox::new();
    write_shop(&sandbox, "");
    sandbox.jdk_tool("javac", "-encoding UTF-8 -d out -sourcepath src src/shop/Main.java");
    sandbox.jdk_tool("jar", "cfe shop.jar shop.Main -C out .");
    for target in [
        "-cp out shop.Main",
        "-classpath out shop/Main",
        "out/shop/Main.class",
        "shop.jar",
        "-cp * shop.Main",
    ] {
        sandbox.call(&format!("run {target}")).exits(0).prints("42");
    }
}

#[test]
fn the_class_path_defaults_to_the_environment_and_then_to_the_folder() {
    let sandbox = Sandbox::new();
    finish(sandbox.heddle("run").arg("Echo").env("CLASSPATH", &*CLASSES)).exits(0);
    sandbox.write("Echo.class", class_file("Echo"));
    sandbox.call("run Echo").exits(0);
    finish(sandbox.heddle("run").arg("Echo").env("CLASSPATH", "elsewhere")).exits(2);
}

#[test]
fn only_run_reads_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "typed");
    let with_input = |subcommand, words: &[&str]| {
        let input = File::open(sandbox.path("input")).unwrap();
        finish(sandbox.heddle(subcommand).args(["-cp", &CLASSES]).args(words).stdin(input))
    };
    assert_eq!(with_input("run", &["Echo", "--", "-cp", "a b"]).stdout, "-cp\na b\ntyped");
    with_input("check", &["--outcomes", "Echo", "--", "one"]).exits(0).prints("  \"one\\n\"\n");
}

#[test]
fn run_reports_a_deadlock_where_java_would_hang() {
    let run = finish(Sandbox::new().heddle("run").args(["-cp", &CLASSES, "WaitsForEver"]));
    run.exits(1).complains("deadlock: ").complains("WaitsForEver.java:");
}

#[test]
fn run_stops_at_what_is_unsupported() {
    let run = finish(Sandbox::new().heddle("run").args(["-cp", &CLASSES, "CallsNative"]));
    run.exits(4).complains("unsupported: ").complains("readSensor");
}
