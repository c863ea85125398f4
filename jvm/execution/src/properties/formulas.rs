//! Temporal formulas, each translated once.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use temporal::{Automaton, Formula};
use vm::Shared;

pub(crate) struct Translated {
    pub formula: Formula,
    pub automaton: Automaton,
}

/// The search knows a formula by the address of its automaton, so all workers must share them.
static TRANSLATED: LazyLock<Shared<FxHashMap<String, &'static Translated>>> =
    LazyLock::new(Shared::default);

/// The error says what is wrong with the text, and where.
pub(crate) fn translate(text: &str) -> Result<&'static Translated, String> {
    let mut known = TRANSLATED.lock();
    if let Some(translated) = known.get(text) {
        return Ok(translated);
    }
    let formula = Formula::parse(text).map_err(|error| error.show(text))?;
    let automaton = Automaton::of_violations(&formula).map_err(|error| error.to_string())?;
    let translated = &*Box::leak(Box::new(Translated { formula, automaton }));
    known.insert(text.to_owned(), translated);
    Ok(translated)
}
