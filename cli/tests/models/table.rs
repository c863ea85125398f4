//! Every entry of the table of models is exercised by some scenario.

use std::collections::BTreeSet;
use std::env::split_paths;
use std::path::{Path, PathBuf};

use checker::{Booted, CheckOptions};
use classfile::ClassFile;
use classpath::{ClassPath, Jdk};
use execution::Timeouts;
use libtest_mimic::Trial;
use mc_core::strategy::{Dfs, Sweep};
use mc_core::{Conclusion, Options, Portfolio, search};
use runtime_stubs::{MODELS, named_methods};
use vm::Launch;

use crate::common::JDK;
use crate::{CASES, CLASSES, jars, scenarios};

const LIBRARIES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/models/libraries/Libraries.java");
const LIBRARY_SCENARIOS: [&str; 6] =
    ["called", "stubbed", "stamped", "stampRead", "logged", "stopped"];

/// Other versions of the libraries have these.
const ABSENT: [&str; 2] = [
    "ch/qos/logback/core/status/StatusBase.getDate",
    "org/mockito/internal/creation/bytebuddy/MockMethodInterceptor.doIntercept",
];

pub fn trials() -> impl Iterator<Item = Trial> {
    let tests: [(&str, fn()); 2] = [
        ("table::each_entry_is_used_and_invalidated", each_entry_is_used_and_invalidated),
        ("table::the_jars_have_what_it_names", the_jars_have_what_it_names),
    ];
    tests.into_iter().map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    })
}

fn each_entry_is_used_and_invalidated() {
    let mut seen = Seen::default();
    let mut booted = boot(&[CLASSES.as_str().into()], "Scenarios");
    for scenario in CASES.iter().flat_map(scenarios).filter(|it| it.words[0] != "swallows") {
        let timeouts = if scenario.has_any_timeout() { Timeouts::Any } else { Timeouts::default() };
        seen.check(&mut booted, &scenario.argument(), timeouts);
    }
    let classes = jars::compile("models", &[], &[LIBRARIES.into()]);
    for scenario in LIBRARY_SCENARIOS {
        // The classes that Mockito defines would outlast their check.
        let mut booted = boot(&with_jars(&classes), "Libraries");
        seen.check(&mut booted, scenario, Timeouts::default());
    }

    let mut gaps = Vec::new();
    for model in MODELS {
        let name = model.name();
        if !seen.relied_on.contains(name) {
            gaps.push(format!("no scenario's proof rests on {name}"));
        }
        match (seen.invalidated.contains(name), model.is_never_invalidated()) {
            (false, false) => gaps.push(format!("no scenario invalidates {name}")),
            (true, true) => gaps.push(format!("{name} is invalidated, against its entry")),
            _ => {}
        }
    }
    assert!(gaps.is_empty(), "{gaps:#?}");
}

fn the_jars_have_what_it_names() {
    let class_path = ClassPath::open(&jars::JARS, JDK.release()).unwrap();
    let mut missing = BTreeSet::new();
    for methods in named_methods().filter(|it| !it.is_of_jdk()) {
        if methods.is_of_many_classes() {
            let mut classes = class_path.list_classes(usize::MAX);
            assert!(classes.any(|class| methods.includes_class(&class.name)), "{methods:?}");
            continue;
        }
        let class = class_path.find_class(methods.class).unwrap();
        let file = class.map(|class| ClassFile::parse(class.bytes).unwrap());
        let names = methods.presence_in(file.as_ref()).into_iter();
        missing.extend(names.filter(|(_, is_there)| !is_there).map(|(name, _)| name));
    }
    assert_eq!(missing, ABSENT.map(str::to_owned).into());
}

/// The names of assumptions, over all checks so far.
#[derive(Default)]
struct Seen {
    /// Those that a check took and kept to its end.
    relied_on: BTreeSet<&'static str>,
    invalidated: BTreeSet<&'static str>,
}

impl Seen {
    fn check(&mut self, booted: &mut Booted, argument: &str, timeouts: Timeouts) {
        let mut options = CheckOptions::default();
        options.semantics.timeouts = timeouts;
        let checked = booted.check(argument, options, |checker| {
            let portfolio = Portfolio::of(Sweep::new(Box::<Dfs>::default()).pruning());
            (search(checker, portfolio, &Options::default()).conclusion, checker.observations())
        });
        let (conclusion, observations) = checked.unwrap();
        assert!(matches!(conclusion, Conclusion::Exhausted), "{argument}: {conclusion:?}");
        let invalidated = observations.assumptions_invalidated;
        self.relied_on.extend(observations.assumptions_used.difference(&invalidated));
        self.invalidated.extend(invalidated);
    }
}

fn boot(entries: &[PathBuf], main_class: &str) -> Booted {
    let jdk = Jdk::locate(None).unwrap();
    let class_path = ClassPath::open(entries, jdk.release()).unwrap();
    Booted::new(Launch::plain(jdk, class_path, main_class), runtime_stubs::library()).unwrap()
}

fn with_jars(classes: &Path) -> Vec<PathBuf> {
    split_paths(&jars::class_path(classes)).collect()
}
