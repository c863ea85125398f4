//! Takes the words of `java`'s command line, and gives those that clap can read.

use std::collections::VecDeque;
use std::ffi::OsString;

use project::argument_file;

use super::{grammar, values};

/// They tune HotSpot, or ask for what Heddle always does. One that ends in `:` takes more.
const WITHOUT_EFFECT: [&str; 17] = [
    "-ea",
    "-ea:",
    "-enableassertions",
    "-enableassertions:",
    "-dsa",
    "-disablesystemassertions",
    "-server",
    "-Xint",
    "-Xmixed",
    "-Xcomp",
    "-Xbatch",
    "-Xshare:",
    "-Xlog:",
    "-XX:",
    "--enable-preview",
    "--enable-native-access=",
    "--sun-misc-unsafe-memory-access=",
];
const SIZES: [&str; 4] = ["-Xmx", "-Xms", "-Xmn", "-Xss"];
const OTHER_ASSERTIONS: [&str; 4] =
    ["-da", "-disableassertions", "-esa", "-enablesystemassertions"];

/// The program's own arguments, and the values of Heddle's options, stay as they are.
pub fn respell(words: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let with_values = options_with_values();
    // A word that comes from a file names no further file.
    let mut rest: VecDeque<_> = words.into_iter().map(|word| (word, true)).collect();
    let mut done = Vec::<OsString>::new();
    while let Some((word, may_name_file)) = rest.pop_front() {
        let last = done.last().and_then(|it| it.to_str()).unwrap_or_default();
        let is_value = with_values.iter().any(|it| it == last);
        let is_javas = !is_value || last == "--class-path" || last.starts_with("--add-");
        match word.to_str() {
            Some("--") => {
                done.push(word);
                break;
            }
            Some(text) if text.starts_with('@') && may_name_file && is_javas => {
                let words =
                    argument_file::expand(text, "".as_ref()).map_err(|it| it.to_string())?;
                words.into_iter().rev().for_each(|it| rest.push_front((it.into(), false)));
            }
            Some("-jar") if !is_value => {
                let (jar, _) = rest.pop_front().ok_or("-jar needs the name of a jar")?;
                done.extend(["--jar".into(), jar]);
                // What cannot be an option of Heddle's begins the arguments of the program.
                if rest.front().is_some_and(|it| !it.0.to_string_lossy().starts_with('-')) {
                    rest.push_front(("--".into(), false));
                }
            }
            Some(text) if !is_value => done.extend(respell_option(text)?.map(Into::into)),
            _ => done.push(word),
        }
    }
    Ok(done.into_iter().chain(rest.into_iter().map(|it| it.0)).collect())
}

fn respell_option(word: &str) -> Result<Option<String>, String> {
    let is = |known: &str| word == known || known.ends_with([':', '=']) && word.starts_with(known);
    if word == "-cp" || word == "-classpath" {
        Ok(Some("--class-path".to_owned()))
    } else if word == "-encoding" {
        Ok(Some("--encoding".to_owned()))
    } else if let Some(count) = word.strip_prefix("-XX:ActiveProcessorCount=") {
        Ok((count != "-1").then(|| format!("--processors={count}")))
    } else if let Some(size) = SIZES.iter().find_map(|option| word.strip_prefix(option)) {
        values::size(size).map(|_| None).map_err(|cause| format!("{word} is not valid: {cause}"))
    } else if OTHER_ASSERTIONS.contains(&word.split(':').next().unwrap_or(word)) {
        Err(format!("Heddle runs assertions as `java -ea` does, and in no other way; drop {word}"))
    } else {
        Ok((!WITHOUT_EFFECT.into_iter().any(is)).then(|| word.to_owned()))
    }
}

fn options_with_values() -> Vec<String> {
    let grammar = grammar();
    let options = grammar.get_subcommands().flat_map(clap::Command::get_arguments);
    let names = options.filter(|it| it.get_action().takes_values()).filter_map(|it| it.get_long());
    names.map(|name| format!("--{name}")).chain(["-D".to_owned()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(line: &str) -> Result<String, String> {
        let words = respell(line.split(' ').map(Into::into).collect())?;
        Ok(words.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn what_only_tunes_hotspot_is_dropped() {
        let line = "-ea -ea:a... -Xmx2g -Xss512k -XX:+UseG1GC -XX:ActiveProcessorCount=3 A -- -ea";
        assert_eq!(respelled(line).unwrap(), "--processors=3 A -- -ea");
    }

    #[test]
    fn the_value_of_an_option_is_not_javas() {
        let line = "--build-arg -Xmx1g --json @out --build-arg -cp";
        assert_eq!(respelled(line).unwrap(), line);
    }

    #[test]
    fn a_plain_word_after_a_jar_begins_its_arguments() {
        assert_eq!(respelled("-jar a.jar b -ea @c").unwrap(), "--jar a.jar -- b -ea @c");
        assert_eq!(respelled("-jar a.jar --seed 1").unwrap(), "--jar a.jar --seed 1");
    }

    #[test]
    fn a_mistake_is_named() {
        for (line, cause) in
            [("-Xmxlots", "-Xmxlots"), ("-da:a.B", "drop -da"), ("-jar", "a jar"), ("@no", "no")]
        {
            assert!(respelled(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
