//! The command lines that new users type, each with the one that they meant.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};
use report::shell_word;

use super::{Command, CommandLine, ProgramOptions, Run, Surroundings, grammar, java_spelling};
use crate::error::Error;
use crate::trace;

/// Options of other tools, by their names without a value, and what to do in their place.
const FOREIGN: [(&[&str], &str); 5] = [
    (&["-javaagent", "-agentlib", "-agentpath"], "Heddle starts no agent, so drop it"),
    (
        &["--module-path", "-p", "--module", "-m"],
        "modules run on the class path, so give them with -cp and name the main class",
    ),
    (&["--timeout", "--time-limit"], "--max-time limits the time of a search"),
    (&["--tests"], "give the tests as selectors, as in `heddle test 'pkg.Class#method'`"),
    (&["-sourcepath"], "write --source-path"),
];

/// Says more than clap can, if that is possible. `words` are those that were `typed`, respelled.
pub fn advice(
    typed: &[OsString],
    words: &[OsString],
    parsed: &Result<Command, clap::Error>,
) -> Option<String> {
    // The mistake may lie in a file of arguments.
    let has_file = typed.iter().any(|word| word.as_encoded_bytes().starts_with(b"@"));
    let line = if has_file { words } else { typed }.iter().map(|word| word.to_string_lossy());
    let line = Vec::from_iter(line.map(String::from));
    match parsed {
        Ok(Command::Check(check)) => wrong_command(&check.program),
        Ok(Command::Run(Run { program, .. })) => wrong_command(program),
        Ok(Command::Test(_)) => expanded_jars(&line),
        Ok(_) => None,
        Err(error) if is_unknown(error) => {
            expanded_jars(&line).or_else(|| unknown_word(&line, error))
        }
        Err(_) => None,
    }
}

/// Adds the command that was meant to the refusal of a `program` that is a class of tests.
pub fn with_test_command(error: project::Error, program: &ProgramOptions) -> Error {
    let project::Error::TestClass(class) = &error else { return error.into() };
    let source = program.target.to_str().filter(|it| it.ends_with(".java"));
    let tests = for_tests(source.unwrap_or(class), &program.surroundings);
    Error::bad_input(format!("{error}. To check its tests:{tests}"))
}

/// The command that checks the tests of a class or a source, with the user's own class path.
fn for_tests(selector: &str, surroundings: &Surroundings) -> String {
    let class_path = surroundings.class_path.iter().flat_map(|it| ["-cp", it]);
    command(["test"].into_iter().chain(class_path).chain([selector]))
}

fn wrong_command(program: &ProgramOptions) -> Option<String> {
    let target = program.target.to_str()?;
    if target.ends_with(trace::ENDING) {
        let replay = command(["replay", target]);
        return Some(format!("{target} is a trace, and no program. To run it again:{replay}"));
    }
    let tests = for_tests(target, &program.surroundings);
    (target.contains('#') && !Path::new(target).exists())
        .then(|| format!("{target} names a test, and no program. To check it:{tests}"))
}

/// Without quotes, the shell makes a word of each jar in `-cp lib/*`.
fn expanded_jars(line: &[String]) -> Option<String> {
    let is_option = |word: &String| ["-cp", "-classpath", "--class-path"].contains(&word.as_str());
    let [first, second, ..] = &line[line.iter().position(is_option)? + 1..] else { return None };
    let [first, second] = [first, second].map(Path::new);
    let is_jar = |file: &Path| file.extension().is_some_and(|it| it == "jar") && file.is_file();
    let all = shell_word(&first.with_file_name("*").to_string_lossy());
    (is_jar(first) && is_jar(second) && first.parent() == second.parent()).then(|| {
        format!(
            "-cp takes one word, and several jars follow it. If the shell has expanded a `*`, put \
             it in quotes: -cp {all}"
        )
    })
}

fn unknown_word(line: &[String], error: &clap::Error) -> Option<String> {
    let ends = Vec::from_iter(1..=line.len());
    let place = ends.partition_point(|&end| !parse(&line[..end]).is_err_and(|it| is_unknown(&it)));
    let (before, word) = (&line[..place], line.get(place)?);
    let with = |inserted: &str| {
        let mended = [before, &[inserted.to_owned()], &line[place..]].concat();
        parse(&mended).is_ok().then(|| command(mended[1..].iter().map(String::as_str)))
    };
    let has_guess = [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand]
        .iter()
        .any(|kind| error.get(*kind).is_some());
    let has_target = matches!(parse(before), Ok(Command::Check(_) | Command::Run(_)));
    let name = word.split(['=', ':']).next().unwrap_or(word);

    if let Some(advice) = of_option(name, before.get(1), has_target) {
        Some(advice)
    } else if has_guess && (word.starts_with("--") || place == 1) {
        None
    } else if place == 1 {
        Some(format!("a command such as check, test or run comes first:{}", with("check")?))
    } else if has_target && word.ends_with(".java") && before[place - 1].ends_with(".java") {
        Some(format!(
            "a program is one target, and {word} is a second. Name only the source with the main \
             method: Heddle finds those that it uses"
        ))
    } else if has_target {
        Some(format!(
            "unexpected argument '{word}'. The program's own arguments follow `--`:{}",
            with("--")?
        ))
    } else {
        // clap would name only its first letter.
        let help = before.get(1).filter(|_| word.starts_with('-'))?;
        Some(format!("unknown option '{word}'; `heddle {help} --help` lists the options"))
    }
}

/// For an option that is known, though not in this spelling or to this `subcommand`.
fn of_option(name: &str, subcommand: Option<&String>, has_target: bool) -> Option<String> {
    let long = name.strip_prefix("--").or_else(|| name.strip_prefix('-'))?;
    let grammar = grammar();
    let has_it = |it: &&clap::Command| it.get_arguments().any(|it| it.get_long() == Some(long));
    let owners = Vec::from_iter(grammar.get_subcommands().filter(has_it).map(|it| it.get_name()));
    let is_own = subcommand.is_some_and(|it| owners.contains(&it.as_str()));
    let foreign = FOREIGN.iter().find(|it| it.0.contains(&name)).filter(|_| !has_target);
    if let Some((_, advice)) = foreign {
        Some(format!("unknown option '{name}'; {advice}"))
    } else if is_own || ["-help", "-version"].contains(&name) {
        Some(format!("unknown option '{name}'; write --{long}, with two dashes"))
    } else if ["-cp", "-classpath"].contains(&name) && subcommand.is_some() {
        Some(format!("a space follows {name}, as for java"))
    } else {
        let (subcommand, owner) = (subcommand?, owners.first()?);
        let or_argument = if has_target { ". The program's own arguments follow `--`" } else { "" };
        Some(format!(
            "--{long} is an option of `heddle {owner}`, and not of `heddle {subcommand}`{or_argument}"
        ))
    }
}

fn is_unknown(error: &clap::Error) -> bool {
    matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand)
}

fn parse(line: &[String]) -> Result<Command, clap::Error> {
    let words = java_spelling::respell(line.iter().map(Into::into).collect());
    Ok(CommandLine::try_parse_from(words.map_err(super::refusal)?)?.command)
}

/// On a line of its own, to be copied.
fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().fold("\n  heddle".to_owned(), |line, word| line + " " + &shell_word(word))
}
