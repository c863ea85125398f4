//! Reads a formula by precedence climbing.

use super::{Atom, Binary, Formula, Letter, Proposition, Symbol, Unary};
use crate::syntax::{Cursor, SyntaxError, leading_name};

const CONSTANTS: [(&str, bool); 2] = [("true", true), ("false", false)];

const UNARY: [(&str, Unary); 9] = [
    ("!", Unary::Not),
    ("G", Unary::Always),
    ("[]", Unary::Always),
    ("F", Unary::Eventually),
    ("<>", Unary::Eventually),
    ("O", Unary::Once),
    ("once", Unary::Once),
    ("H", Unary::Historically),
    ("historically", Unary::Historically),
];

const BINARY: [(&str, Binary); 9] = [
    ("<->", Binary::Equivalent),
    ("->", Binary::Implies),
    ("||", Binary::Or),
    ("&&", Binary::And),
    ("U", Binary::Until),
    ("W", Binary::WeakUntil),
    ("R", Binary::Release),
    ("S", Binary::Since),
    ("since", Binary::Since),
];

/// What other tools write, and what it is here.
const FOREIGN: [(&str, &str); 6] =
    [("&", "&&"), ("and", "&&"), ("|", "||"), ("or", "||"), ("=>", "->"), ("<=>", "<->")];

impl Formula {
    pub fn parse(text: &str) -> Result<Formula, SyntaxError> {
        let formula = Formula { symbols: Vec::new(), propositions: Vec::new() };
        let mut parser = Parser { cursor: Cursor::new(text, "formula")?, formula };
        parser.binding_at_least(0)?;
        parser.cursor.finish("an operator")?;
        Ok(parser.formula)
    }
}

/// Whether a formula could name it: an identifier that is no operator or constant.
pub fn is_proposition_name(name: &str) -> bool {
    leading_name(name) == Some(name)
        && !is_run_of_operators(name)
        && step_operator(name).is_none()
        && CONSTANTS.iter().all(|&(word, _)| word != name)
        && UNARY.iter().all(|&(word, _)| word != name)
        && BINARY.iter().all(|&(word, _)| word != name)
}

/// `GF` and the like. The past operators do not join in, so that `OFF` and `GO` are names.
fn is_run_of_operators(word: &str) -> bool {
    word.chars().all(|c| "GFX".contains(c))
}

/// The name of the operator that counts steps, if `word` has one.
fn step_operator(word: &str) -> Option<&'static str> {
    match word {
        "Y" | "previous" => Some("previous"),
        _ if word == "next" || is_run_of_operators(word) && word.contains('X') => Some("next"),
        _ => None,
    }
}

impl Binary {
    /// How tightly it binds, and the least that an operator in its right operand must.
    fn precedences(self) -> (u8, u8) {
        match self {
            Binary::Equivalent => (0, 1),
            Binary::Implies => (1, 1),
            Binary::Or => (2, 3),
            Binary::And => (3, 4),
            Binary::Until | Binary::WeakUntil | Binary::Release | Binary::Since => (4, 4),
        }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    formula: Formula,
}

impl Parser<'_> {
    /// Reads operands joined by operators of at least this precedence.
    fn binding_at_least(&mut self, least: u8) -> Result<(), SyntaxError> {
        self.cursor.enter()?;
        self.operand()?;
        while let Some((token, operator)) = self.find(&BINARY) {
            let (own, of_right) = operator.precedences();
            if own < least {
                break;
            }
            self.cursor.advance(token.len());
            self.binding_at_least(of_right)?;
            self.formula.symbols.push(Symbol::Binary(operator));
        }
        self.cursor.leave();
        match self.find(&FOREIGN) {
            Some((token, ours)) if self.find(&BINARY).is_none() => {
                Err(self.cursor.error(format!("`{token}` is no operator: write `{ours}`")))
            }
            _ => Ok(()),
        }
    }

    fn operand(&mut self) -> Result<(), SyntaxError> {
        let mut prefix = Vec::new();
        while let Some((bytes, operator)) = self.unary()? {
            self.cursor.advance(bytes);
            prefix.push(Symbol::Unary(operator));
        }
        let opening = self.cursor.span();
        if self.cursor.eat("(") {
            self.binding_at_least(0)?;
            self.cursor.close(opening, "an operator")?;
        } else {
            let atom = self.atom()?;
            self.cursor.advance(opening.len());
            self.formula.symbols.push(Symbol::Atom(atom));
        }
        self.formula.symbols.extend(prefix.into_iter().rev());
        Ok(())
    }

    /// The unary operator that starts here, and its length.
    fn unary(&self) -> Result<Option<(usize, Unary)>, SyntaxError> {
        let word = self.cursor.name();
        if let Some(name) = word.and_then(step_operator) {
            return Err(self.cursor.error(format!(
                "\"{name}\" is not supported: what one step is depends on the compiler and on the \
                 reductions, so a formula must mean the same however often a state repeats"
            )));
        }
        Ok(match word.filter(|word| is_run_of_operators(word)) {
            Some(run) if run.starts_with('G') => Some((1, Unary::Always)),
            Some(_) => Some((1, Unary::Eventually)),
            None => self.find(&UNARY).map(|(token, operator)| (token.len(), operator)),
        })
    }

    fn atom(&mut self) -> Result<Atom, SyntaxError> {
        if let Some((_, value)) = self.find(&CONSTANTS) {
            return Ok(Atom::Constant(value));
        }
        let name = self.cursor.name().filter(|name| is_proposition_name(name));
        let name = name.ok_or_else(|| self.cursor.expected("a proposition or `(`"))?;
        let known = &mut self.formula.propositions;
        let bit = known.iter().position(|other| other.name == name).unwrap_or(known.len());
        if bit == Letter::BITS as usize {
            return Err(self
                .cursor
                .error(format!("a formula can name at most {bit} propositions")));
        }
        if bit == known.len() {
            known.push(Proposition { name: name.to_owned(), span: self.cursor.span() });
        }
        Ok(Atom::Proposition(bit as u8))
    }

    fn find<T: Copy>(&self, table: &[(&'static str, T)]) -> Option<(&'static str, T)> {
        table.iter().copied().find(|(token, _)| self.cursor.sees(token))
    }
}
