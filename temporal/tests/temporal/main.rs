mod evaluation;
mod parsing;
mod protocols;
mod translation;

use temporal::{Formula, Letter};

fn formula(text: &str) -> Formula {
    Formula::parse(text).unwrap_or_else(|error| panic!("{}", error.show(text)))
}

/// The letters of a word such as `"p pq -"`, which lists what is true in each.
fn letters(formula: &Formula, word: &str) -> Vec<Letter> {
    let letter = |names: &str| {
        let bits = formula.propositions().iter().enumerate();
        bits.map(|(bit, proposition)| Letter::from(names.contains(&proposition.name)) << bit).sum()
    };
    word.split_whitespace().map(letter).collect()
}

/// `count` copies of `pattern`, each with its own number for `#`.
fn numbered(pattern: &str, count: usize, separator: &str) -> String {
    Vec::from_iter((0..count).map(|i| pattern.replace('#', &i.to_string()))).join(separator)
}
