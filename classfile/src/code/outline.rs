//! Recovers the statements and the decisions of the source from a method's bytecode.

use std::ops::Range;

use super::body::Body;
use super::bytecode::Bytecode;
use super::decisions::{self, Decision};
use super::{CallKind, Code};
use crate::access;
use crate::class_file::{ClassFile, Member};
use crate::instruction::Instruction;
use crate::pool::{Constant, MemberRef};

/// What coverage is measured against. It leaves out the code that the compiler made up.
#[derive(Debug, Default)]
pub struct Outline {
    pub statements: Vec<Statement>,
    pub decisions: Vec<Decision>,
    /// The bytecode offset of each switch.
    pub switches: Vec<u16>,
}

/// A stretch of one line with no jump into it or out of it.
#[derive(Debug)]
pub struct Statement {
    pub line: Option<u16>,
    /// Its bytecode offsets.
    pub offsets: Range<u32>,
    /// Those of the copies that run when a throwable passes through a `finally`.
    pub copies: Vec<Range<u32>>,
}

/// The field by which an `assert` knows whether to run.
pub const ASSERTIONS_DISABLED: &str = "$assertionsDisabled";

impl Outline {
    /// `code` is the translation of `method`.
    pub fn of(class: &ClassFile, method: &Member, code: &Code) -> Self {
        let decoded = Body::of(method).and_then(|body| Ok((Bytecode::decode(class, &body)?, body)));
        let Ok((bytecode, body)) = decoded else { return Self::default() };
        let source = Source { class, code: &bytecode };
        if source.is_made_up(method) {
            return Self::default();
        }
        let mut is_written = source.reachable_without_finally();
        is_written[..source.assertion_setup()].fill(false);
        let is_test = |position: usize| is_written[position] && !source.is_assert_switch(position);
        let decisions = decisions::recover(&source, is_test);

        let mut statements = Vec::<Statement>::new();
        let mut copies = Vec::new();
        let lines = body.lines(class, &bytecode.offsets);
        let mut translated = code.bytecode_offsets.to_vec();
        translated.sort_unstable();
        for piece in source.pieces(&lines, &decisions) {
            let end = bytecode.offsets.get(piece.end).map_or(1 << 16, |&end| u32::from(end));
            let (line, offsets) = (lines[piece.start], bytecode.offsets[piece.start].into()..end);
            let first_op = translated.partition_point(|&it| u32::from(it) < offsets.start);
            if !is_written[piece.start] {
                copies.push((line, offsets));
            } else if translated.get(first_op).is_some_and(|&it| u32::from(it) < end) {
                statements.push(Statement { line, offsets, copies: Vec::new() });
            }
        }
        for (line, offsets) in copies.into_iter().filter(|copy| copy.0.is_some()) {
            if let Some(original) = statements.iter_mut().find(|it| it.line == line) {
                original.copies.push(offsets);
            }
        }
        let switches = (0..bytecode.offsets.len()).filter(|&position| {
            is_written[position]
                && matches!(bytecode.instructions[position], Instruction::Switch(_))
        });
        let switches = switches.map(|position| bytecode.offsets[position]).collect();
        Self { statements, decisions, switches }
    }

    /// Whether the programmer wrote the instruction at a bytecode offset.
    pub fn contains(&self, offset: u16) -> bool {
        let position = self.statements.partition_point(|it| it.offsets.end <= offset.into());
        self.statements.get(position).is_some_and(|it| it.offsets.contains(&offset.into()))
    }
}

/// A method's instructions, with the constants that they name.
pub(super) struct Source<'a> {
    class: &'a ClassFile,
    pub code: &'a Bytecode,
}

