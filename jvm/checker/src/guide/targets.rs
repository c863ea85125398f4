//! The places that a search steers toward.

use classfile::MemberRef;
use classfile::code::{Op, Pc};
use coverage::{is_written, referenced_classes, used_classes, user_class};
use execution::{Facts, TestAssertion};
use explain::BadTarget;
use vm::{Body, ClassRef, Failure, Program};

use crate::options::SourceLine;

/// An op of the user's code.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub body: &'static Body,
    pub pc: Pc,
}

/// Those that the user has named. With none, every place that can fail is one.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Targets(Vec<Place>);

impl Targets {
    pub fn resolve(
        program: &Program,
        facts: &Facts,
        lines: &[SourceLine],
    ) -> Result<Self, Failure> {
        let mut places = Vec::new();
        for line in lines {
            let found = on_line(program, facts, line);
            places.extend(found.map_err(|why| why.failure(line))?);
        }
        Ok(Self(places))
    }

    /// The user's classes that can matter, by what has run so far and what is expected to.
    pub fn classes(
        &self,
        program: &Program,
        expected: impl IntoIterator<Item = ClassRef>,
    ) -> Vec<ClassRef> {
        let named = self.0.iter().map(|place| place.body.method.class);
        referenced_classes(program, used_classes(program).into_iter().chain(named).chain(expected))
    }

    pub fn places(&self, facts: &Facts, classes: &[ClassRef]) -> Vec<Place> {
        if self.0.is_empty() {
            bodies(classes).flat_map(written_ops).filter(|place| place.can_fail(facts)).collect()
        } else {
            self.0.clone()
        }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.body, other.body) && self.pc == other.pc
    }
}

impl Place {
    pub fn op(&self) -> &'static Op {
        &self.body.code.ops[self.pc as usize]
    }

    /// The method of a test library that this op calls to make an assertion, and what that asserts.
    pub fn test_assertion(&self, facts: &Facts) -> Option<(MemberRef, TestAssertion)> {
        let Op::Invoke { call, .. } = self.op() else { return None };
        let method = member(self.body.method.class, call.index)?;
        Some((method, (facts.test_assertion)(method)?))
    }

    /// An `assert` ends in a throw as well.
    fn can_fail(&self, facts: &Facts) -> bool {
        matches!(self.op(), Op::Throw { .. }) || self.test_assertion(facts).is_some()
    }
}

/// The field or the method at a pool index.
pub(super) fn member(class: ClassRef, index: u16) -> Option<MemberRef> {
    class.file.as_ref()?.pool.get(index).ok()?.member()
}

pub(super) fn bodies(classes: &[ClassRef]) -> impl Iterator<Item = &'static Body> {
    classes.iter().flat_map(|&class| class.methods()).filter_map(|method| method.code())
}

/// The ops that the compiler has not made up, as it does to unlock and throw again.
fn written_ops(body: &'static Body) -> impl Iterator<Item = Place> {
    let end = body.unwinding().unwrap_or(body.code.ops.len() as Pc);
    (0..end).filter(move |&pc| is_written(body, pc)).map(move |pc| Place { body, pc })
}

/// What can fail on a line, or else its first op in each method.
fn on_line(
    program: &Program,
    facts: &Facts,
    SourceLine { class, line }: &SourceLine,
) -> Result<Vec<Place>, BadTarget> {
    let outer = user_class(program, &class.replace('.', "/")).ok_or(BadTarget::NoClass)?;
    let mut classes = referenced_classes(program, [outer]);
    classes.retain(|it| {
        it.name
            .strip_prefix(outer.name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    });
    let line_of = |place: &Place| place.body.method.line_at(place.body.bytecode_offset(place.pc));
    let all: Vec<Place> = bodies(&classes).flat_map(written_ops).collect();
    let mut places: Vec<Place> =
        all.iter().filter(|it| line_of(it) == Some(*line)).copied().collect();
    if places.is_empty() {
        return Err(BadTarget::NoCode(
            all.iter().filter_map(line_of).min_by_key(|it| it.abs_diff(*line)),
        ));
    }
    if places.iter().any(|place| place.can_fail(facts)) {
        places.retain(|place| place.can_fail(facts));
    } else {
        places.dedup_by_key(|place| place.body.method.id);
    }
    Ok(places)
}
