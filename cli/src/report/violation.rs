//! One failing execution, as text.

use jvm::report::{Action, Race, StackFrame, Violation};

use super::kind_name;
use super::page::Page;
use crate::sources::Sources;

const STEP_LINES: usize = 150;
const OUTPUT_LINES: usize = 60;
/// A longer name or action pushes its own line out of the columns, and not all the others.
const WIDEST_COLUMN: usize = 48;

pub fn write(page: &mut Page, violation: &Violation, sources: &Sources) {
    page.section(format!("{}: {}", kind_name(violation.kind), violation.message));
    for (index, throwable) in violation.throwables.iter().enumerate() {
        if index > 0 {
            page.paragraph(2, format!("Caused by: {}", throwable.description));
        } else if !violation.message.contains(&throwable.description) {
            page.paragraph(2, &throwable.description);
        }
        page.stack(6, &throwable.stack);
    }
    if let Some(race) = &violation.race {
        write_accesses(page, race);
    }
    if !violation.threads.is_empty() {
        page.section("Threads:");
    }
    for thread in &violation.threads {
        let daemon = if thread.is_daemon { " (daemon)" } else { "" };
        page.line(2, format!("{}{daemon} {}", thread.name, thread.activity));
        page.stack(6, &thread.stack);
        let own = thread.stack.iter().find(|frame| frame.is_user_code);
        if let Some((file, number)) = own.and_then(|it| sources.of_frame(it).zip(it.line))
            && let Some(text) = file.line(number)
        {
            page.line(6, format!("{}:{number} | {}", file.display_path(), text.trim()));
        }
    }
    write_steps(page, violation);
    if !violation.output.is_empty() {
        page.section("Output:");
        let lines: Vec<_> = violation.output.lines().map(|line| format!("| {line}")).collect();
        page.abridged(2, &lines, OUTPUT_LINES);
    }
}

pub fn write_accesses(page: &mut Page, race: &Race) {
    for access in &race.accesses {
        let verb = if access.is_write { "writes" } else { "reads" };
        page.line(2, format!("{} {verb} it", access.thread));
        page.stack(6, &access.stack);
    }
}

fn write_steps(page: &mut Page, Violation { steps, loop_start, .. }: &Violation) {
    let actions = || steps.iter().flat_map(|step| &step.actions);
    let number_width = steps.len().to_string().len();
    let thread_width = column_width(steps.iter().map(|step| &step.thread));
    let action_width = column_width(actions().map(|action| &action.description));
    let unnoticed = [Action { description: "runs".to_owned(), place: None }];

    let mut lines = Vec::new();
    let mut first_repeating_line = None;
    for (index, step) in steps.iter().enumerate() {
        if *loop_start == Some(index) {
            first_repeating_line = Some(lines.len());
        }
        let mut label = format!("{:number_width$}. {:thread_width$}", index + 1, step.thread);
        let actions = if step.actions.is_empty() { &unnoticed[..] } else { &step.actions };
        for Action { description, place } in actions {
            let place = place.as_ref().map(file_and_line).unwrap_or_default();
            lines.push(format!("{label}  {description:action_width$}  {place}").trim_end().into());
            label = " ".repeat(number_width + 2 + thread_width);
        }
    }
    let (once, repeating) = lines.split_at(first_repeating_line.unwrap_or(lines.len()));
    for (title, lines) in [("Steps:", once), ("Steps that repeat for ever:", repeating)] {
        if !lines.is_empty() {
            page.section(title);
            page.abridged(2, lines, STEP_LINES);
        }
    }
}

fn column_width<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    cells.map(|cell| cell.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
}

fn file_and_line(frame: &StackFrame) -> String {
    match (&frame.file, frame.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        _ => format!("{}.{}", frame.class, frame.method),
    }
}

#[cfg(test)]
mod tests {
    use jvm::report::{StepReport, ThreadReport, ViolationKind};
    use jvm::schedule::Schedule;

    use super::*;
    use crate::report::describe_violation;

    #[test]
    fn a_livelock_shows_its_threads_its_stem_and_its_cycle() {
        let frame = |line| StackFrame {
            class: "Spin".into(),
            method: "run".into(),
            file: Some("Spin.java".into()),
            line: Some(line),
            is_user_code: true,
        };
        let action =
            |text: &str, line| Action { description: text.into(), place: Some(frame(line)) };
        let step = |thread: &str, actions| StepReport { thread: thread.into(), actions };
        let violation = Violation {
            kind: ViolationKind::Livelock,
            message: "worker never ends".into(),
            throwables: Vec::new(),
            race: None,
            threads: vec![ThreadReport {
                name: "worker".into(),
                is_daemon: false,
                activity: "runs".into(),
                stack: vec![frame(9)],
            }],
            steps: vec![
                step("main", vec![action("starts worker", 3), action("ends", 4)]),
                step("worker", vec![action("reads Spin.done", 9)]),
            ],
            loop_start: Some(1),
            output: "go\n".into(),
            schedule: Schedule::default(),
        };
        let expected = "\
livelock: worker never ends

Threads:
  worker runs
      at Spin.run(Spin.java:9)

Steps:
  1. main    starts worker    Spin.java:3
             ends             Spin.java:4

Steps that repeat for ever:
  2. worker  reads Spin.done  Spin.java:9

Output:
  | go
";
        assert_eq!(describe_violation(&violation, &Sources::default()), expected);
    }
}
