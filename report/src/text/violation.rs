//! One failing execution, as text: what happened, the lines that show it, the schedule, the output.

use explain::{Clue, Violation};
use project::Sources;

use super::{reordering, schedule, snippet};
use crate::findings::kind_name;
use crate::page::{BAD, FAINT, GUTTER, PLAIN, Page, STRONG, count};
use crate::styled::shell_word;

const OUTPUT_LINES: usize = 24;
/// Many threads often stand at the same lines, which are shown only so many times.
const MAX_ALIKE: usize = 2;
const MAX_SNIPPETS: usize = 8;
const MAX_BRIEF_CLUES: usize = 8;
const LONGEST_OUTPUT_LINE: usize = 1000;

pub fn write(page: &mut Page, violation: &Violation, sources: &Sources) {
    let Violation { explanation, steps, loop_start, output, .. } = violation;
    page.headline(BAD, kind_name(violation.kind), &explanation.summary);
    crate::perturbations::conditions(violation).for_each(|it| page.line(2, it));
    write_clues(page, &explanation.clues, sources);
    reordering::write_stale_reads(page, &violation.reordering.stale_reads, sources);
    schedule::write(page, steps, *loop_start, violation.schedule.preemption_count());
    if !output.is_empty() {
        page.styled_paragraph(STRONG, "Output:");
        let lines: Vec<_> = output.lines().map(quoted).collect();
        page.abridged(2, &lines, OUTPUT_LINES);
    }
    if let Some(class) = &violation.ignorable {
        let option = format!("--ignore-uncaught {}", shell_word(class));
        page.headline(GUTTER, "note", format!("if that is meant to happen, give {option}"));
    }
    if let Some(hint) = hint(&explanation.clues, sources) {
        page.headline(GUTTER, "note", hint);
    }
}

fn quoted(line: &str) -> String {
    match line.char_indices().nth(LONGEST_OUTPUT_LINE) {
        Some((end, _)) => format!("| {} ... {} more bytes", &line[..end], line.len() - end),
        None => format!("| {line}"),
    }
}

/// What the user can do for a fuller report.
fn hint(clues: &[Clue], sources: &Sources) -> Option<String> {
    let places = clues.iter().flat_map(|clue| &clue.marks).map(|mark| &mark.place);
    if places.clone().any(|place| place.is_user_code && place.line.is_none()) {
        return Some("compile with `javac -g` to see lines and the names of variables".to_owned());
    }
    let findable = places.filter(|place| place.is_user_code || place.is_library);
    let lacking = findable.filter(|place| sources.of_frame(place).is_none());
    let place = lacking.min_by_key(|place| place.is_library)?;
    let file = place.file.as_ref()?;
    Some(match place.is_library {
        true => format!(
            "found no {file}; put the library's -sources.jar beside it, as `mvn dependency:sources` \
             does, or give --source-path"
        ),
        false => {
            format!("found no {file} that fits its classes; --source-path says where sources are")
        }
    })
}

pub fn write_clues(page: &mut Page, clues: &[Clue], sources: &Sources) {
    let (mut shown, mut brief) = (Vec::<&Clue>::new(), Vec::new());
    for (position, clue) in clues.iter().enumerate() {
        let is_alike = |other: &&&Clue| {
            clue.marks.iter().map(|mark| &mark.place).eq(other.marks.iter().map(|mark| &mark.place))
        };
        let is_weighty = position == 0 || !clue.marks.is_empty();
        if is_weighty
            && shown.len() < MAX_SNIPPETS
            && shown.iter().filter(is_alike).count() < MAX_ALIKE
        {
            snippet::write(page, clue, sources);
            shown.push(clue);
        } else {
            brief.push(clue);
        }
    }
    if !brief.is_empty() {
        page.gap();
    }
    let left_out = if brief.len() > MAX_BRIEF_CLUES {
        brief.split_off(MAX_BRIEF_CLUES - 1)
    } else {
        Vec::new()
    };
    for clue in brief {
        let place = clue.stack.iter().find(|frame| frame.is_user_code);
        let place = place.map(|place| format!(", at {}", snippet::whereabouts(place)));
        page.spans(0, &[(PLAIN, &clue.text), (FAINT, &place.unwrap_or_default())]);
    }
    if !left_out.is_empty() {
        page.line(0, format!("... and {}", count(left_out.len() as u64, "more thread")));
    }
}
