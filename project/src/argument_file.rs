//! The files that `java @FILE` takes its arguments from.

use std::fs;
use std::iter::Peekable;
use std::path::Path;
use std::str::Chars;

use crate::encoding::Encoding;
use crate::error::Error;

/// What one argument of `java` stands for. A relative file lies in `folder`.
pub fn expand(word: &str, folder: &Path) -> Result<Vec<String>, Error> {
    match word.strip_prefix('@') {
        None | Some("") => Ok(vec![word.to_owned()]),
        Some(escaped) if escaped.starts_with('@') => Ok(vec![escaped.to_owned()]),
        Some(name) => {
            let file = folder.join(name);
            let bytes =
                fs::read(&file).map_err(|it| Error::file("read arguments from", &file, it))?;
            let words = words(&Encoding::default().decode(&bytes));
            // A comment may hold anything.
            if words.iter().any(|word| word.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
                let file = file.display();
                return Err(Error::bad_input(format!(
                    "the arguments in {file} are not UTF-8; save the file as UTF-8"
                )));
            }
            Ok(words)
        }
    }
}

/// One argument, as such a file must spell it.
pub(crate) fn quote(word: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r")];
    let escaped = escapes.iter().fold(word.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("\"{escaped}\"")
}

/// No text is an error: the end of a line closes an open quote.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut rest = text.chars().peekable();
    while let Some(next) = rest.next() {
        match next {
            '"' | '\'' => read_quoted(next, &mut rest, word.get_or_insert_default()),
            '#' => {
                // The launcher drops a word that runs into a comment.
                word = None;
                while rest.next_if(|&it| !is_line_break(it)).is_some() {}
            }
            _ if is_space(next) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(next),
        }
    }
    words.into_iter().chain(word).collect()
}

fn read_quoted(quote: char, rest: &mut Peekable<Chars>, word: &mut String) {
    while let Some(next) = rest.next_if(|&it| !is_line_break(it)).filter(|&it| it != quote) {
        match if next == '\\' { rest.next().map(Err) } else { Some(Ok(next)) } {
            Some(Err('\n' | '\r')) => while rest.next_if(|&it| is_space(it)).is_some() {},
            Some(Err('n')) => word.push('\n'),
            Some(Err('r')) => word.push('\r'),
            Some(Err('t')) => word.push('\t'),
            Some(Err('f')) => word.push('\x0c'),
            Some(Ok(plain) | Err(plain)) => word.push(plain),
            None => {}
        }
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\x0c') || is_line_break(character)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn quotes_comments_and_continued_lines_are_those_of_java() {
        let text = "-cp 'a b':c\\d # no \"more\n\"one\\t\\\n   line\" \"open\n''  lost#too\nend";
        assert_eq!(words(text), ["-cp", "a b:c\\d", "one\tline", "open", "", "end"]);
    }

    #[test]
    fn two_signs_stand_for_one_and_a_missing_file_is_named() {
        assert_eq!(expand("@@a", ".".as_ref()).unwrap(), ["@a"]);
        let refusal = expand("@absent", "folder".as_ref()).unwrap_err().to_string();
        assert!(refusal.contains("folder/absent"), "{refusal}");
    }

    fn text() -> impl Strategy<Value = String> {
        let alphabet: Vec<char> = "\"'\\#@ \t\n\r\x0cnté".chars().collect();
        vec(proptest::sample::select(alphabet), 0..24).prop_map(String::from_iter)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_is_quoted_comes_back(all in vec(text(), 0..5)) {
            let quoted: Vec<String> = all.iter().map(|it| quote(it)).collect();
            prop_assert_eq!(words(&quoted.join(" ")), all);
        }

        #[test]
        fn any_text_is_read_and_does_not_grow(text in text()) {
            prop_assert!(words(&text).concat().len() <= text.len());
        }
    }
}
