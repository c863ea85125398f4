//! Selectors and filters: which classes to look into, and which of their tests to check.

mod mistakes;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use classpath::ClassPath;
use vm::Failure;
use wildmatch::WildMatch;

use crate::classes::{
    candidates_if, class_named_by, has_tests, is_junits, jar_of, looks_like_test, may_hold_tests,
    with_outer_classes,
};
use crate::error::Error;
use crate::files::absolute;
use crate::tags::TagExpression;
use crate::test::Test;

pub struct Selection {
    /// A `.java` file, all of whose tests count.
    pub(crate) source: Option<PathBuf>,
    /// TestNG's suite files, which take the place of a build's choice of classes.
    pub(crate) suites: Vec<PathBuf>,
    selectors: Vec<Selector>,
    filter: Filter,
}

/// What narrows the selected tests down.
pub struct Filter {
    /// If there are any, a test's tags must fit one.
    pub included_tags: Vec<TagExpression>,
    pub excluded_tags: Vec<TagExpression>,
    pub shard: Option<Shard>,
}

pub struct Selector {
    text: String,
    class: String,
    method: Option<WildMatch>,
}

/// One of `count` parts, counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Selection {
    pub fn new(words: Vec<String>, filter: Filter) -> Result<Self, Error> {
        words.iter().try_for_each(|word| mistakes::require_well_formed(word))?;
        let (suites, words): (Vec<_>, Vec<_>) = words.into_iter().partition(|it| is_suite_file(it));
        let suites = suites.iter().map(|file| absolute(file.as_ref())).collect::<Result<_, _>>()?;
        let (sources, names): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|it| it.ends_with(".java"));
        if sources.len() > 1 || !sources.is_empty() && !names.is_empty() {
            return Err(Error::bad_input(
                "a .java file must be the only selector; compile the tests and use -cp for more",
            ));
        }
        let name =
            |word: String| if word.ends_with(".class") { class_named_by(&word) } else { word };
        let selectors = names.into_iter().map(name).map(Selector::new);
        let source = sources.first().map(|file| absolute(Path::new(file))).transpose()?;
        Ok(Self { source, suites, selectors: selectors.collect(), filter })
    }

    /// Those to look into, of the classes that a build or a suite file has chosen. A selector that
    /// spells out another adds it, if `may_add` agrees.
    pub(crate) fn classes_among(
        &self,
        chosen: &BTreeSet<String>,
        may_add: &dyn Fn(&str) -> bool,
    ) -> Vec<String> {
        let is_selected = |class: &&String| {
            self.selectors.is_empty() || self.selectors.iter().any(|it| it.has_class(class))
        };
        let named = self.selectors.iter().filter(|it| it.is_name() && may_add(&it.class));
        let found = chosen.iter().filter(|class| may_hold_tests(class)).filter(is_selected);
        Vec::from_iter(BTreeSet::from_iter(found.chain(named.map(|it| &it.class)).cloned()))
    }

    /// The classes to look into on a class path. A glob searches its folders and the classes that
    /// `is_user_code` names. If it finds no test there, it searches the jars that have tests.
    pub(crate) fn classes_in(
        &self,
        class_path: &ClassPath,
        is_user_code: &dyn Fn(&str) -> bool,
    ) -> Vec<String> {
        let everything = [Selector::new("*".to_owned())];
        let selectors = if self.selectors.is_empty() { &everything[..] } else { &self.selectors };
        let (named, mut globs): (Vec<_>, Vec<_>) = selectors.iter().partition(|it| it.is_name());
        let mut classes: Vec<String> = named.iter().map(|it| it.class.clone()).collect();
        if !globs.is_empty() {
            classes.extend(candidates_if(class_path, &|class, listed| {
                matches_any(&globs, class) && (listed.is_in_folder || is_user_code(class))
            }));
        }
        globs.retain(|glob| {
            !classes.iter().any(|class| glob.has_class(class) && looks_like_test(class_path, class))
        });
        if !globs.is_empty() {
            let tests = candidates_if(class_path, &|class, listed| {
                !listed.is_in_folder && matches_any(&globs, class) && has_tests(class_path, class)
            });
            let jars: HashSet<_> = tests.iter().filter_map(|it| jar_of(class_path, it)).collect();
            // A jar that has one may have tests that only JUnit can tell.
            classes.extend(candidates_if(class_path, &|class, listed| {
                jars.contains(listed.entry)
                    && matches_any(&globs, class)
                    && !is_junits(&listed.name)
                    && looks_like_test(class_path, class)
            }));
            classes.extend(tests);
        }
        classes.sort();
        classes.dedup();
        classes
    }

    /// For each jar that holds selected tests, one of `classes` that lies in it.
    pub(crate) fn one_class_of_each_jar(
        &self,
        class_path: &ClassPath,
        classes: &[String],
    ) -> Vec<String> {
        let mut jars = HashSet::new();
        let is_first = |class: &&String| {
            jar_of(class_path, class).is_some_and(|jar| {
                (self.names(class) || has_tests(class_path, class)) && jars.insert(jar)
            })
        };
        classes.iter().filter(is_first).cloned().collect()
    }

    /// Whether a selector spells out the class of a test, or this class.
    pub(crate) fn names(&self, test_or_class: &str) -> bool {
        let class = test_or_class.split('#').next().unwrap_or_default();
        self.source.is_some() || self.selectors.iter().any(|it| it.is_name() && it.has_class(class))
    }

    pub(crate) fn has_selectors(&self) -> bool {
        !self.selectors.is_empty()
    }

    pub(crate) fn included_tags(&self) -> &[TagExpression] {
        &self.filter.included_tags
    }

    /// Drops the selectors that match none of one module's tests, since they may be meant for
    /// another module. Tells whether any of those tests is selected.
    pub fn narrow_to(&mut self, tests: &[Test]) -> bool {
        let Filter { included_tags, excluded_tags, .. } = &self.filter;
        let has_any = (tests.iter())
            .any(|it| self.is_selected(it) && it.has_right_tags(included_tags, excluded_tags));
        self.selectors.retain(|selector| tests.iter().any(|test| selector.matches(test)));
        has_any
    }

    /// The selected tests. Each selector must match one, and the tags must leave one.
    pub fn choose(&self, tests: &[Test]) -> Result<Vec<Test>, Error> {
        self.require_matches(tests)?;
        let Filter { included_tags, excluded_tags, .. } = &self.filter;
        let tagged: Vec<&Test> =
            tests.iter().filter(|test| test.has_right_tags(included_tags, excluded_tags)).collect();
        let selected: Vec<&Test> =
            tagged.iter().copied().filter(|it| self.is_selected(it)).collect();
        // A listing that has met a budget is a result, and no mistake of the user's.
        let is_hopeless = |it: &Failure| !matches!(it, Failure::Incomplete(_));
        if selected.iter().all(|test| test.obstacle.as_ref().is_some_and(is_hopeless)) {
            let obstacle = selected.first().and_then(|test| test.obstacle.clone());
            let no_test = || Error::bad_input("--include-tag and --exclude-tag leave no test");
            return Err(obstacle.map_or_else(no_test, Error::from));
        }
        let Shard { number, count } = self.filter.shard.unwrap_or(Shard { number: 1, count: 1 });
        let in_shard = selected.into_iter().skip(number - 1).step_by(count);
        let mut chosen: Vec<Test> = in_shard.flat_map(|test| self.parts_of(test)).collect();
        // As in JUnit, a test that a filter leaves out does not run before the others either.
        let running: HashSet<&String> = tagged.iter().map(|test| &test.found.id).collect();
        for test in &mut chosen {
            test.found.predecessors.retain(|id| running.contains(id));
        }
        Ok(chosen)
    }

    /// Refuses a selector that no class fits, before any framework is started. `tests` are the
    /// classes that the user may have meant.
    pub(crate) fn require_classes(
        &self,
        class_path: &ClassPath,
        tests: impl IntoIterator<Item = String>,
    ) -> Result<(), Error> {
        let has_class = |selector: &Selector| match selector.is_name() {
            true => !matches!(class_path.find_class(&selector.class.replace('.', "/")), Ok(None)),
            false => (class_path.list_classes(usize::MAX))
                .any(|listed| selector.has_class(&listed.name.replace('/', "."))),
        };
        match self.selectors.iter().find(|it| !has_class(it)) {
            Some(idle) => Err(mistakes::no_class(idle, tests.into_iter().collect())),
            None => Ok(()),
        }
    }

    fn require_matches(&self, tests: &[Test]) -> Result<(), Error> {
        let matched = |selector: &&Selector| tests.iter().any(|test| selector.matches(test));
        if let Some(idle) = self.selectors.iter().find(|it| !matched(it)) {
            return Err(mistakes::no_test(idle, tests));
        }
        if tests.is_empty() {
            return Err(Error::bad_input(
                "no tests were found; -cp must hold the compiled tests, and their JUnit, TestNG or jcstress",
            ));
        }
        Ok(())
    }

    fn is_selected(&self, test: &Test) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|it| it.matches(test))
    }

    /// A selected test, once for each invocation that is chosen, unless all are.
    fn parts_of(&self, test: &Test) -> Vec<Test> {
        if self.selectors.is_empty() || self.selectors.iter().any(|it| it.matches_whole(test)) {
            return vec![test.clone()];
        }
        let mut chosen: Vec<_> =
            self.selectors.iter().filter_map(|it| test.invocation_named(&it.text)).collect();
        chosen.sort();
        chosen.dedup_by(|inner, outer| inner.starts_with(outer));
        chosen.into_iter().map(|invocation| Test { invocation, ..test.clone() }).collect()
    }
}

