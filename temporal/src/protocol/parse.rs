//! Reads a regular expression into Glushkov's automaton, whose states are the mentions of names.

use super::Call;
use crate::syntax::{Cursor, SyntaxError};

/// A set of mentions. They are numbered from one, and zero stands for the beginning.
pub type Mentions = u128;

const OTHERS: &str = "a method's name, `|`, `*`, `+`, `?`";

pub struct Expression {
    pub calls: Vec<Call>,
    pub mentions_of_call: Vec<Mentions>,
    /// For each mention, those that can match the next call.
    pub followers: Vec<Mentions>,
    /// Those after which a sequence may end.
    pub ends: Mentions,
}

/// How a part of an expression joins its neighbours.
#[derive(Clone, Copy)]
struct Part {
    first: Mentions,
    last: Mentions,
    is_optional: bool,
}

pub fn members(set: Mentions) -> impl Iterator<Item = usize> {
    (0..Mentions::BITS as usize).filter(move |mention| set >> mention & 1 == 1)
}

impl Expression {
    pub const BEGINNING: Mentions = 1;

    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let mut cursor = Cursor::new(text, "protocol")?;
        let mut expression =
            Self { calls: Vec::new(), mentions_of_call: Vec::new(), followers: vec![0], ends: 0 };
        let whole = expression.alternatives(&mut cursor)?;
        cursor.finish(&format!("{OTHERS} or `(`"))?;
        let beginning = Part { first: 0, last: Self::BEGINNING, is_optional: false };
        expression.ends = expression.join(beginning, whole).last;
        Ok(expression)
    }

    fn alternatives(&mut self, cursor: &mut Cursor) -> Result<Part, SyntaxError> {
        cursor.enter()?;
        let mut all = self.sequence(cursor)?;
        while cursor.eat("|") {
            let other = self.sequence(cursor)?;
            all.first |= other.first;
            all.last |= other.last;
            all.is_optional |= other.is_optional;
        }
        cursor.leave();
        Ok(all)
    }

    fn sequence(&mut self, cursor: &mut Cursor) -> Result<Part, SyntaxError> {
        let mut all = self.repetition(cursor)?;
        while cursor.name().is_some() || cursor.sees("(") {
            let next = self.repetition(cursor)?;
            all = self.join(all, next);
        }
        Ok(all)
    }

    fn repetition(&mut self, cursor: &mut Cursor) -> Result<Part, SyntaxError> {
        let opening = cursor.span();
        let mut part = if cursor.eat("(") {
            let inner = self.alternatives(cursor)?;
            cursor.close(opening, OTHERS)?;
            inner
        } else {
            self.mention(cursor)?
        };
        while let Some(mark) = ["*", "+", "?"].into_iter().find(|mark| cursor.eat(mark)) {
            if mark != "?" {
                self.join(part, part);
            }
            part.is_optional |= mark != "+";
        }
        Ok(part)
    }

    fn mention(&mut self, cursor: &mut Cursor) -> Result<Part, SyntaxError> {
        let name = cursor.name().ok_or_else(|| cursor.expected("a method's name or `(`"))?;
        let Some(mention) = Self::BEGINNING.checked_shl(self.followers.len() as u32) else {
            let most = Mentions::BITS - 1;
            return Err(cursor.error(format!("a protocol can hold at most {most} names")));
        };
        self.followers.push(0);
        match self.calls.iter().position(|call| call.name == name) {
            Some(call) => self.mentions_of_call[call] |= mention,
            None => {
                self.calls.push(Call { name: name.to_owned(), span: cursor.span() });
                self.mentions_of_call.push(mention);
            }
        }
        cursor.advance(name.len());
        Ok(Part { first: mention, last: mention, is_optional: false })
    }

    /// Lets `right` follow `left`.
    fn join(&mut self, left: Part, right: Part) -> Part {
        members(left.last).for_each(|mention| self.followers[mention] |= right.first);
        Part {
            first: if left.is_optional { left.first | right.first } else { left.first },
            last: if right.is_optional { left.last | right.last } else { right.last },
            is_optional: left.is_optional && right.is_optional,
        }
    }
}
