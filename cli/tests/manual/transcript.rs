//! A command with its standard output, as a `console` block shows them.

use std::fmt;

/// A last paragraph that stands for the rest of the output.
const ELLIPSIS: &str = "\n\n...";

pub struct Transcript<'a> {
    pub command: &'a str,
    output: &'a str,
    is_cut: bool,
}

impl<'a> Transcript<'a> {
    pub fn parse(block: &'a str) -> Option<Self> {
        let (command, output) = block.strip_prefix("$ ")?.split_once('\n')?;
        let output = output.trim_end();
        let kept = output.strip_suffix(ELLIPSIS);
        Some(Self { command, output: kept.unwrap_or(output), is_cut: kept.is_some() })
    }

    /// The same command with another output, which is cut after as many paragraphs as this one.
    pub fn with_output(&self, output: &'a str) -> Self {
        let breaks = self.output.matches("\n\n").count();
        let cut = output.match_indices("\n\n").nth(breaks).filter(|_| self.is_cut);
        let output = cut.map_or(output.trim_end(), |(end, _)| &output[..end]);
        Self { command: self.command, output, is_cut: cut.is_some() }
    }

    /// The text without what depends on the machine, on the JDK, or on the tuning of the search.
    pub fn masked(&self, numbers_vary: bool) -> Vec<String> {
        let mask = |line| {
            let line = without_statistics(&without_suite_time(line));
            if numbers_vary { without_numbers(&line) } else { line }
        };
        self.to_string().lines().map(mask).collect()
    }
}

impl fmt::Display for Transcript<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ellipsis = if self.is_cut { ELLIPSIS } else { "" };
        writeln!(f, "$ {}\n{}{ellipsis}", self.command, self.output)
    }
}

/// Takes the time out of `3 tests in 4.5 s: 3 verified`.
fn without_suite_time(line: &str) -> String {
    let parts = line.split_once(": ").filter(|_| begins_with_digit(line));
    match parts.and_then(|(head, counts)| Some((head.split_once(" in ")?.0, counts))) {
        Some((tests, counts)) if tests.contains(" test") => format!("{tests}: {counts}"),
        _ => line.to_owned(),
    }
}

/// Keeps only `needs stall` of `(needs stall, 26 states, by dfs, 0.21 s, JDK 17.0.15)`.
fn without_statistics(line: &str) -> String {
    let Some((head, list)) = line.strip_suffix(')').and_then(|it| it.rsplit_once(" (")) else {
        return line.to_owned();
    };
    let mut items: Vec<&str> = list.split(", ").collect();
    if items.iter().any(|item| begins_with_digit(item) && item.ends_with(" s")) {
        items.retain(|it| {
            !(begins_with_digit(it) || it.starts_with("by ") || it.starts_with("JDK "))
        });
    }
    format!("{head} ({})", items.join(", "))
}

/// Also drops the commas within numbers, and the spaces that align them.
fn without_numbers(line: &str) -> String {
    line.replace(|it: char| it.is_ascii_digit() || it == ',' || it == ' ', "")
}

fn begins_with_digit(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_digit())
}
