//! Regular expressions over the names of calls, as minimal deterministic automata.

mod parse;

use std::convert::Infallible;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::partition::merge_alike;
use crate::syntax::SyntaxError;
use parse::{Expression, Mentions, members};

/// How far a sequence of calls has got. Two that allow the same continuations are equal.
pub type Position = u32;

const MAX_POSITIONS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Protocol {
    calls: Vec<Call>,
    rows: Vec<Row>,
}

/// A name that an expression mentions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// The bytes of its first mention.
    pub span: Range<usize>,
}

/// What a position allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Row {
    /// By call.
    after: Vec<Option<Position>>,
    is_complete: bool,
}

impl Protocol {
    /// The position before the first call.
    pub const START: Position = 0;

    pub fn parse(text: &str) -> Result<Protocol, SyntaxError> {
        let expression = Expression::parse(text)?;
        let rows = determinize(&expression).ok_or_else(|| {
            let message = format!("the protocol's automaton has more than {MAX_POSITIONS} states");
            SyntaxError::new(message, 0..text.trim_end().len())
        })?;
        Ok(Protocol { calls: expression.calls, rows: minimize(&rows) })
    }

    /// The distinct names, in the order of their first mention.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.calls.iter().any(|call| call.name == name)
    }

    /// Where a call leads. `None` if no sequence that matches goes on with it.
    pub fn after(&self, position: Position, name: &str) -> Option<Position> {
        self.rows[position as usize].after[self.calls.iter().position(|call| call.name == name)?]
    }

    /// The calls that may come next.
    pub fn allowed(&self, position: Position) -> impl Iterator<Item = &str> {
        let calls = self.calls.iter().zip(&self.rows[position as usize].after);
        calls.filter(|(_, after)| after.is_some()).map(|(call, _)| call.name.as_str())
    }

    /// Whether the calls so far match the whole expression.
    pub fn is_complete(&self, position: Position) -> bool {
        self.rows[position as usize].is_complete
    }
}

/// The subset construction: a position is the set of mentions that the last call may have matched.
fn determinize(expression: &Expression) -> Option<Vec<Row>> {
    let mut sets = vec![Expression::BEGINNING];
    let mut known = FxHashMap::<Mentions, Position>::default();
    let mut rows = Vec::new();
    while let Some(&set) = sets.get(rows.len()) {
        let next = members(set).fold(0, |next, mention| next | expression.followers[mention]);
        let after = expression.mentions_of_call.iter().map(|mentions| {
            let set = Some(next & mentions).filter(|&set| set != 0)?;
            Some(*known.entry(set).or_insert_with(|| {
                sets.push(set);
                sets.len() as Position - 1
            }))
        });
        rows.push(Row { after: after.collect(), is_complete: set & expression.ends != 0 });
        if sets.len() > MAX_POSITIONS {
            return None;
        }
    }
    Some(rows)
}

/// Moore's algorithm.
fn minimize(rows: &[Row]) -> Vec<Row> {
    let blur = |row: &Row, classes: &[Position]| {
        let after = row.after.iter().map(|&after| Some(classes[after? as usize]));
        Row { after: after.collect(), is_complete: row.is_complete }
    };
    let Ok(merged) = merge_alike(rows, |row, classes| Ok::<_, Infallible>(blur(row, classes)));
    merged
}
