//! A program and the expectation in its header.

use std::fs;
use std::path::PathBuf;

/// One Java file. The README beside this crate describes the header.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The main class.
    pub name: String,
    pub source: PathBuf,
    pub text: String,
    pub expect: String,
    pub release: u16,
    /// The newest JDK on which it behaves as it says.
    pub until: Option<u16>,
    /// Maven coordinates, as `group:artifact:version`.
    pub jars: Vec<String>,
    pub arguments: Vec<String>,
    pub options: Vec<String>,
    pub message: Option<String>,
    /// Sorted. Empty if the header does not say.
    pub outcomes: Vec<String>,
    /// Sorted. `None` if the header does not say.
    pub races: Option<Vec<String>>,
    /// The perturbations that the violation needs, and the rounds that are proved, if it says.
    pub needs: Option<Vec<String>>,
    pub covered: Option<Vec<String>>,
}

impl Case {
    pub fn read(source: PathBuf) -> Result<Self, String> {
        let case = fs::read_to_string(&source)
            .map_err(|error| error.to_string())
            .and_then(Self::parse)
            .map_err(|error| format!("{}: {error}", source.display()))?;
        let name = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, source, ..case })
    }

    fn parse(text: String) -> Result<Self, String> {
        let mut case = Self { release: 8, ..Self::default() };
        let header = text.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(':'));
        for (key, rest) in header {
            let value = rest.trim();
            let words = || shlex::split(value).ok_or(format!("`{key}` has an unclosed quote"));
            match key {
                "expect" => case.expect = value.to_owned(),
                "until" => case.until = Some(value.parse().or(Err("`until` is not a number"))?),
                "release" => case.release = value.parse().or(Err("`release` is not a number"))?,
                "jars" => case.jars = words()?,
                "args" => case.arguments = words()?,
                "options" => case.options = words()?,
                "message" => case.message = Some(value.to_owned()),
                "outcome" => {
                    case.outcomes.push(rest.strip_prefix(' ').unwrap_or(rest).replace("\\n", "\n"));
                }
                "races" => {
                    let mut locations = words()?;
                    locations.retain(|location| location != "none");
                    locations.sort();
                    case.races = Some(locations);
                }
                "needs" => {
                    case.needs = Some(words()?.into_iter().filter(|it| it != "none").collect())
                }
                "covered" => case.covered = Some(words()?),
                _ => {}
            }
        }
        if case.expect.is_empty() {
            return Err("the header has no `// expect:` line".to_owned());
        }
        case.outcomes.sort();
        Ok(Self { text, ..case })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_header_line() {
        let header = "// expect: race\n// release: 11\n// args: 1 'a b'\n// options: --races error\n\
            // message: A.x: racy\n// outcome: b\\nc\n// outcome:  a\n// races: int[] A.x\n\
            // jars: a:b:1 c:d:2\n";
        let case = Case::parse(header.to_owned()).unwrap();
        assert_eq!((case.expect.as_str(), case.release), ("race", 11));
        assert_eq!(case.jars, ["a:b:1", "c:d:2"]);
        assert_eq!(case.arguments, ["1", "a b"]);
        assert_eq!(case.options, ["--races", "error"]);
        assert_eq!(case.message.unwrap(), "A.x: racy");
        assert_eq!(case.outcomes, [" a", "b\nc"]);
        assert_eq!(case.races.unwrap(), ["A.x", "int[]"]);
    }

    #[test]
    fn no_races_differs_from_no_word_on_races() {
        let races = |header: &str| Case::parse(header.to_owned()).unwrap().races;
        assert_eq!(races("// expect: verified\n// races: none"), Some(Vec::new()));
        assert_eq!(races("// expect: verified"), None);
    }

    #[test]
    fn a_case_must_expect_something() {
        assert!(Case::parse("class A {}".to_owned()).unwrap_err().contains("expect"));
    }
}
