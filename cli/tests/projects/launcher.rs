//! How the jar of a release finds its executable, and where it unpacks it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::repository::write_script;
use crate::{JAR, JDK, Sandbox, assert_has, finish};

const ASKS_FOR_THE_VERSION: &str = r#"class Version {
    public static void main(String[] words) throws Exception {
        try (var command = new heddle.launcher.Command(null)) {
            command.run(java.util.List.of("--version"), System.out::println);
        }
    }
}"#;
const ON_A_MAC: [&str; 2] = ["-Dos.name=Mac OS X", "-Dos.arch=aarch64"];

/// All that is printed, on a machine whose home, `PATH` and cache lie in the sandbox.
fn version(sandbox: &Sandbox, properties: &[&str]) -> String {
    fs::write(sandbox.path("Version.java"), ASKS_FOR_THE_VERSION).unwrap();
    let mut java = sandbox.command(JDK.tool("java").unwrap());
    java.args(["-XX:TieredStopAtLevel=1", "-Duser.home=.", "-cp", &JAR]).args(properties);
    java.arg("Version.java").env_remove("HEDDLE").env("PATH", sandbox.path("path"));
    let finished = finish(java.env("HEDDLE_CACHE_DIR", sandbox.path("cache")));
    finished.stdout + &finished.stderr
}

fn unpacked(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path("cache/bin")).unwrap().map(|it| it.unwrap().path()).collect()
}

#[test]
fn the_executable_of_the_platform_is_unpacked_for_its_owner_alone() {
    let sandbox = Sandbox::new();
    write_script(&sandbox.path("path/heddle"), "echo installed");
    assert_eq!(version(&sandbox, &ON_A_MAC), "heddle for a Mac\n");
    let [file] = &unpacked(&sandbox)[..] else { panic!("{:?}", unpacked(&sandbox)) };
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    write_script(file, "echo damaged");
    assert_eq!(version(&sandbox, &ON_A_MAC), "heddle for a Mac\n");

    fs::remove_file(file).unwrap();
    fs::set_permissions(sandbox.path("cache"), PermissionsExt::from_mode(0o777)).unwrap();
    assert_eq!(version(&sandbox, &ON_A_MAC), "heddle for a Mac\n");
    assert_eq!(unpacked(&sandbox), [] as [PathBuf; 0], "others can write in the cache");
}

#[test]
fn another_platform_is_told_the_way_out() {
    let sandbox = Sandbox::new();
    let refusal = version(&sandbox, &["-Dos.name=Linux", "-Dos.arch=riscv64"]);
    assert_has(&refusal, "no executable for linux-riscv64, and none is installed. Install it with");
    let too_old = version(&sandbox, &["-Dos.name=Linux", "-Dos.arch=s390x"]);
    assert_has(&too_old, "it does not run here: GLIBC_9 not found");

    write_script(&sandbox.path("path/heddle"), "echo installed");
    assert_eq!(version(&sandbox, &["-Dos.arch=riscv64"]), "installed\n");
}
