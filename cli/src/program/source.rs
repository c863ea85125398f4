//! A `.java` target: where its sources lie, and which of its classes is the main one.

use std::fs;
use std::path::{Path, PathBuf};

use classpath::Jdk;

use super::javac::javac;
use super::target::{Resolved, read_class, root_above};
use crate::exit::Error;

/// Compiles `file`, and the sources near it that it uses, into a temporary folder.
pub fn compile(file: &Path, jdk: &Jdk, class_path: &[PathBuf]) -> Result<Resolved, Error> {
    let bytes = fs::read(file).map_err(|error| Error::file("read", file, error))?;
    let text = String::from_utf8_lossy(&bytes);
    let words = words(&text);
    let package: PathBuf = package(&words).iter().collect();
    let name = file.file_name().unwrap_or_default();
    let root = root_above(file, &package.join(name))
        .unwrap_or_else(|| file.parent().unwrap_or(file).to_owned());

    let scratch = super::scratch_folder()?;
    let classes = javac(jdk, file, &root, class_path, scratch.path())?;
    let main_class = main_class(file, &words, &classes.join(package))?;
    Ok(Resolved { main_class, entry: Some(classes), _compiled: Some(scratch) })
}

/// The class that is named like the file, unless only another top-level class has a `main`.
fn main_class(file: &Path, words: &[&str], package_folder: &Path) -> Result<String, Error> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let declared = words
        .windows(2)
        .filter(|pair| matches!(pair[0], "class" | "interface" | "enum" | "record"))
        .map(|pair| pair[1]);
    let mut without_main = None;
    for name in std::iter::once(&*stem).chain(declared) {
        let class_file = package_folder.join(format!("{name}.class"));
        if !class_file.is_file() {
            continue;
        }
        let class = read_class(&class_file)?;
        let binary_name = class.name.replace('/', ".");
        if class.methods.iter().any(|method| method.name == "main") {
            return Ok(binary_name);
        }
        // It may still inherit one, which the JVM finds out.
        without_main.get_or_insert(binary_name);
    }
    without_main.ok_or_else(|| {
        let file = file.display();
        Error::bad_input(format!("{file} declares no class; name a file that has a `main` method"))
    })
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
    fn quoted_text_holds_no_words() {
        let source = r#"a '"' b "\" /* class" c """ " class """ d "unclosed"#;
        assert_eq!(words(source), ["a", "b", "c", "d"]);
    }
}