impl Source<'_> {
    /// The field or the method that an instruction uses.
    pub fn member(&self, position: usize) -> Option<MemberRef> {
        use Instruction::*;
        match *self.code.instructions.get(position)? {
            GetStatic(index) | PutStatic(index) | Invoke(_, index) => {
                self.class.pool.get(index).ok()?.member()
            }
            _ => None,
        }
    }

    fn is_made_up(&self, method: &Member) -> bool {
        let instructions = &self.code.instructions;
        let is_synthetic = (self.class.access | method.access) & access::SYNTHETIC != 0;
        let is_of_enum = self.class.access & access::ENUM != 0
            && (method.name == "values" && method.descriptor.starts_with("()")
                || method.name == "valueOf"
                    && method.descriptor.starts_with("(Ljava/lang/String;)"));
        let is_default_constructor =
            (method.name, method.descriptor, instructions.len()) == ("<init>", "()V", 3);
        let is_of_record = instructions.iter().any(|instruction| {
            let Instruction::Invoke(CallKind::Dynamic, index) = *instruction else { return false };
            self.class.super_name == Some("java/lang/Record")
                && matches!(self.class.pool.get(index),
                    Ok(Constant::InvokeDynamic(site)) if site.name == method.name)
        });
        let only_sets_up =
            method.name == "<clinit>" && self.assertion_setup() + 1 == instructions.len();
        is_synthetic && !method.name.starts_with("lambda$")
            || is_of_enum
            || is_default_constructor
            || is_of_record
            || only_sets_up
    }

    /// How many instructions at the start of a class initialiser ask whether assertions are on.
    fn assertion_setup(&self) -> usize {
        const LENGTH: usize = 7;
        let is_setup =
            matches!(self.code.instructions.get(LENGTH - 1), Some(Instruction::PutStatic(_)))
                && self.member(LENGTH - 1).is_some_and(|field| field.name == ASSERTIONS_DISABLED);
        if is_setup { LENGTH } else { 0 }
    }

    /// Whether this is the jump over an `assert` that is turned off.
    fn is_assert_switch(&self, position: usize) -> bool {
        matches!(self.code.instructions[position], Instruction::If { .. })
            && position > 0
            && self.member(position - 1).is_some_and(|field| field.name == ASSERTIONS_DISABLED)
    }

    /// Handlers for every throwable are the compiler's, for `finally` and `synchronized`.
    fn reachable_without_finally(&self) -> Vec<bool> {
        let instructions = &self.code.instructions;
        let mut is_reached = vec![false; instructions.len()];
        let mut pending = vec![0];
        while let Some(position) = pending.pop() {
            let Some(instruction) = instructions.get(position as usize) else { continue };
            if std::mem::replace(&mut is_reached[position as usize], true) {
                continue;
            }
            instruction.targets(|target| pending.push(target));
            if instruction.falls_through() || matches!(instruction, Instruction::Jsr(_)) {
                pending.push(position + 1);
            }
            let catches = self.code.catches.iter().filter(|it| it.class_index != 0);
            pending.extend(catches.filter(|it| it.start == position).map(|it| it.target));
        }
        is_reached
    }

    /// Cuts the positions at each jump and each new line. On its line, a decision or an `assert`
    /// stays in one piece.
    fn pieces(&self, lines: &[Option<u16>], decisions: &[Decision]) -> Vec<Range<usize>> {
        let end = self.code.instructions.len();
        let mut is_cut = vec![false; end + 1];
        for (position, instruction) in self.code.instructions.iter().enumerate() {
            is_cut[position + 1] |= !instruction.falls_through();
            instruction.targets(|target| {
                (is_cut[position + 1], is_cut[target as usize]) = (true, true);
            });
        }
        self.code.catches.iter().for_each(|catch| is_cut[catch.target as usize] = true);
        for decision in decisions {
            is_cut[decision.positions.start + 1..decision.positions.end].fill(false);
        }
        for position in (0..end).filter(|&position| self.is_assert_switch(position)) {
            self.code.instructions[position].targets(|after| {
                is_cut.get_mut(position + 1..after as usize).unwrap_or_default().fill(false);
            });
        }
        let starts = (0..end).filter(|&at| at == 0 || is_cut[at] || lines[at] != lines[at - 1]);
        let starts: Vec<usize> = starts.chain([end]).collect();
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}
