//! Lays out lines of text, and shortens what is too long to read.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use vm::StackFrame;

use crate::styled::{Styled, escape_controls};

const STACK_LINES: usize = 24;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GUTTER: Style = AnsiColor::Blue.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();

pub const THREADS: [Style; 4] = [
    AnsiColor::Cyan.on_default(),
    AnsiColor::Magenta.on_default(),
    AnsiColor::Green.on_default(),
    AnsiColor::Yellow.on_default(),
];

/// What tables and lines of source are fitted to. It is fixed, so that a report is the same in a
/// terminal and in a log.
pub const WIDTH: usize = 100;

#[derive(Default)]
pub struct Page(Styled);

impl Page {
    pub fn line(&mut self, indent: usize, text: impl AsRef<str>) {
        self.spans(indent, &[(PLAIN, text.as_ref())]);
    }

    /// Stays one line, so that a name with a line feed in it cannot pass for part of the report.
    pub(crate) fn spans(&mut self, indent: usize, spans: &[(Style, &str)]) {
        self.0.push(PLAIN, " ".repeat(indent));
        for &(style, text) in spans {
            self.0.push(style, text.replace('\n', "\\n"));
        }
        self.0.push(PLAIN, "\n");
    }

    /// Starts a section with a line such as `warning: text`.
    pub(crate) fn headline(&mut self, style: Style, label: &str, text: impl AsRef<str>) {
        let mut lines = text.as_ref().lines();
        self.gap();
        self.spans(
            0,
            &[(style, label), (STRONG, ": "), (STRONG, lines.next().unwrap_or_default())],
        );
        lines.for_each(|line| self.line(2, line));
    }

    /// Starts a section.
    pub(crate) fn styled_paragraph(&mut self, style: Style, text: &str) {
        self.gap();
        self.lines(0, style, text);
    }

    pub(crate) fn gap(&mut self) {
        if !self.0.is_empty() {
            self.0.push(PLAIN, "\n");
        }
    }

    /// The lines after the first are indented further.
    pub(crate) fn paragraph(&mut self, indent: usize, text: impl AsRef<str>) {
        self.lines(indent, PLAIN, text.as_ref());
    }

    /// Breaks sentences into lines between their words.
    pub(crate) fn wrapped(&mut self, indent: usize, text: &str) {
        let mut lines = Vec::<String>::new();
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| indent + width(line) + width(word) < WIDTH) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
        lines.iter().for_each(|line| self.line(indent, line));
    }

    fn lines(&mut self, indent: usize, style: Style, text: &str) {
        for (number, line) in text.lines().enumerate() {
            self.spans(if number == 0 { indent } else { indent + 2 }, &[(style, line)]);
        }
    }

    /// Starts a section with its first paragraph.
    pub(crate) fn section(&mut self, title: impl AsRef<str>) {
        self.styled_paragraph(PLAIN, title.as_ref());
    }

    /// Shows at most `limit` of the lines: the start and, at twice the length, the end.
    pub fn abridged(&mut self, indent: usize, lines: &[String], limit: usize) {
        if lines.len() <= limit {
            return lines.iter().for_each(|line| self.line(indent, line));
        }
        let (start, rest) = lines.split_at(limit / 3);
        let (middle, end) = rest.split_at(lines.len() - (limit - 1));
        start.iter().for_each(|line| self.line(indent, line));
        self.line(indent, format!("... {} left out", count(middle.len() as u64, "line")));
        end.iter().for_each(|line| self.line(indent, line));
    }

    /// Folds library frames, but for the innermost one and those that the user's code called.
    pub(crate) fn stack(&mut self, indent: usize, frames: &[StackFrame]) {
        let is_all_library = !frames.iter().any(|frame| frame.is_user_code);
        let is_shown = |index: usize| {
            let itself_and_caller = &frames[index..frames.len().min(index + 2)];
            is_all_library || index == 0 || itself_and_caller.iter().any(|frame| frame.is_user_code)
        };
        let indexes: Vec<usize> = (0..frames.len()).collect();
        let lines: Vec<String> = indexes
            .chunk_by(|&inner, &outer| !is_shown(inner) && !is_shown(outer))
            .map(|run| match run {
                &[index] => format!("at {}", frames[index]),
                _ => format!("... {} library frames", run.len()),
            })
            .collect();
        self.abridged(indent, &lines, STACK_LINES);
    }
}

impl From<Page> for Styled {
    fn from(page: Page) -> Self {
        page.0
    }
}

impl From<Page> for String {
    fn from(page: Page) -> Self {
        page.0.to_string()
    }
}

/// The columns that a text takes on a line.
pub fn width(text: &str) -> usize {
    escape_controls(&text.replace('\n', "\\n")).width()
}

pub fn clipped(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let mut used = "...".len();
    let fits = |character: &char| {
        used += width(character.encode_utf8(&mut [0; 4]));
        used <= columns
    };
    text.chars().take_while(fits).collect::<String>() + "..."
}

/// Such as `1 state` or `12,345 states`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    for comma in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Page)) -> String {
        let mut page = Page::default();
        write(&mut page);
        page.into()
    }

    /// A capital letter stands for a class of the user's.
    fn stack(classes: &str) -> String {
        let frame = |class: char| StackFrame {
            class: class.into(),
            method: "m".into(),
            file: Some("F".into()),
            line: None,
            is_user_code: class.is_uppercase(),
            is_library: false,
        };
        let frames: Vec<_> = classes.chars().map(frame).collect();
        written(|page| page.stack(0, &frames)).replace(".m(F)", "").replace('\n', ";")
    }

    #[test]
    fn library_frames_fold_around_the_calls_of_the_user() {
        let folded = "at a;... 2 library frames;at d;at E;at F;... 3 library frames;";
        assert_eq!(stack("abcdEFghi"), folded);
        assert_eq!(stack("Ab"), "at A;at b;");
        assert_eq!(stack("abcd"), "at a;at b;at c;at d;");
        assert_eq!(stack(""), "");
    }

    #[test]
    fn a_long_list_loses_its_middle_and_says_so() {
        let lines: Vec<_> = (1..=10).map(|number| number.to_string()).collect();
        let shown = |limit| written(|page| page.abridged(0, &lines, limit));
        assert_eq!(shown(6), "1\n2\n... 5 lines left out\n8\n9\n10\n");
        assert_eq!(shown(10).lines().count(), 10);
    }

    #[test]
    fn text_with_line_feeds_cannot_reach_the_margin() {
        assert_eq!(written(|page| page.line(1, "a\nverified")), " a\\nverified\n");
        assert_eq!(written(|page| page.section("a\nverified")), "a\n  verified\n");
    }

    #[test]
    fn counts_group_their_digits() {
        let counts = [0, 1, 999, 1000, 1_234_567].map(|number| count(number, "state"));
        assert_eq!(
            counts,
            ["0 states", "1 state", "999 states", "1,000 states", "1,234,567 states"]
        );
    }
}
