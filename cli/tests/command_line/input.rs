//! Input as people really have it works as the clean form does, or gets a message with the cause.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::{CLASSES, Finished, JDK, Sandbox, class_file, finish, main_class};

const FOLDER: &str = "Mes données/l'été 2";

/// As Notepad saves it.
fn from_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

impl Sandbox {
    /// In [`FOLDER`], and without a locale, as in a container. A `|` divides the words.
    fn call_far_away(&self, line: &str) -> Finished {
        let mut words = line.split('|');
        let mut heddle = self.heddle(words.next().unwrap());
        heddle.args(words).current_dir(self.path(FOLDER)).env("TMPDIR", self.path(FOLDER));
        finish(heddle.env("LC_ALL", "C"))
    }
}

#[test]
fn files_from_windows_in_a_folder_with_spaces_and_accents() {
    let sandbox = Sandbox::new();
    let write =
        |name: &str, text: &str| sandbox.write(&format!("{FOLDER}/{name}"), from_windows(text));
    let main =
        main_class("Crème", "\nSystem.out.println(Prix.DU_JOUR);\nassert false : \"brûlée\";");
    write("café/Crème.java", &format!("package café;\n{main}"));
    write("café/Prix.java", "package café;\nclass Prix { static String DU_JOUR = \"3 €\"; }\n");
    write(
        "heddle.toml",
        "[defaults]\nmax-time = \"30 s\"\nmax-memory = \"4GB\"\ntrace-dir = \"où ça\"\n",
    );

    sandbox.call_far_away("run|café/Crème.java").exits(1).prints("3 €").complains("Crème.java:4");
    let line = "assert false : \"brûlée\"; } }\n";
    sandbox.call_far_away("check|café/Crème.java").exits(1).prints("Crème.java:4").prints(line);
    let trace = "où ça/café.Crème.trace.json";
    write(trace, &fs::read_to_string(sandbox.path(FOLDER).join(trace)).unwrap());
    sandbox.call_far_away(&format!("replay|{trace}")).exits(1).prints(line).prints("3 €");
}

#[test]
fn a_class_path_with_spaces_accents_and_entries_that_are_empty_or_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("classes/Embrace.class", class_file("Embrace"));
    sandbox.jdk_tool("jar", "cf library.jar -C classes .");
    sandbox.write(&format!("{FOLDER}/Echo.class"), class_file("Echo"));
    fs::rename(sandbox.path("library.jar"), sandbox.path(FOLDER).join("à part.jar")).unwrap();

    let class_path = "-cp|gone:gone.jar:gone/*::à part.jar:";
    sandbox.call_far_away(&format!("run|{class_path}|Echo|--|été")).exits(0).prints("été");
    sandbox.call_far_away(&format!("check|{class_path}|Embrace.class")).exits(1).prints("deadlock");
    sandbox.call_far_away("replay|heddle-out/Embrace.trace.json").exits(1);
    sandbox.call_far_away("replay|-cp|:gone:*|heddle-out/Embrace.trace.json").exits(1);
    sandbox.call_far_away("check|-cp||--max-time|30|s|--max-memory|4GB|Echo").exits(0);
}

#[test]
fn sources_that_javac_cannot_find_by_name() {
    let sandbox = Sandbox::new();
    let main = main_class("Main", "System.out.println(new Till.Drawer().total * Coin.VALUE);");
    let sources = [
        ("Main.java", &main[..]),
        ("Till.java", "public class Till { static class Drawer { int total = 21; } }"),
        ("Money.java", "class Coin { static int VALUE = 2; }"),
        ("Unrelated.java", "class Unrelated { it does not compile }"),
    ];
    sources.iter().for_each(|(name, text)| sandbox.write(name, format!("package shop;\n{text}")));
    sandbox.write("Other.java", "package elsewhere; class Coin {}");
    sandbox.call("run Main.java").exits(0).prints("42");
}

#[test]
fn a_source_in_a_module_runs_on_the_class_path() {
    let sandbox = Sandbox::new();
    sandbox.write("src/module-info.java", "module shop { requires some.library; }");
    let main =
        main_class("Main", "heddle.Verify.interesting(false); System.out.println(Till.total);");
    sandbox.write("src/shop/Main.java", format!("package shop;\n{main}"));
    sandbox.write("src/shop/Till.java", "package shop; class Till { static int total = 42; }");
    sandbox.call("run src/shop/Main.java").exits(0).prints("42");
}

