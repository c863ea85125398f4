//! Compares `describe_null` with the messages of a real JVM.

use std::process::Command;

use classfile::ClassFile;
use classfile::code::{Code, describe_null};
use classpath::Jdk;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/classfile/NullMessages.java");

#[test]
fn with_local_names() {
    compare_with_java("-g");
}

#[test]
fn without_local_names() {
    compare_with_java("-g:none");
}

fn compare_with_java(debug_option: &str) {
    let (jdk, folder) = (Jdk::locate(None).unwrap(), tempfile::tempdir().unwrap());
    let run = |tool: &str, arguments: &[&str]| {
        let mut command = Command::new(jdk.tool(tool).unwrap());
        let output = command.args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("javac", &[debug_option, "-Xlint:all", "-Werror", "-d", ".", SOURCE]);
    let expected = run("java", &["-cp", ".", "NullMessages"]);
    assert!(expected.lines().count() > 30);

    let bytes = std::fs::read(folder.path().join("NullMessages.class")).unwrap();
    let class = ClassFile::parse(bytes.leak()).unwrap();
    let differences: Vec<_> = expected
        .lines()
        .filter_map(|line| {
            let (name, message) = line.split_once(' ').unwrap();
            let method = class.methods.iter().find(|method| method.name == name).unwrap();
            let offsets = Code::translate(&class, method).unwrap().bytecode_offsets;
            let ours =
                offsets.iter().rev().find_map(|&offset| describe_null(&class, method, offset));
            (ours.as_deref() != Some(message)).then_some((line, ours))
        })
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
}