/// `pkg.xml` could be a class, but not one that follows the conventions.
fn is_suite_file(word: &str) -> bool {
    word.ends_with(".xml") && !word.contains('#')
}

fn matches_any(globs: &[&Selector], class: &str) -> bool {
    globs.iter().any(|glob| glob.has_class(class))
}

impl Selector {
    pub fn new(text: String) -> Self {
        let (class, method) =
            text.split_once('#').map_or((&text[..], None), |(class, method)| (class, Some(method)));
        Self { class: class.replace('/', "."), method: method.map(WildMatch::new), text }
    }

    fn is_name(&self) -> bool {
        !self.class.contains(['*', '?'])
    }

    /// Whether it names the class, or one that the class is nested in.
    fn has_class(&self, class: &str) -> bool {
        let pattern = WildMatch::new(&self.class);
        with_outer_classes(class).any(|name| pattern.matches(name))
    }

    fn matches(&self, test: &Test) -> bool {
        self.matches_whole(test) || test.invocation_named(&self.text).is_some()
    }

    /// A suite stands for its members. Any method may be in a class that cannot be listed.
    fn matches_whole(&self, test: &Test) -> bool {
        self.matches_name(&test.name)
            || self.has_class(&test.found_in)
                && (test.obstacle.is_some() || self.has_method(&test.name))
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.has_class(name.split('#').next().unwrap_or(name)) && self.has_method(name)
    }

    /// Whether it spells out this main class, this test, or the method of this invocation.
    pub fn is_only_for(&self, name: &str) -> bool {
        name.strip_prefix(&self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
    }

    fn has_method(&self, test: &str) -> bool {
        let method = test.split_once('#').map_or("", |parts| parts.1);
        let unnumbered = method.split('[').next().unwrap_or(method);
        self.method.as_ref().is_none_or(|it| it.matches(method) || it.matches(unnumbered))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/');
        let numbers = numbers.and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("expected a part and the number of parts, from 1/8 to 8/8 for eight"),
        }
    }
}
