//! What people type that clap cannot read.

use std::ffi::OsString;

use super::values;

/// Makes one word of `30 s` and of `4 GB`, if there is such a value without quotes.
pub fn with_units_joined(words: &[OsString]) -> Option<Vec<OsString>> {
    let mut joined = words.to_vec();
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    for (position, three) in words[..end].windows(3).enumerate().rev() {
        let [option, number, unit] = [0, 1, 2].map(|it| three[it].to_str().unwrap_or_default());
        let value = format!("{number}{unit}");
        // `Min` and `G` are more likely to be classes.
        let is_unit = unit.starts_with(|it: char| it.is_ascii_lowercase())
            || unit.len() > 1 && unit.ends_with('B');
        let is_value = match option {
            "--max-time" => values::duration(&value).is_ok(),
            "--max-memory" => values::size(&value).is_ok(),
            _ => false,
        };
        if is_unit && is_value && number.parse::<f64>().is_ok() {
            joined.splice(position + 1..position + 3, [value.into()]);
        }
    }
    (joined.len() < words.len()).then_some(joined)
}
