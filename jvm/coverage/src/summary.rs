//! Turns the marks on the code into a report.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use classfile::code::{Decision, Next};
use vm::{ClassRef, MethodRef, Program};

use crate::classes::{listed_classes, referenced_classes, used_classes};
use crate::report::{
    ClassCoverage, ConditionCoverage, Coverage, DecisionCoverage, MethodCoverage, StatementCoverage,
};
use crate::tally::{DecisionTally, Tally};

impl Coverage {
    /// What has run in all executions so far. This reads the class path.
    pub fn of(program: &Program) -> Self {
        Self::with(program, listed_classes)
    }

    /// The same for only the classes that have run, and those that they name.
    pub fn of_referenced(program: &Program) -> Self {
        Self::with(program, |_| Vec::new())
    }

    fn with(program: &Program, other_classes: fn(&Program) -> Vec<ClassRef>) -> Self {
        // A loader of the program's may have defined a class more than once.
        let mut referenced = used_classes(program);
        referenced.extend(referenced_classes(program, referenced.clone()));
        let classes = referenced.into_iter().map(|class| (class, true));
        let mut classes: Vec<_> =
            classes.chain(other_classes(program).into_iter().map(|class| (class, false))).collect();
        classes.sort_by_key(|(class, _)| class.id);
        classes.dedup_by_key(|(class, _)| class.id);

        let mut coverage = Self::default();
        for (class, is_referenced) in classes {
            let methods: Vec<_> = class.methods().iter().filter_map(of_method).collect();
            if !methods.is_empty() {
                let of_class = ClassCoverage { source: source_path(class), is_referenced, methods };
                coverage.add(class.name.replace('/', "."), of_class);
            }
        }
        coverage
    }
}

/// How many ops of the user's code have run. This is much cheaper than a report.
pub fn reached_ops(program: &Program) -> usize {
    let methods = used_classes(program).into_iter().flat_map(|class| class.methods());
    let tallies = methods.filter(|it| it.has_been_called()).filter_map(|it| Tally::of(it.code()?));
    tallies.flat_map(|tally| tally.reached.iter()).filter(|mark| mark.load(Relaxed)).count()
}

fn source_path(class: ClassRef) -> String {
    match (class.file.as_ref().and_then(|file| file.source_file()), class.package()) {
        (Some(file), "") => file.to_owned(),
        (Some(file), package) => format!("{package}/{file}"),
        (None, _) => format!("{}.java", class.name.split('$').next().unwrap_or(class.name)),
    }
}

fn of_method(method: MethodRef) -> Option<MethodCoverage> {
    let body = method.code()?;
    let tally = Tally::of(body).filter(|tally| !tally.outline.statements.is_empty())?;
    let mut reached: Vec<bool> = tally.reached.iter().map(|it| it.load(Relaxed)).collect();
    reached[0] |= method.has_been_called();
    body.code.infer_reached(&mut reached);
    let offsets = body.code.bytecode_offsets.iter().zip(&reached).filter(|it| *it.1);
    let offsets = std::collections::BTreeSet::from_iter(offsets.map(|it| u32::from(*it.0)));
    let has_run = |range: &Range<u32>| offsets.range(range.clone()).next().is_some();

    let statements = tally.outline.statements.iter().map(|statement| StatementCoverage {
        line: statement.line,
        is_reached: has_run(&statement.offsets) || statement.copies.iter().any(has_run),
    });
    let decisions = tally.outline.decisions.iter().zip(&tally.decisions);
    let switches = tally.switches.iter().map(|switch| DecisionCoverage {
        line: method.line_at(switch.offset),
        outcomes: switch.arms.iter().map(|arm| arm.1.load(Relaxed) > 0).collect(),
        conditions: Vec::new(),
        combinations: Vec::new(),
    });
    Some(MethodCoverage {
        name: method.name.to_owned(),
        descriptor: method.descriptor.to_owned(),
        is_called: reached[0],
        statements: statements.collect(),
        decisions: decisions.map(|it| of_decision(method, it.0, it.1)).chain(switches).collect(),
    })
}

fn of_decision(method: MethodRef, decision: &Decision, tally: &DecisionTally) -> DecisionCoverage {
    let mut outcomes = vec![false; 2];
    let mut conditions = Vec::new();
    for (test, counts) in decision.tests.iter().zip(&tally.counts) {
        let taken = counts.each_ref().map(|count| count.load(Relaxed) > 0);
        for (way, is_taken) in test.ways.iter().zip(taken) {
            if let Next::Outcome(outcome) = way.next {
                outcomes[outcome] |= is_taken;
            }
        }
        conditions.push(ConditionCoverage { line: method.line_at(test.offset), outcomes: taken });
    }
    let paths = tally.paths.load(Relaxed);
    let combinations = (0..decision.paths).map(|path| paths >> path & 1 != 0).collect();
    DecisionCoverage { line: conditions[0].line, outcomes, conditions, combinations }
}
