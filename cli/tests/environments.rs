//! The working directory and the variables belong to a check, not to the process.

#[allow(dead_code)]
mod common;

use std::sync::Barrier;
use std::{fs, thread};

use checker::{CheckOptions, Checker};
use classpath::{ClassPath, Jdk};
use mc_core::strategy::{Dfs, Sweep};
use mc_core::{Conclusion, Options, Portfolio, search};
use vm::{Environment, Launch};

#[test]
fn two_checks_at_once_each_see_their_own_directory_and_variables() {
    let classes = common::classes(&test_programs::cases("command-line").unwrap(), None);
    let both_are_ready = Barrier::new(2);
    let check = |owner: &str, zone: &str| {
        let folder = tempfile::tempdir().unwrap();
        let directory = folder.path().canonicalize().unwrap();
        fs::write(directory.join("owner.txt"), owner).unwrap();
        let environment = Environment {
            working_directory: Some(directory.clone()),
            variables: [("OWNER".into(), owner.into()), ("TZ".into(), zone.into())].into(),
        };
        let jdk = Jdk::locate(None).unwrap();
        let class_path = ClassPath::open(&[classes.clone().into()], jdk.release()).unwrap();
        let launch = Launch { environment, ..Launch::plain(jdk, class_path, "ShowsEnvironment") };
        let options = CheckOptions { outcomes: true, ..CheckOptions::default() };
        let checker = Checker::new(launch, runtime_stubs::library(), options);

        both_are_ready.wait();
        let mut checker = checker.unwrap();
        let portfolio = Portfolio::of(Sweep::new(Box::new(Dfs::default())));
        let report = search(&mut checker, portfolio, &Options::default());
        assert_eq!(report.conclusion, Conclusion::Exhausted);
        let directory = directory.display();
        let expected = format!("2 {owner}\n{zone}\n{directory}\n{directory}\n[{owner}]\n");
        assert_eq!(Vec::from_iter(checker.observations().outcomes), [expected]);
    };
    thread::scope(|scope| {
        scope.spawn(|| check("first", "Asia/Tokyo"));
        scope.spawn(|| check("second", "Europe/Oslo"));
    });
}
