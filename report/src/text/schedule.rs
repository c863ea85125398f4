//! The steps of an execution as a table, with a column for each thread.

use std::collections::BTreeSet;

use anstyle::Style;
use explain::{Action, StepReport, Weight};
use vm::StackFrame;

use super::snippet::method_name;
use crate::page::{FAINT, GUTTER, PLAIN, Page, STRONG, THREADS, WIDTH, clipped, count, width};

/// A longer table keeps its first and last rows, and all that the failure depends on.
const MAX_ROWS: usize = 48;
const FIRST_ROWS: usize = 6;
const LAST_ROWS: usize = 20;
const LONGEST_REPEAT: usize = 24;

const NARROWEST_COLUMN: usize = 12;
const WIDEST_COLUMN: usize = 36;
const LONGEST_NAME: usize = 28;

#[derive(Clone, Copy)]
enum Row<'a> {
    Action { thread: &'a str, action: &'a Action },
    Repeat { rows: usize, times: usize },
    LeftOut { rows: usize },
}

struct Layout<'a> {
    threads: Vec<&'a str>,
    /// The width of each thread's column. With too many threads, each row names its own.
    columns: Option<Vec<usize>>,
    /// The file that all rows are in, if there is one.
    file: Option<&'a str>,
    place_width: usize,
}

pub fn write(
    page: &mut Page,
    steps: &[StepReport],
    loop_start: Option<usize>,
    preemptions: Option<usize>,
) {
    let (once, repeating) = steps.split_at(loop_start.unwrap_or(steps.len()));
    let (once, mut repeating) = (rows_of(once), rows_of(repeating));
    // A loop that is all one repetition needs no count.
    let period = repeating.len().saturating_sub(1);
    repeating.pop_if(|row| matches!(*row, Row::Repeat { rows, .. } if rows == period));
    if once.is_empty() && repeating.is_empty() {
        return;
    }
    let layout = Layout::of(once.iter().chain(&repeating).filter_map(Row::action).collect());
    let title = match preemptions.filter(|_| loop_start.is_none()) {
        Some(0) => "The schedule, which needs no preemption:".to_owned(),
        Some(preemptions) => {
            format!("The schedule, with {}:", count(preemptions as u64, "preemption"))
        }
        None => "The schedule:".to_owned(),
    };
    page.styled_paragraph(STRONG, &title);
    layout.write_heading(page);
    once.iter().for_each(|row| layout.write_row(page, row));
    if !repeating.is_empty() {
        page.spans(2, &[(STRONG, "From here on, for ever:")]);
        repeating.iter().for_each(|row| layout.write_row(page, row));
    }
}

fn rows_of(steps: &[StepReport]) -> Vec<Row<'_>> {
    let rows = steps.iter().flat_map(|StepReport { thread, actions }| {
        actions.iter().map(move |action| Row::Action { thread, action })
    });
    abridged(folded(&rows.collect::<Vec<_>>()))
}

/// Tells once what happens several times in a row.
fn folded<'a>(mut rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let mut told = Vec::new();
    while !rows.is_empty() {
        let repeats = |period: usize| {
            rows[period..]
                .chunks_exact(period)
                .take_while(|&chunk| chunk.iter().zip(rows).all(|(one, other)| one.is_like(other)))
                .count()
        };
        let periods = 1..=LONGEST_REPEAT.min(rows.len() / 2);
        let repeat = periods
            .map(|period| (period, repeats(period)))
            .find(|(period, times)| period * times > 2);
        let (period, times) = repeat.unwrap_or((1, 0));
        // The round that the failure depends on may be any of them.
        let heaviest = |offset: usize| {
            let alike = rows[offset..period * (times + 1)].iter().step_by(period);
            alike.min_by_key(|row| row.action().map(|it| it.1.weight)).copied()
        };
        told.extend((0..period).filter_map(heaviest));
        told.extend((times > 0).then_some(Row::Repeat { rows: period, times }));
        rows = &rows[period * (times + 1)..];
    }
    told
}

