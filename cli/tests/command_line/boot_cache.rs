//! The cache of booted JDKs changes nothing but the time.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::{CLASSES, JDK, Sandbox, finish};

impl Sandbox {
    /// Heddle with a cache of this sandbox's own. Spaces divide the words of `line`.
    fn caching(&self, line: &str) -> Command {
        let (subcommand, words) = line.split_once(' ').unwrap();
        let mut command = self.heddle(subcommand);
        command.env("HEDDLE_CACHE_DIR", self.path("cache")).env_remove("HEDDLE_NO_CACHE");
        command.args(["-cp", &CLASSES]).args(words.split(' '));
        command
    }

    fn cache_files(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("cache")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    #[track_caller]
    fn cache_file(&self) -> PathBuf {
        let [file] = self.cache_files().try_into().unwrap();
        file
    }

    /// A file that is rebuilt gets another.
    #[track_caller]
    fn cache_inode(&self) -> u64 {
        self.cache_file().metadata().unwrap().ino()
    }
}

#[track_caller]
fn output(command: &mut Command) -> String {
    finish(command).exits(0).stdout.clone()
}

#[test]
fn a_run_is_the_same_cold_warm_and_without_the_cache() {
    let sandbox = Sandbox::new();
    let run = || sandbox.caching("run -Dgiven=yes ShowsLaunch");
    let uncached = output(run().env("HEDDLE_NO_CACHE", "1"));
    assert!(!sandbox.path("cache").exists());
    assert_eq!(output(&mut run()), uncached);
    let inode = sandbox.cache_inode();
    assert_eq!(output(&mut run()), uncached);
    assert_eq!(sandbox.cache_inode(), inode);
}

#[test]
fn a_check_is_the_same_cold_and_warm_and_its_trace_replays_with_either() {
    let sandbox = Sandbox::new();
    let check = || {
        let line = "check --json - --jobs 1 --seed 1 --keep-going --outcomes ShowsLaunch -- race";
        let json = finish(&mut sandbox.caching(line)).exits(1).stdout.clone();
        let mut result = serde_json::from_str::<Value>(&json).unwrap()["results"][0].take();
        // The text report ends with the time too.
        result["explanation"].take();
        let stats = result["stats"].as_object_mut().unwrap();
        stats.retain(|name, _| !name.ends_with("seconds") && name != "peak_memory_bytes");
        let trace = result["violations"][0]["trace"].as_str().unwrap();
        (fs::read_to_string(sandbox.path(trace)).unwrap(), result)
    };
    let cold = check();
    let inode = sandbox.cache_inode();
    assert_eq!(check(), cold);
    for is_off in ["0", "1"] {
        let mut replay = sandbox.heddle("replay");
        replay.env("HEDDLE_CACHE_DIR", sandbox.path("cache")).env("HEDDLE_NO_CACHE", is_off);
        finish(replay.arg(cold.1["violations"][0]["trace"].as_str().unwrap())).exits(1);
    }
    assert_eq!(sandbox.cache_inode(), inode);
}

/// So the file holds nothing of a program, its directory, its properties or its environment.
#[test]
fn every_program_and_command_writes_the_same_file() {
    let [first, second] = [(); 2].map(|()| Sandbox::new());
    output(first.caching("run -Dtoken=secret ShowsLaunch -- secret").env("TOKEN", "secret"));
    output(&mut second.caching("check --outcomes --spurious-wakeups ShowsLaunch"));
    let [first, second] = [first.cache_file(), second.cache_file()];
    assert_eq!(first.file_name(), second.file_name());
    assert!(fs::read(first).unwrap() == fs::read(second).unwrap());
}

#[test]
fn a_program_sees_its_own_launch_whoever_filled_the_cache() {
    let sandbox = Sandbox::new();
    output(&mut sandbox.caching("run -Dgiven=first ShowsLaunch"));
    sandbox.write("größer→/resource.txt", "");
    let folder = sandbox.path("größer→").canonicalize().unwrap();
    let class_path = format!("{}:{}", *CLASSES, folder.display());
    let shown = |properties: &[&str]| {
        let mut command = sandbox.heddle("run");
        command.env("HEDDLE_CACHE_DIR", sandbox.path("cache")).current_dir(&folder);
        command.args(["-cp", &class_path, "-Dgiven=x", "-Dgiven=second"]).args(properties);
        let text = output(command.args(["ShowsLaunch", "--", "a", "b"]));
        text.lines().filter(|line| !line.starts_with("hash")).map(String::from).collect::<Vec<_>>()
    };
    let warm = shown(&[]);
    let folder = folder.display();
    for line in [
        format!("java.class.path={class_path}"),
        format!("user.dir={folder}"),
        format!("file {folder}/x"),
        format!("path {folder}/x"),
        "sun.java.command=ShowsLaunch a b".to_owned(),
        "given=second".to_owned(),
        "resource true".to_owned(),
    ] {
        assert!(warm.contains(&line), "no {line:?} in {warm:#?}");
    }
    // This property has its usual value, but takes the boot that knows the program from the start.
    assert_eq!(shown(&["-Djava.io.tmpdir=/tmp"]), warm);
    assert_eq!(sandbox.cache_files().len(), 1);
}

#[test]
fn what_the_boot_depends_on_has_a_file_of_its_own() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("jdk/lib")).unwrap();
    for part in ["lib/modules", "conf"] {
        symlink(JDK.home().join(part), sandbox.path("jdk").join(part)).unwrap();
    }
    let mut files = 0;
    let mut expect = |options: &str, line: &str| {
        finish(&mut sandbox.caching(&format!("run {options} ShowsLaunch"))).exits(0).prints(line);
        files += 1;
        assert_eq!(sandbox.cache_files().len(), files, "after {options}");
    };
    expect("--processors 2", "processors 2");
    expect("--processors 3", "processors 3");
    expect("-Duser.language=fi", "locale fi");
    expect("--jdk jdk", "/jdk\n");
    let upgraded = format!("{}.0.999", JDK.release());
    sandbox.write("jdk/release", format!("JAVA_VERSION=\"{upgraded}\""));
    expect("--jdk jdk", &format!("java.vm.version={upgraded}"));
}

