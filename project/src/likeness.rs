//! Guesses which name the user has mistyped.

/// Below this, a guess misleads more often than it helps.
const LEAST_LIKENESS: f64 = 0.8;

/// The candidate whose name is most like `word`, whatever their case, if any is much like it.
pub fn most_like<T>(
    word: &str,
    candidates: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &str,
) -> Option<T> {
    let word = word.to_lowercase();
    let scored = |it: T| (strsim::jaro(&name_of(&it).to_lowercase(), &word), it);
    let alike = candidates.into_iter().map(scored).filter(|it| it.0 > LEAST_LIKENESS);
    // Of equals it takes the first, as a class path does.
    alike.min_by(|one, other| other.0.total_cmp(&one.0)).map(|it| it.1)
}
