//! What the parsers share: a cursor over the text, the limits, and errors with a caret.

use std::fmt::Write;
use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_width::UnicodeWidthStr;

const MAX_BYTES: usize = 10_000;
/// The parsers recurse once for each level.
const MAX_NESTING: usize = 100;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    /// In bytes. It is empty where something is missing.
    pub span: Range<usize>,
}

impl SyntaxError {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span }
    }

    /// The message, then `text` indented, with carets under the place.
    pub fn show(&self, text: &str) -> String {
        let mut shown = self.message.clone();
        let mut line_start = 0;
        for line in text[..text.trim_end().len().max(self.span.end)].split('\n') {
            let _ = write!(shown, "\n    {}", printable(line).trim_end());
            if (line_start..=line_start + line.len()).contains(&self.span.start) {
                let column =
                    |at: usize| printable(&line[..line.len().min(at - line_start)]).width();
                let (from, to) = (column(self.span.start), column(self.span.end));
                let carets = "^".repeat(to.saturating_sub(from).max(1));
                let _ = write!(shown, "\n    {}{carets}", " ".repeat(from));
            }
            line_start += line.len() + 1;
        }
        shown
    }
}

/// A line without the characters whose width or effect depends on the terminal.
fn printable(line: &str) -> String {
    let replace = |c: char| match c {
        _ if !c.is_control() => c,
        _ if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    line.replace('\t', "    ").chars().map(replace).collect()
}

/// A place in a text, always at the start of a token: a name, or else one character.
pub(crate) struct Cursor<'a> {
    text: &'a str,
    /// What errors call the text.
    noun: &'static str,
    at: usize,
    nesting: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, noun: &'static str) -> Result<Self, SyntaxError> {
        if let Some((at, _)) = text.char_indices().find(|&(at, c)| at + c.len_utf8() > MAX_BYTES) {
            let message = format!("the {noun} is longer than {MAX_BYTES} bytes");
            return Err(SyntaxError::new(message, at..at));
        }
        let mut cursor = Self { text: text.trim_end(), noun, at: 0, nesting: 0 };
        cursor.advance(0);
        if cursor.is_at_end() {
            return Err(cursor.error(format!("the {noun} is empty")));
        }
        Ok(cursor)
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The Java identifier that starts here.
    pub fn name(&self) -> Option<&'a str> {
        leading_name(self.rest())
    }

    /// The bytes of the token that starts here.
    pub fn span(&self) -> Range<usize> {
        let character = || self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + self.name().map_or_else(character, str::len)
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at = self.text.len() - self.rest()[bytes..].trim_start().len();
    }

    /// Whether a symbol, or a whole word, starts here.
    pub fn sees(&self, token: &str) -> bool {
        self.name().map_or_else(|| self.rest().starts_with(token), |name| name == token)
    }

    /// Passes `token` if it starts here.
    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.advance(token.len());
        }
        seen
    }

    /// Goes one level deeper, until `leave`.
    pub fn enter(&mut self) -> Result<(), SyntaxError> {
        if self.nesting > MAX_NESTING {
            let noun = self.noun;
            return Err(self.error(format!("the {noun} nests deeper than {MAX_NESTING} levels")));
        }
        self.nesting += 1;
        Ok(())
    }

    pub fn leave(&mut self) {
        self.nesting -= 1;
    }

    /// Passes the `)` for the `(` at `opening`. `others` is what else could have come.
    pub fn close(&mut self, opening: Range<usize>, others: &str) -> Result<(), SyntaxError> {
        if self.eat(")") {
            Ok(())
        } else if self.is_at_end() {
            Err(SyntaxError::new("this `(` is never closed", opening))
        } else {
            Err(self.expected(&format!("{others} or `)`")))
        }
    }

    /// Demands the end of the text. `others` is what else could have come.
    pub fn finish(&self, others: &str) -> Result<(), SyntaxError> {
        if self.is_at_end() {
            Ok(())
        } else if self.sees(")") {
            Err(self.error("this `)` closes nothing"))
        } else {
            Err(self.expected(others))
        }
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        self.error(match &self.text[self.span()] {
            "" => format!("expected {what}, but the {} ends", self.noun),
            found => format!("expected {what}, but found `{}`", printable(found)),
        })
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(message, self.span())
    }
}

/// The Java identifier with which `text` starts.
pub(crate) fn leading_name(text: &str) -> Option<&str> {
    let end = text.find(|c| !is_xid_continue(c) && c != '$').unwrap_or(text.len());
    text.starts_with(|c| is_xid_start(c) || c == '_' || c == '$').then(|| &text[..end])
}
