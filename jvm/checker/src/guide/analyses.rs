//! Keeps what has been worked out about the code, for all the workers and tests of one program.

use coverage::{used_classes, user_class};
use execution::Execution;
use rustc_hash::FxHashSet;
use vm::{ClassRef, Program, Shared};

use super::budget::AnalysisBudget;
use super::distance::Distances;
use super::goal::Goals;
use super::targets::Targets;

#[derive(Default)]
pub(crate) struct Analyses {
    /// The binary names of classes that have not run yet, but will.
    expected: Vec<String>,
    distances: Latest<(Targets, usize), Distances>,
    goals: Latest<Targets, Goals>,
}

/// An analysis with the options that it was made for, and the names of the classes that it knows.
struct Latest<Options, T>(Shared<Option<(Options, FxHashSet<&'static str>, T)>>);

impl Analyses {
    pub fn for_classes(expected: Vec<String>) -> Self {
        Self { expected, ..Self::default() }
    }

    /// `None` if the budgets have no room for the work.
    pub(super) fn distances(
        &self,
        Execution { vm, rules }: &Execution,
        targets: &Targets,
        depth: usize,
    ) -> Option<Distances> {
        let (program, budget) = (vm.program, &mut AnalysisBudget(rules.budget.meter.clone()));
        self.distances.get(program, (targets.clone(), depth), || {
            let expected = self.expected.iter();
            let expected = expected.filter_map(|it| user_class(program, &it.replace('.', "/")));
            let classes = targets.classes(program, expected);
            let distances =
                Distances::new(program, rules.facts(), targets, &classes, depth, budget)?;
            Some((classes, distances))
        })
    }

    /// The same for the goals. Only a few are kept, so they come from the classes that have run.
    pub(super) fn goals(
        &self,
        Execution { vm, rules }: &Execution,
        targets: &Targets,
    ) -> Option<Goals> {
        let budget = &mut AnalysisBudget(rules.budget.meter.clone());
        self.goals.get(vm.program, targets.clone(), || {
            let classes = targets.classes(vm.program, []);
            let goals = Goals::new(vm.program, rules.facts(), targets, &classes, budget)?;
            Some((classes, goals))
        })
    }
}

impl<Options: PartialEq, T: Clone> Latest<Options, T> {
    /// A copy. It is made again only for other options, or if a class has run that it does not know.
    fn get(
        &self,
        program: &Program,
        options: Options,
        make: impl FnOnce() -> Option<(Vec<ClassRef>, T)>,
    ) -> Option<T> {
        let mut latest = self.0.lock();
        let serves = latest.as_ref().is_some_and(|(made_for, known, _)| {
            // The class of a lambda only passes a call on.
            let is_known = |class: &ClassRef| class.is_hidden() || known.contains(class.name);
            *made_for == options && used_classes(program).iter().all(is_known)
        });
        if !serves {
            let (classes, analysis) = make()?;
            tracing::debug!(
                kind = std::any::type_name::<T>(),
                classes = classes.len(),
                "analysed the code"
            );
            *latest = Some((options, classes.iter().map(|class| class.name).collect(), analysis));
        }
        latest.as_ref().map(|(.., analysis)| analysis.clone())
    }
}

impl<Options, T> Default for Latest<Options, T> {
    fn default() -> Self {
        Self(Shared::default())
    }
}
