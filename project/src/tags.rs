//! JUnit's tag expressions, such as `fast & !(db | net)`.

use std::iter::Peekable;
use std::str::FromStr;

/// Deeper nesting could overflow the stack.
const MAX_TOKENS: usize = 1000;

#[derive(Clone, Debug)]
pub enum TagExpression {
    Tag(String),
    /// `any()`: the test has some tag.
    Any,
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
}

impl TagExpression {
    pub fn fits(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(tag) => tags.contains(tag),
            Self::Any => !tags.is_empty(),
            Self::Not(inner) => !inner.fits(tags),
            Self::And(sides) => sides.iter().all(|side| side.fits(tags)),
            Self::Or(sides) => sides.iter().any(|side| side.fits(tags)),
        }
    }
}

impl FromStr for TagExpression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spaced = "!&|(),".chars().fold(text.to_owned(), |text, operator| {
            text.replace(operator, &format!(" {operator} "))
        });
        if spaced.split_whitespace().count() > MAX_TOKENS {
            return Err("the expression is too long".to_owned());
        }
        let mut tokens = spaced.split_whitespace().peekable();
        let expression = alternatives(&mut tokens)?;
        match tokens.next() {
            None => Ok(expression),
            found => Err(expected("`&` or `|`", found)),
        }
    }
}

type Tokens<'a> = Peekable<std::str::SplitWhitespace<'a>>;
type Parsed = Result<TagExpression, String>;

fn alternatives(tokens: &mut Tokens<'_>) -> Parsed {
    let mut all = conjunction(tokens)?;
    while tokens.next_if_eq(&"|").is_some() {
        all = TagExpression::Or([all, conjunction(tokens)?].into());
    }
    Ok(all)
}

fn conjunction(tokens: &mut Tokens<'_>) -> Parsed {
    let mut all = operand(tokens)?;
    while tokens.next_if_eq(&"&").is_some() {
        all = TagExpression::And([all, operand(tokens)?].into());
    }
    Ok(all)
}

fn operand(tokens: &mut Tokens<'_>) -> Parsed {
    let inside_parentheses = match tokens.next() {
        Some("!") => return Ok(TagExpression::Not(operand(tokens)?.into())),
        Some("(") => alternatives(tokens)?,
        found @ (None | Some("&" | "|" | ")" | ",")) => return Err(expected("a tag", found)),
        Some("any") if tokens.next_if_eq(&"(").is_some() => TagExpression::Any,
        Some("none") if tokens.next_if_eq(&"(").is_some() => {
            TagExpression::Not(TagExpression::Any.into())
        }
        Some(tag) => return Ok(TagExpression::Tag(tag.to_owned())),
    };
    match tokens.next() {
        Some(")") => Ok(inside_parentheses),
        found => Err(expected("`)`", found)),
    }
}

fn expected(wanted: &str, found: Option<&str>) -> String {
    let found = found.map_or("the end".to_owned(), |token| format!("`{token}`"));
    format!("expected {wanted} and found {found}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(expression: &str, tags: &str) -> bool {
        let tags: Vec<String> = tags.split_whitespace().map(str::to_owned).collect();
        expression.parse::<TagExpression>().unwrap().fits(&tags)
    }

    #[test]
    fn not_binds_before_and_and_that_before_or() {
        assert!(fits("a | b & c", "a"));
        assert!(!fits("(a | b) & c", "a"));
        assert!(!fits("!a & b", "a"));
        assert!(fits("!(a&b)", "a"));
    }

    #[test]
    fn any_and_none_ask_whether_there_are_tags() {
        assert!(fits("any()", "a") && !fits("any()", ""));
        assert!(fits("none()", "") && !fits("none()", "a"));
        assert!(fits("any", "any") && !fits("any", "a"));
    }

    #[test]
    fn a_malformed_expression_is_refused() {
        for text in ["", "a b", "a &", "(a", "a)", "a,b", "!", "any(a)", &"!".repeat(100_000)] {
            assert!(text.parse::<TagExpression>().is_err(), "{text}");
        }
    }
}
