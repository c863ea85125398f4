//! A clue with its lines of source, each underlined and labelled.

use explain::{Clue, Mark};
use project::{SourceFile, Sources};
use vm::StackFrame;

use crate::page::{BAD, FAINT, GUTTER, PLAIN, Page, STRONG, WIDTH, clipped, count, width};

const MAX_CALLERS: usize = 4;
const MAX_CALLERS_IN_A_LIBRARY: usize = 12;
/// So many lines between two marks are shown, since leaving them out would save nothing.
const BRIDGED_LINES: u16 = 1;

pub fn write(page: &mut Page, clue: &Clue, sources: &Sources) {
    page.styled_paragraph(STRONG, &clue.text);
    if clue.marks.is_empty() {
        return page.stack(6, &clue.stack);
    }
    let last_line = clue.marks.iter().filter_map(|mark| mark.place.line).max().unwrap_or(0);
    let margin = last_line.to_string().len().max(2);
    let (users, mut others): (Vec<_>, Vec<_>) =
        clue.marks.iter().partition(|mark| mark.place.is_user_code);
    if clue.looks_into_library() {
        // The callers follow the file of the line that they have led to.
        let primary = others.iter().find(|mark| mark.is_primary).map(|mark| &mark.place.file);
        others.sort_by_key(|mark| Some(&mark.place.file) == primary);
        let is_of_jdk = clue.marks.iter().any(|it| !it.place.is_user_code && !it.place.is_library);
        let above = clue.stack.iter().take_while(|frame| !frame.is_user_code);
        write_marks(page, margin, others, sources);
        write_calls(
            page,
            margin,
            above.filter(|it| it.is_library || is_of_jdk),
            MAX_CALLERS_IN_A_LIBRARY,
        );
    }
    write_marks(page, margin, users, sources);
    write_calls(page, margin, clue.stack.iter().filter(|frame| frame.is_user_code), MAX_CALLERS);
}

fn write_marks(page: &mut Page, margin: usize, mut rest: Vec<&Mark>, sources: &Sources) {
    while let Some(first) = rest.first().map(|mark| &mark.place) {
        let source = sources.of_frame(first);
        let has_line = |place: &StackFrame| {
            source.as_ref().zip(place.line).is_some_and(|(it, line)| it.line(line).is_some())
        };
        let is_in_file = |mark: &&Mark| {
            let same = sources.of_frame(&mark.place).zip(source.as_ref());
            same.is_some_and(|(one, other)| one.path == other.path) && has_line(&mark.place)
        };
        match source.as_ref().filter(|_| has_line(first)) {
            Some(source) => {
                let marks;
                (marks, rest) = rest.into_iter().partition(is_in_file);
                write_lines(page, margin, source, marks);
            }
            None => {
                let Mark { place, label, .. } = rest.remove(0);
                page.spans(
                    margin,
                    &[(GUTTER, "--> "), (PLAIN, &format!("{}: {label}", whereabouts(place)))],
                );
            }
        }
    }
}

fn write_lines(page: &mut Page, margin: usize, source: &SourceFile, mut marks: Vec<&Mark>) {
    let main = &marks.iter().find(|mark| mark.is_primary).unwrap_or(&marks[0]).place;
    let (path, line) = (source.display_path(), main.line.unwrap_or(0));
    let method = format!(" in {}", method_name(main));
    page.spans(margin, &[(GUTTER, "--> "), (PLAIN, &format!("{path}:{line}")), (FAINT, &method)]);

    marks.sort_by_key(|mark| mark.place.line);
    let mut numbers: Vec<u16> = Vec::new();
    for number in marks.iter().filter_map(|mark| mark.place.line) {
        let near = numbers.last().filter(|&&last| number - last <= BRIDGED_LINES + 1);
        numbers.extend(near.map_or(number..=number, |&last| last.saturating_add(1)..=number));
    }
    let text_of = |number| source.line(number).unwrap_or_default().replace('\t', "    ");
    let indent_of = |text: &str| text.len() - text.trim_start_matches(' ').len();
    let texts: Vec<String> = numbers.iter().copied().map(text_of).collect();
    let shared = texts.iter().filter(|it| !it.trim().is_empty()).map(|it| indent_of(it)).min();
    for (position, (&number, text)) in numbers.iter().zip(&texts).enumerate() {
        if position > 0 && numbers[position - 1] + 1 < number {
            page.spans(0, &[(GUTTER, "...")]);
        }
        let text = clipped(
            text.get(shared.unwrap_or(0)..).unwrap_or_default().trim_end(),
            WIDTH - margin - 3,
        );
        page.spans(
            0,
            &[(GUTTER, &format!("{number:margin$} |")), (PLAIN, format!(" {text}").trim_end())],
        );
        let here: Vec<&Mark> =
            marks.iter().copied().filter(|it| it.place.line == Some(number)).collect();
        if !here.is_empty() {
            write_labels(page, margin, indent_of(&text), width(text.trim_start()), &here);
        }
    }
}

