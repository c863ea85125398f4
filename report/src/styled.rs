//! Text for a terminal, in which nothing that the checked program wrote can act as a control sequence.

use std::fmt::Write as _;

use anstyle::Style;

/// Text with its styles kept apart, so that nothing in the text can pass for one.
#[derive(Clone, Default)]
pub struct Styled(Vec<(Style, String)>);

impl Styled {
    pub(crate) fn push(&mut self, style: Style, text: impl Into<String>) {
        self.0.push((style, text.into()));
    }

    pub(crate) fn append(&mut self, other: impl Into<Self>) {
        self.0.extend(other.into().0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn for_terminal(&self, has_colour: bool) -> String {
        let span = |(style, text): &(Style, String)| match escape_controls(text) {
            text if has_colour => format!("{style}{text}{style:#}"),
            text => text,
        };
        self.0.iter().map(span).collect()
    }
}

impl<Text: AsRef<str> + ?Sized> From<&Text> for Styled {
    fn from(text: &Text) -> Self {
        Self(vec![(Style::new(), text.as_ref().to_owned())])
    }
}

/// Without styles, and not escaped.
impl std::fmt::Display for Styled {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|(_, text)| out.write_str(text))
    }
}

/// Spells out all that a terminal would obey, but for line feeds and tabs.
///
/// Java and JSON read this escape alike, so JSON keeps its meaning.
pub fn escape_controls(text: &str) -> String {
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
