//! Sources, and the other files that users type, in encodings other than UTF-8.

use std::fs;

use crate::{CLASSES, Sandbox, main_class};

const LINE: &str = "assert false : \"café\";";

fn source() -> String {
    format!("package shop;\n{}", main_class("Main", &format!("\n{LINE}\n")))
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn utf_16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_source_gets_one_line_and_is_read_as_that_says() {
    let marked = format!("\u{feff}{}", source());
    for (bytes, name) in [
        (latin_1(&source()), "ISO-8859-1"),
        (utf_16(&marked, u16::to_le_bytes), "UTF-16"),
        (utf_16(&marked, u16::to_be_bytes), "UTF-16"),
        (utf_16(&source(), u16::to_le_bytes), "UTF-16LE"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("shop/Main.java", bytes);
        let refused = sandbox.call("check shop/Main.java");
        refused.exits(2).complains("not in the encoding UTF-8");
        refused.complains(&format!("`--encoding {name}`"));
        assert_eq!(refused.stderr.lines().count(), 1, "{}", refused.stderr);

        let check = sandbox.call(&format!("check --encoding {name} shop/Main.java"));
        check.exits(1).prints("AssertionError: café").prints(LINE);
        sandbox.call("replay heddle-out/shop.Main.trace.json").exits(1).prints(LINE);
    }
}

#[test]
fn the_line_names_the_source_that_is_at_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("Main.java", main_class("Main", "System.out.println(Menu.DRINK);"));
    sandbox.write("Menu.java", latin_1("class Menu {\nstatic String DRINK = \"café\"; }"));
    sandbox.call("run Main.java").exits(2).complains("Menu.java:2: the source is not in");
    sandbox.call("run -encoding latin-1 Main.java").exits(0).prints("café");
    sandbox.call("run --encoding UTF-16 Main.java").exits(2).complains("`--encoding UTF-8`");
    sandbox.call("run --encoding klingon Main.java").exits(2).complains("such as UTF-8");
}

#[test]
fn a_stray_character_is_no_matter_of_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("Main.java", main_class("Main", "\0"));
    sandbox.call("check Main.java").exits(2).complains("illegal character");
}

#[test]
fn heddle_toml_names_the_encoding_and_a_replay_may_name_another() {
    let sandbox = Sandbox::new();
    sandbox.write("shop/Main.java", latin_1(&source()));
    sandbox.write("heddle.toml", "[defaults]\nencoding = 'windows-1252'\n");
    sandbox.call("check shop/Main.java").exits(1).prints(LINE);
    fs::remove_file(sandbox.path("heddle.toml")).unwrap();
    sandbox.call("replay heddle-out/shop.Main.trace.json").exits(1).prints(LINE);
    sandbox.write("shop/Main.java", source());
    sandbox.call("replay --encoding UTF-8 heddle-out/shop.Main.trace.json").exits(1).prints(LINE);
}

#[test]
fn a_source_that_is_only_shown_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("shop/Main.java", latin_1(&source()));
    sandbox.jdk_tool("javac", "-g -encoding ISO-8859-1 shop/Main.java");
    sandbox.call("check shop.Main").exits(1).complains("Main.java:3: ").complains("--encoding");
    let told = sandbox.call("check --encoding ISO8859_1 shop.Main");
    assert_eq!(told.exits(1).prints(LINE).stderr, "");
}

#[test]
fn a_file_of_arguments_is_never_misread() {
    let sandbox = Sandbox::new();
    let line = format!("-cp '{}' Echo -- café", *CLASSES);
    let marked = format!("\u{feff}{line}");
    let commented = [latin_1("# café\n"), line.clone().into_bytes()].concat();
    for bytes in [utf_16(&marked, u16::to_le_bytes), marked.into_bytes(), commented] {
        sandbox.write("arguments", bytes);
        sandbox.call("run @arguments").exits(0).prints("café");
    }
    sandbox.write("arguments", latin_1(&line));
    sandbox.call("run @arguments").exits(2).complains("save the file as UTF-8");
}

#[test]
fn settings_that_are_mistyped_name_the_cause() {
    let sandbox = Sandbox::new();
    for (file, bytes, cause) in [
        ("a.jpf", "target = \"Echo\"".into(), "a.jpf:1: target: \"Echo\" is no class name"),
        ("a.jpf", "target = Echo # ours".into(), "a comment needs a line of its own"),
        ("a.jpf", utf_16("target = Echo", u16::to_le_bytes), "save the file as UTF-8"),
        ("heddle.toml", latin_1("# café"), "save the file as UTF-8"),
        ("heddle.toml", "[defaults]\nseed\u{a0}= 1".into(), "U+00A0, so type a plain space"),
        ("heddle.toml", "[defaults]\nraces = “off”".into(), "U+201C, so type a plain quote"),
    ] {
        sandbox.write(file, bytes);
        sandbox.call("check a.jpf").exits(2).complains(cause);
    }
}
