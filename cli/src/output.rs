//! Writes to the terminal. All of Heddle's own output passes here, so that no text of the checked
//! program can act as a control sequence, and a failed write is an error like any other.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use crate::exit::Error;

pub fn to_stdout(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(escape_controls(text).as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|error| Error::bad_input(format!("cannot write to standard output: {error}")))
}

pub fn to_stderr(text: &str) {
    // There is nowhere left to report this failure.
    let _ = io::stderr().write_all(escape_controls(text).as_bytes());
}

/// Spells out all that a terminal would obey, but for line feeds and tabs.
///
/// Java and JSON read this escape alike, so JSON keeps its meaning.
fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) && !matches!(character, '\n' | '\t') {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Control characters, and those that break lines or reorder the text around them.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One word of a command, as a shell will read it back.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:+,@".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if !word.chars().any(is_control) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    // Plain quotes would have to hold the control character itself.
    let bytes = word.bytes().map(|byte| match byte {
        _ if byte.is_ascii() && is_plain(byte.into()) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("$'{}'", bytes.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_become_text() {
        assert_eq!(
            escape_controls("\x1b[2J\u{9b}0m\r\u{202e}é\tok\n"),
            "\\u001b[2J\\u009b0m\\u000d\\u202eé\tok\n"
        );
    }

    #[test]
    fn escaping_keeps_the_meaning_of_json() {
        let text = "\\\u{7f}\x1b\u{9b}\u{2028}\n";
        let json = escape_controls(&serde_json::to_string(text).unwrap());
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn words_are_quoted_only_when_they_must_be() {
        assert_eq!(shell_word("heddle-out/a.B.trace.json"), "heddle-out/a.B.trace.json");
        assert_eq!(shell_word("A$B c"), "'A$B c'");
        assert_eq!(shell_word("it's"), r"'it'\''s'");
        assert_eq!(shell_word(""), "''");
        assert_eq!(shell_word("a\n'1"), r"$'a\012\0471'");
    }
}