fn abridged(rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    if rows.len() <= MAX_ROWS {
        return rows;
    }
    let mut kept: BTreeSet<usize> =
        (0..FIRST_ROWS).chain(rows.len() - LAST_ROWS..rows.len()).collect();
    let weight = |position: usize| rows[position].action().map(|it| it.1.weight);
    let is_key = |position| weight(position) == Some(Weight::Key);
    let is_aside = |position| weight(position) == Some(Weight::Aside);
    let is_needed = |position| is_key(position) || weight(position) == Some(Weight::Needed);
    kept.extend((0..rows.len()).filter(|&position| is_needed(position)));
    // The preemption right after such a step is what lets it go wrong.
    kept.extend((1..rows.len()).filter(|&position| is_aside(position) && is_needed(position - 1)));
    // A count says that the rows before it repeat.
    for (position, row) in rows.iter().enumerate() {
        if let Row::Repeat { rows, .. } = *row
            && kept.range(position - rows..=position).next().is_some()
        {
            kept.extend(position - rows..=position);
        }
    }
    let ranks: [(&dyn Fn(usize) -> bool, usize); 2] = [(&is_aside, 1), (&is_key, 2)];
    for (is_wanted, reach) in ranks {
        for position in (0..rows.len()).rev().filter(|&position| is_wanted(position)) {
            if kept.len() < MAX_ROWS {
                kept.extend(position.saturating_sub(reach)..=position + reach);
            }
        }
    }
    let positions: Vec<usize> = (0..rows.len()).collect();
    let runs = positions.chunk_by(|one, next| !kept.contains(one) && !kept.contains(next));
    runs.map(|run| if run.len() > 1 { Row::LeftOut { rows: run.len() } } else { rows[run[0]] })
        .collect()
}

impl<'a> Row<'a> {
    fn is_like(&self, other: &Self) -> bool {
        let told =
            |row: &Self| row.action().map(|(thread, it)| (thread, &it.description, &it.place));
        told(self) == told(other)
    }
    fn action(&self) -> Option<(&'a str, &'a Action)> {
        match *self {
            Self::Action { thread, action } => Some((thread, action)),
            _ => None,
        }
    }
}

impl<'a> Layout<'a> {
    fn of(actions: Vec<(&'a str, &'a Action)>) -> Self {
        let mut threads = Vec::new();
        for (thread, _) in &actions {
            if !threads.contains(thread) {
                threads.push(*thread);
            }
        }
        let places = || actions.iter().filter_map(|(_, action)| action.place.as_ref());
        let files: BTreeSet<_> =
            places().map(|place| place.line.and(place.file.as_deref())).collect();
        let file = files.first().copied().flatten().filter(|_| files.len() == 1);
        let mut layout = Self { threads, columns: None, file, place_width: 0 };
        let widths = places().map(|place| width(&layout.place(place)));
        layout.place_width = widths.chain([width(layout.place_heading())]).max().unwrap_or(0);

        // A row has one cell, which may run on over the columns to its right.
        let wanted = |thread: &&str| {
            let cells = actions.iter().filter(|it| it.0 == *thread).map(|it| width(&cell_of(it.1)));
            cells.max().unwrap_or(0) + 3
        };
        let least = |thread: &&str| NARROWEST_COLUMN.max(width(&name_of(thread)) + 3);
        let (last, others) = layout.threads.split_last().unwrap_or((&"", &[]));
        let room = WIDTH.saturating_sub(layout.place_width + 3 + wanted(last).min(WIDEST_COLUMN));
        layout.columns = (NARROWEST_COLUMN..=WIDEST_COLUMN).rev().find_map(|widest| {
            let columns: Vec<_> =
                others.iter().map(|it| wanted(it).min(widest).max(least(it))).collect();
            (columns.iter().sum::<usize>() <= room).then(|| [columns, vec![0]].concat())
        });
        layout
    }