/// A class file tells no columns, so the whole line is underlined.
fn write_labels(page: &mut Page, margin: usize, indent: usize, length: usize, marks: &[&Mark]) {
    let style_of = |is_primary| if is_primary { BAD } else { GUTTER };
    let is_primary = marks.iter().any(|mark| mark.is_primary);
    let mut underline = Some(if is_primary { "^" } else { "-" }.repeat(length));
    let fits = |mark: &&Mark| margin + 4 + indent + length + width(&mark.label) <= WIDTH;
    let gutter = (GUTTER, &*format!("| {:indent$}", ""));
    let is_beside = marks.iter().all(fits);
    if !is_beside {
        page.spans(
            margin + 1,
            &[gutter, (style_of(is_primary), &underline.take().unwrap_or_default())],
        );
    }
    for mark in marks {
        let lead = match underline.take() {
            Some(underline) => underline + " ",
            None => " ".repeat(if is_beside { length + 1 } else { 0 }),
        };
        page.spans(
            margin + 1,
            &[gutter, (style_of(is_primary), &lead), (style_of(mark.is_primary), &mark.label)],
        );
    }
}

/// The callers of the marked line, which is that of the first frame, as many to a line as fit.
fn write_calls<'a>(
    page: &mut Page,
    margin: usize,
    mut frames: impl Iterator<Item = &'a StackFrame>,
    limit: usize,
) {
    let Some(innermost) = frames.next() else { return };
    let callers: Vec<&StackFrame> = frames.collect();
    let runs: Vec<&[&StackFrame]> = callers.chunk_by(|one, other| one == other).collect();
    let caller = |run: &&[&StackFrame]| {
        let place = match run[0].line.filter(|_| run[0].file == innermost.file) {
            Some(line) => format!("line {line} in {}", method_name(run[0])),
            None => whereabouts(run[0]),
        };
        if run.len() > 1 { format!("{place} ({} times)", run.len()) } else { place }
    };
    let others: u64 = runs.iter().skip(limit).map(|run| run.len() as u64).sum();
    let others = (others > 0).then(|| count(others, "more frame"));
    let mut lines = Vec::<String>::new();
    for place in runs.iter().take(limit).map(caller).chain(others) {
        match lines.last_mut().filter(|line| margin + 10 + width(line) + width(&place) <= WIDTH) {
            Some(line) => *line += &format!(", from {place}"),
            None => lines.push(format!("called from {place}")),
        }
    }
    lines.iter().for_each(|line| page.spans(margin + 1, &[(GUTTER, "= "), (PLAIN, line)]));
}

/// Such as `Bank.java:12 in Bank.transfer`.
pub fn whereabouts(frame: &StackFrame) -> String {
    match frame.file.as_ref().zip(frame.line) {
        Some((file, line)) => format!("{file}:{line} in {}", method_name(frame)),
        None => method_name(frame),
    }
}

/// Without the package, and without the numbers that a compiler gives to lambdas.
pub fn method_name(frame: &StackFrame) -> String {
    let class = frame.class.rsplit('.').next().unwrap_or(&frame.class).replace('$', ".");
    let host = frame.method.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$'));
    match (host, frame.method.as_str()) {
        (Some(("new" | "static" | "null", _)), _) => format!("a lambda of {class}"),
        (Some((host, _)), _) => format!("a lambda of {class}.{host}"),
        (None, "<clinit>") => format!("the initialiser of {class}"),
        (None, "<init>") => format!("a constructor of {class}"),
        (None, method) => format!("{class}.{method}"),
    }
}
