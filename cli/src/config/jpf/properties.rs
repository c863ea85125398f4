//! The syntax of Java's `.properties` files, as `java.util.Properties.load` defines it.

use std::str::Chars;

const BLANKS: [char; 3] = [' ', '\t', '\u{c}'];

#[derive(Debug, PartialEq)]
pub struct Property {
    pub line: usize,
    pub key: String,
    pub value: String,
}

/// An error is a line and a cause.
pub fn parse(text: &str) -> Result<Vec<Property>, (usize, &'static str)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(|it| it.trim_start_matches(BLANKS)));
    let mut properties = Vec::new();
    while let Some((line, first)) = lines.next() {
        if first.is_empty() || first.starts_with(['#', '!']) {
            continue;
        }
        let mut whole = first.to_owned();
        while (whole.len() - whole.trim_end_matches('\\').len()) % 2 == 1 {
            whole.pop();
            whole += lines.next().unwrap_or_default().1;
        }
        let malformed =
            (line, "`\\u` needs four hexadecimal digits; a backslash is written `\\\\`");
        let (key, value) = split(&whole).ok_or(malformed)?;
        properties.push(Property { line, key, value });
    }
    Ok(properties)
}

fn split(line: &str) -> Option<(String, String)> {
    let mut is_escaped = false;
    let ends_key = |c: char| {
        let is_end = !is_escaped && (c == '=' || c == ':' || BLANKS.contains(&c));
        is_escaped = !is_escaped && c == '\\';
        is_end
    };
    let (key, rest) = line.split_at(line.find(ends_key).unwrap_or(line.len()));
    let rest = rest.trim_start_matches(BLANKS);
    // To Java, the value of `key += more` would be `+= more`, which nobody means.
    let (suffix, value) = match rest.strip_prefix("+=") {
        Some(value) => ("+", value),
        None => ("", rest.strip_prefix(['=', ':']).unwrap_or(rest)),
    };
    Some((unescape(key.chars())? + suffix, unescape(value.trim_start_matches(BLANKS).chars())?))
}

fn unescape(mut characters: Chars) -> Option<String> {
    let mut units = Vec::new();
    while let Some(first) = characters.next() {
        let character = match (first == '\\').then(|| characters.next()).flatten() {
            Some('u') => {
                let mut digits = (0..4).map(|_| characters.next()?.to_digit(16));
                units.push(digits.try_fold(0, |unit, digit| Some(unit * 16 + digit? as u16))?);
                continue;
            }
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\u{c}',
            other => other.unwrap_or(first),
        };
        units.extend(&*character.encode_utf16(&mut [0; 2]));
    }
    Some(String::from_utf16_lossy(&units))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_java_is_read() {
        let text = "\u{feff}# a \\\r\n! b\n a = 1 \rb:2\nc 3=4\nd\ne\\ \\==\\u00e9\\t\\\\\n\
                    f=x,\\\n   # y\ng+=1\ng += 2\nh=\\";
        let read = parse(text).unwrap();
        let read = read.iter().map(|it| (it.line, it.key.as_str(), it.value.as_str()));
        let expected = [
            (3, "a", "1 "),
            (4, "b", "2"),
            (5, "c", "3=4"),
            (6, "d", ""),
            (7, "e =", "é\t\\"),
            (8, "f", "x,# y"),
            (10, "g+", "1"),
            (11, "g+", "2"),
            (12, "h", ""),
        ];
        assert_eq!(Vec::from_iter(read), expected);
    }

    #[test]
    fn a_malformed_escape_names_its_line() {
        assert_eq!(parse("a=1\nb=C:\\users").unwrap_err().0, 2);
    }
}