#[test]
fn a_damaged_file_is_rebuilt() {
    let sandbox = Sandbox::new();
    let expected = output(&mut sandbox.caching("run ShowsLaunch"));
    let file = sandbox.cache_file();
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&[][..], &whole[..whole.len() / 2], &flipped[..]] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(output(&mut sandbox.caching("run ShowsLaunch")), expected);
        assert!(fs::read(&file).unwrap() == whole);
    }
}

#[test]
fn what_another_user_can_write_is_not_used() {
    let sandbox = Sandbox::new();
    let is_hit = || {
        let run = finish(sandbox.caching("run ShowsLaunch").env("HEDDLE_LOG", "project=debug"));
        run.exits(0).stderr.contains("boot cache hit")
    };
    let set_mode = |path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    assert_eq!([is_hit(), is_hit()], [false, true]);
    for mode in [0o664, 0o646] {
        set_mode(sandbox.cache_file(), mode);
        assert_eq!([is_hit(), is_hit()], [false, true], "{mode:o}");
    }
    // The user gets a folder in it.
    set_mode(sandbox.path("cache"), 0o777);
    assert_eq!([is_hit(), is_hit()], [false, true]);
    let own = sandbox.cache_files().into_iter().find(|it| it.is_dir()).unwrap();
    set_mode(own, 0o777);
    assert_eq!([is_hit(), is_hit()], [false, false]);
}

#[test]
fn several_processes_fill_it_at_once() {
    let sandbox = Sandbox::new();
    let run = || output(&mut sandbox.caching("run ShowsLaunch"));
    let outputs = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(run)).map(|process| process.join().unwrap())
    });
    let inode = sandbox.cache_inode();
    let warm = run();
    assert!(outputs.iter().all(|cold| *cold == warm));
    assert_eq!(sandbox.cache_inode(), inode);
}

#[test]
fn a_folder_that_cannot_be_written_goes_unmentioned() {
    let sandbox = Sandbox::new();
    // Permissions would not stop root.
    sandbox.write("cache", "a file");
    let finished = finish(&mut sandbox.caching("run ShowsLaunch"));
    assert_eq!(finished.exits(0).prints("processors 2").stderr, "");
    assert_eq!(fs::read_to_string(sandbox.path("cache")).unwrap(), "a file");
}
