//! Which classes count as the user's, as the races that are reported show.

use std::fs;

use serde_json::Value;

use crate::{CLASSES, Sandbox};

/// Both classes have a race.
const APP: &str = r#"
package app;
public class Main {
    static int own;
    public static void main(String[] args) {
        new Thread(() -> { own = 1; lib.Counter.set(); }).start();
        own = 2;
        lib.Counter.set();
    }
}"#;

const LIBRARY: &str =
    "package lib; public class Counter { static int count; public static void set() { count++; } }";

/// Loads the application from the fat jar in which it lies, as Spring Boot's launcher does.
const LAUNCHER: &str = r#"
import java.io.*;
import java.util.zip.*;
public class Launcher extends ClassLoader {
    public static void main(String[] args) throws Exception {
        Launcher loader = new Launcher();
        loader.loadClass("lib.Counter");
        loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) args);
    }
    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        try {
            InputStream in = getSystemResourceAsStream("BOOT-INF/classes/" + file);
            if (in == null) {
                ZipInputStream jar = new ZipInputStream(getSystemResourceAsStream("BOOT-INF/lib/lib.jar"));
                while (!jar.getNextEntry().getName().equals(file)) {}
                in = jar;
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}"#;

const OWN: &str = "app.Main.own";
const LIBRARYS: &str = "lib.Counter.count";

impl Sandbox {
    fn with_application() -> Self {
        let sandbox = Self::new();
        for (file, source) in [("Main", APP), ("Counter", LIBRARY), ("Launcher", LAUNCHER)] {
            sandbox.write(&format!("{file}.java"), source);
        }
        sandbox.jdk_tool("javac", "-d classes Main.java Counter.java Launcher.java");
        sandbox.jdk_tool("jar", "cfe app.jar app.Main -C classes app");
        sandbox.jdk_tool("jar", "cf lib.jar -C classes lib");
        sandbox
    }

    #[track_caller]
    fn races(&self, line: &str) -> Vec<String> {
        let (check, result) = self.result("check", &Vec::from_iter(line.split(' ')));
        check.exits(0);
        let races = result["races"].as_array().unwrap().iter();
        let mut races: Vec<_> = races.map(|it| it["location"].as_str().unwrap().into()).collect();
        races.sort();
        races
    }
}

#[test]
fn the_jar_of_the_main_class_is_the_users_and_others_are_libraries() {
    let sandbox = Sandbox::with_application();
    sandbox.write("manifest", "Class-Path: app.jar lib.jar\n");
    sandbox.jdk_tool("jar", "cfm pathing.jar manifest");
    for line in [
        "-cp lib.jar:app.jar app.Main",
        "-cp * app/Main.class",
        "-cp pathing.jar app.Main",
        "-cp lib.jar app.jar",
    ] {
        assert_eq!(sandbox.races(line), [OWN], "{line}");
    }
    assert_eq!(sandbox.races("-cp * --user-code lib.* app.Main"), [OWN, LIBRARYS]);
}

#[test]
fn the_nested_jars_of_a_fat_jar_are_libraries() {
    let sandbox = Sandbox::with_application();
    for (from, to) in [
        ("classes/Launcher.class", "Launcher.class"),
        ("classes/app/Main.class", "BOOT-INF/classes/app/Main.class"),
        ("lib.jar", "BOOT-INF/lib/lib.jar"),
        // The launcher takes the application's own copy of a class first.
        ("app.jar", "BOOT-INF/lib/older-app.jar"),
        ("Main.java", "BOOT-INF/lib/not-a.jar"),
    ] {
        sandbox.write(&format!("fat/{to}"), fs::read(sandbox.path(from)).unwrap());
    }
    sandbox.jdk_tool("jar", "cfe fat.jar Launcher -C fat .");
    assert_eq!(sandbox.races("fat.jar"), [OWN]);
    assert_eq!(sandbox.races("--user-code lib.*,app.* fat.jar"), [OWN, LIBRARYS]);
}

#[test]
fn a_trace_keeps_its_own_notion_of_the_users_code() {
    let sandbox = Sandbox::with_application();
    let trace = "heddle-out/app.Main.trace.json";
    sandbox.call("check --races error -cp app.jar:lib.jar app.Main").exits(1).prints("own = ");
    fs::rename(sandbox.path("app.jar"), sandbox.path("app-2.jar")).unwrap();
    let replay = || sandbox.call(&format!("replay -cp app-2.jar:lib.jar {trace}"));
    replay().exits(1).prints("own = ");

    // The first release took that jar for a library, whose races are not reported.
    let mut json: Value = serde_json::from_slice(&fs::read(sandbox.path(trace)).unwrap()).unwrap();
    json["program"].as_object_mut().unwrap().remove("user_jars_of").unwrap();
    sandbox.write(trace, json.to_string());
    assert!(!replay().stdout.contains("own = "));
}

#[test]
fn a_glob_that_matches_no_class_is_refused() {
    let sandbox = Sandbox::new();
    let call = |line: &str| sandbox.call(&format!("{line} -cp {} Echo", *CLASSES));
    for subcommand in ["check", "run"] {
        call(&format!("{subcommand} --user-code Ec*")).exits(0);
        for glob in ["Ec", "com.acme.*", "java.util.*"] {
            let refusal = call(&format!("{subcommand} --user-code Ec*,{glob}"));
            refusal.exits(2).complains(&format!("--user-code '{glob}' matches no class"));
        }
    }
    // The file serves other programs too.
    sandbox.write("heddle.toml", "[defaults]\nuser-code = ['com.acme.*']");
    call("check").exits(0).complains("'com.acme.*' of heddle.toml matches no class");
}
