//! The places that a search steers toward.

use classfile::MemberRef;
use classfile::code::{Op, Pc};

use crate::class::Body;
use crate::coverage::referenced_classes;
use crate::program::Program;
use crate::{ClassRef, Failure, SourceLine};

/// An op of the user's code.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub body: &'static Body,
    pub pc: Pc,
}

/// Those that the user has named. With none, every place that can fail is one.
#[derive(Clone, Default)]
pub(super) struct Targets(Vec<Place>);

/// The packages whose `assert...` and `fail` methods are test assertions.
const TEST_LIBRARIES: [&str; 5] =
    ["org/junit/", "junit/framework/", "org/testng/", "org/hamcrest/", "org/assertj/"];

impl Targets {
    pub fn resolve(program: &Program, lines: &[SourceLine]) -> Result<Self, Failure> {
        let mut places = Vec::new();
        for line in lines {
            let found = on_line(program, line);
            places.extend(
                found.map_err(|why| Failure::BadInput(format!("the target {line} {why}")))?,
            );
        }
        Ok(Self(places))
    }

    /// The user's classes that can matter, by what has run so far.
    pub fn classes(&self, program: &Program) -> Vec<ClassRef> {
        let named = self.0.iter().map(|place| place.body.method.class);
        referenced_classes(program, program.used_classes().into_iter().chain(named))
    }

    pub fn places(&self, classes: &[ClassRef]) -> Vec<Place> {
        if self.0.is_empty() {
            bodies(classes).flat_map(written_ops).filter(Place::can_fail).collect()
        } else {
            self.0.clone()
        }
    }
}

impl Place {
    pub fn op(&self) -> &'static Op {
        &self.body.code.ops[self.pc as usize]
    }

    /// The method of a test library that this op calls to make an assertion.
    pub fn test_assertion(&self) -> Option<MemberRef> {
        let Op::Invoke { call, .. } = self.op() else { return None };
        member(self.body.method.class, call.index).filter(|method| {
            TEST_LIBRARIES.iter().any(|package| method.class.starts_with(package))
                && (method.name.starts_with("assert") || method.name == "fail")
        })
    }

    /// An `assert` ends in a throw as well.
    fn can_fail(&self) -> bool {
        matches!(self.op(), Op::Throw { .. }) || self.test_assertion().is_some()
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
    let is_written = move |place: &Place| {
        let offset = body.bytecode_offset(place.pc);
        body.tally.as_ref().is_some_and(|tally| tally.outline.contains(offset))
    };
    let end = body.unwinding().unwrap_or(body.code.ops.len() as Pc);
    (0..end).map(move |pc| Place { body, pc }).filter(is_written)
}

/// What can fail on a line, or else its first op in each method. An error says what is wrong.
fn on_line(
    program: &Program,
    SourceLine { class, line }: &SourceLine,
) -> Result<Vec<Place>, String> {
    let outer = program.user_class(&class.replace('.', "/")).ok_or(
        "names no class of the user's code; give a binary name, such as pkg.Main, and see --user-code",
    )?;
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
        return Err(match all.iter().filter_map(line_of).min_by_key(|it| it.abs_diff(*line)) {
            Some(nearest) => format!("matches no code; the nearest line with code is {nearest}"),
            None => "matches no code, as the class has no line numbers; compile it with -g".into(),
        });
    }
    if places.iter().any(Place::can_fail) {
        places.retain(Place::can_fail);
    } else {
        places.dedup_by_key(|place| place.body.method.id);
    }
    Ok(places)
}
