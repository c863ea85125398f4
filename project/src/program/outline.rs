//! What a source declares, read without compiling it.

use std::path::Path;
use std::{fs, io};

use crate::encoding::Encoding;

pub struct Outline {
    /// The parts of its name.
    pub package: Vec<String>,
    /// Those at the top level.
    pub classes: Vec<String>,
}

impl Outline {
    pub fn read(file: &Path, encoding: &Encoding) -> io::Result<Self> {
        let bytes = fs::read(file)?;
        let text = encoding.decode(&bytes);
        let words = words(&text);
        let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
        Ok(Self { package: owned(package(&words)), classes: owned(classes(&words)) })
    }
}

fn classes<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let (mut classes, mut depth) = (Vec::new(), 0_isize);
    for pair in words.windows(2) {
        match pair[0] {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "class" | "interface" | "enum" | "record" if depth == 0 => classes.push(pair[1]),
            _ => {}
        }
    }
    classes
}

fn package<'a>(words: &[&'a str]) -> Vec<&'a str> {
    match words {
        ["package", rest @ ..] => rest
            .iter()
            .copied()
            .take_while(|&word| word != ";")
            .filter(|&word| word != ".")
            .collect(),
        _ => Vec::new(),
    }
}

/// The identifiers, keywords and punctuation of Java source, without comments and quoted text.
fn words(text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while let Some(first) = rest.chars().next() {
        rest = if let Some(comment) = rest.strip_prefix("//") {
            comment.split_once(['\n', '\r']).map_or("", |(_, after)| after)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, after)| after)
        } else if let Some(quote) = ["\"\"\"", "\"", "'"].iter().find(|&q| rest.starts_with(q)) {
            after_closing(quote, &rest[quote.len()..])
        } else {
            let run = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
            let (word, after) = rest.split_at(run.max(first.len_utf8()));
            words.push(word);
            after
        }
        .trim_start();
    }
    words
}

fn after_closing<'a>(quote: &str, text: &'a str) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(after) = characters.as_str().strip_prefix(quote) {
            return after;
        }
        match characters.next() {
            Some('\\') => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_is_found_behind_comments() {
        let source = "\u{feff}/* package no; */ // package no;\npackage a . /**/ bé;class C {}";
        assert_eq!(package(&words(source)), ["a", "bé"]);
        assert!(package(&words("class C { String s = \"package no;\"; }")).is_empty());
    }

    #[test]
    fn only_top_level_classes_count() {
        let source = "@A(B.class) class C { enum D {} } record E(int f) {} @interface G {}";
        assert_eq!(classes(&words(source)), ["C", "E", "G"]);
    }

    #[test]
    fn quoted_text_holds_no_words() {
        let source = r#"a '"' b "\" /* class" c """ " class """ d "unclosed"#;
        assert_eq!(words(source), ["a", "b", "c", "d"]);
    }
}