#[test]
fn multi_release_and_fat_jars() {
    let sandbox = Sandbox::new();
    // The class for the newest release that fits is the only one that can run.
    sandbox.write("fat/Embrace.class", "too old");
    sandbox.write("fat/META-INF/versions/17/Embrace.class", class_file("Embrace"));
    sandbox.write("fat/META-INF/versions/99/Embrace.class", "too new");
    sandbox.write("fat/BOOT-INF/classes/Echo.class", class_file("Echo"));
    sandbox.write("fat/module-info.class", "of some library");
    sandbox.write("fat/META-INF/MANIFEST.MF", "Main-Class: Embrace\r\nMulti-Release: true\r\n");
    zip(&sandbox, "fat", "fat.jar");
    // Such a jar can be started from a shell.
    let script = b"#!/bin/sh\nexec java -jar \"$0\"\n";
    sandbox.write("app.jar", [script, &fs::read(sandbox.path("fat.jar")).unwrap()[..]].concat());

    sandbox.call("run app.jar").prints("about to lock");
    sandbox.call("check app.jar").exits(1).prints("deadlock");
    sandbox.call("replay heddle-out/Embrace.trace.json").exits(1).prints("deadlock");
    sandbox.call("check -cp app.jar Echo").exits(2).complains("under BOOT-INF/classes");
}

/// `jar` would refuse classes that it cannot read.
fn zip(sandbox: &Sandbox, folder: &str, jar: &str) {
    let mut archive = zip::ZipWriter::new(fs::File::create(sandbox.path(jar)).unwrap());
    let mut pending = vec![sandbox.path(folder)];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let name = path.strip_prefix(sandbox.path(folder)).unwrap().to_str().unwrap();
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::copy(&mut fs::File::open(&path).unwrap(), &mut archive).unwrap();
        }
    }
    archive.finish().unwrap();
}

#[test]
fn a_jdk_behind_a_link_or_a_script() {
    let sandbox = Sandbox::new();
    let java = JDK.tool("java").unwrap();
    sandbox.write("shims/java", format!("#!/bin/sh\nexec '{}' \"$@\"\n", java.display()));
    fs::set_permissions(sandbox.path("shims/java"), Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(sandbox.path("links")).unwrap();
    symlink(JDK.home(), sandbox.path("mon JDK")).unwrap();
    symlink("../mon JDK/bin/java", sandbox.path("links/java")).unwrap();

    let ways: [&dyn Fn(&mut Command) -> &mut Command; 4] = [
        &|heddle| heddle.args(["--jdk", "mon JDK/"]),
        &|heddle| heddle.env("JAVA_HOME", sandbox.path("mon JDK")),
        &|heddle| heddle.env("PATH", sandbox.path("links")),
        &|heddle| heddle.env("PATH", sandbox.path("shims")),
    ];
    for way in ways {
        let call = |subcommand, words: &[&str]| {
            finish(
                way(sandbox.heddle(subcommand).env_remove("JAVA_HOME").env("PATH", "")).args(words),
            )
        };
        call("run", &["-cp", &CLASSES, "Echo"]).exits(0);
        call("check", &["-cp", &CLASSES, "Embrace"]).exits(1);
        call("replay", &["heddle-out/Embrace.trace.json"]).exits(1);
    }
}

#[test]
fn a_runtime_without_a_compiler_serves_for_all_but_sources() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("jre")).unwrap();
    for part in ["lib", "conf"] {
        symlink(JDK.home().join(part), sandbox.path("jre").join(part)).unwrap();
    }
    sandbox.check("--jdk jre Embrace").0.exits(1);
    sandbox.call("replay heddle-out/Embrace.trace.json").exits(1);
    sandbox.write("Main.java", main_class("Main", ""));
    for subcommand in ["check", "run"] {
        let refused = sandbox.call(&format!("{subcommand} --jdk jre Main.java"));
        refused.exits(2).complains("has no bin/javac").complains("full JDK");
    }
}