    fn place_heading(&self) -> &'static str {
        if self.file.is_some() { "line" } else { "" }
    }

    fn place(&self, place: &StackFrame) -> String {
        match (self.file, &place.file, place.line) {
            (Some(_), _, Some(line)) => line.to_string(),
            (_, Some(file), Some(line)) => format!("{}:{line}", clipped(file, LONGEST_NAME + 8)),
            _ => clipped(&method_name(place), LONGEST_NAME + 8),
        }
    }

    fn write_heading(&self, page: &mut Page) {
        if self.columns.is_some() {
            let names = self
                .threads
                .iter()
                .enumerate()
                .map(|(column, thread)| Some((colour_of(column).bold(), name_of(thread))));
            self.write_cells(page, self.place_heading(), names.collect());
        }
    }

    fn write_row(&self, page: &mut Page, row: &Row<'_>) {
        let note = match *row {
            Row::Action { thread, action } => return self.write_action(page, thread, action),
            Row::Repeat { rows: 1, times } => {
                format!("... the same, {}", count(times as u64, "more time"))
            }
            Row::Repeat { rows, times } => {
                format!("... the last {rows} steps, {}", count(times as u64, "more time"))
            }
            Row::LeftOut { rows } => format!("... {} left out", count(rows as u64, "step")),
        };
        page.spans(self.place_width + 3, &[(FAINT, &note)]);
    }

    fn write_action(&self, page: &mut Page, thread: &str, action: &Action) {
        let own = self.threads.iter().position(|&known| known == thread).unwrap_or(0);
        let place = action.place.as_ref().map(|place| self.place(place)).unwrap_or_default();
        let style = match action.weight {
            Weight::Key => colour_of(own).bold(),
            Weight::Needed | Weight::Normal => colour_of(own),
            Weight::Aside => FAINT,
        };
        let text = clipped(&cell_of(action), WIDTH);
        if self.columns.is_some() {
            let cells = (0..self.threads.len())
                .map(|column| (column == own).then(|| (style, text.clone())));
            return self.write_cells(page, &place, cells.collect());
        }
        let widest = self.threads.iter().map(|thread| width(&name_of(thread))).max().unwrap_or(0);
        let name = name_of(thread);
        let padding = " ".repeat(widest - width(&name));
        self.write_cells(page, &place, vec![Some((style, format!("{name}{padding}  {text}")))]);
    }

    fn write_cells(&self, page: &mut Page, place: &str, cells: Vec<Option<(Style, String)>>) {
        let padding = " ".repeat(self.place_width - width(place));
        let mut spans = vec![(GUTTER, format!("{padding}{place} "))];
        let (mut used, mut start) = (0, 0);
        for (cell, column) in cells.into_iter().zip(self.columns.as_deref().unwrap_or(&[0])) {
            if used < start || start == 0 {
                spans.extend([(PLAIN, " ".repeat(start - used)), (GUTTER, "|".to_owned())]);
                used = start + 1;
            }
            if let Some((style, text)) = cell {
                used += 1 + width(&text);
                spans.push((style, format!(" {text}")));
            }
            start += column;
        }
        page.spans(
            2,
            &spans.iter().map(|(style, text)| (*style, text.as_str())).collect::<Vec<_>>(),
        );
    }
}

/// What happens inside a library stands indented below the call.
fn cell_of(action: &Action) -> String {
    let is_inside = action.place.as_ref().is_some_and(|place| place.is_library);
    format!("{}{}", if is_inside { "  " } else { "" }, action.description)
}

fn name_of(thread: &str) -> String {
    clipped(thread, LONGEST_NAME)
}

fn colour_of(column: usize) -> Style {
    THREADS[column % THREADS.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An action with a capital letter is a key one, and one in brackets is an aside.
    fn table(actions: impl IntoIterator<Item = (String, String)>) -> String {
        let step = |(thread, description): (String, String)| {
            let weight = match &description {
                text if text.contains(char::is_uppercase) => Weight::Key,
                text if text.starts_with('(') => Weight::Aside,
                _ => Weight::Normal,
            };
            StepReport { thread, actions: vec![Action { description, place: None, weight }] }
        };
        let mut page = Page::default();
        write(&mut page, &actions.into_iter().map(step).collect::<Vec<_>>(), None, None);
        page.into()
    }

    #[test]
    fn a_repetition_is_told_once() {
        let round =
            [("a", "locks"), ("b", "waits")].map(|(thread, text)| (thread.into(), text.into()));
        let expected = "\
The schedule:
   | a         | b
   | locks     |
   |           | waits
   ... the last 2 steps, 499 more times
";
        assert_eq!(table(round.into_iter().cycle().take(1000)), expected);
    }

    #[test]
    fn the_aside_after_a_key_step_is_kept_before_later_ones() {
        let text = |number| if number == 100 { "Key".to_owned() } else { format!("({number})") };
        assert!(table((0..1000).map(|number| ("a".to_owned(), text(number)))).contains("(101)"));
    }

    #[test]
    fn a_long_schedule_of_many_threads_keeps_its_key_steps_and_its_width() {
        let text = |number| if number == 500 { "Key".to_owned() } else { format!("step {number}") };
        let table =
            table((0..1000).map(|number| (format!("thread {}", number % 40), text(number))));
        assert!(table.contains("| thread 20  Key\n") && table.contains("step 999"), "{table}");
        assert!(table.lines().count() <= MAX_ROWS && table.lines().all(|line| line.len() <= WIDTH));
    }
}
