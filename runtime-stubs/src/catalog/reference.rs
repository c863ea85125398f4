//! The table as the page `docs/internals/models.md`.

use super::MODELS;
use crate::table::atomicity::Rule;
use crate::table::invalidation::Invalidation;
use crate::table::methods::Methods;
use crate::table::{Model, UnderTest};

const INTRODUCTION: &str = "\
# Reference: library models

<!-- Generated from the table in runtime-stubs. To update it, run `UPDATE_DOCS=1 cargo test -p runtime-stubs`. -->

Each model rests on an assumption that the search checks. When the program invalidates one, the \
search starts over with more of the real code. The headings are the names that a trace stores. \
[`java.util.concurrent`](../reference/concurrency.md) explains what the models mean for your program.

An *atomic* method runs its real code without a switch, up to where it blocks or where your own code \
touches something shared. `Locks` and `Threads` are Heddle's own helpers.
";

pub fn reference_page() -> String {
    let sections = MODELS.iter().map(|model| format!("\n{}\n", paragraphs(model).join("\n\n")));
    INTRODUCTION.to_owned() + &sections.collect::<String>()
}

fn paragraphs(model: &Model) -> Vec<String> {
    let mut paragraphs = vec![format!("## `{}`", model.name()), model.statement.to_owned()];
    if !model.rules.is_empty() {
        let rows =
            model.rules.iter().map(|it| format!("\n| {} | {} |", list(it.methods()), how(it)));
        // Overloads look alike.
        let mut rows: Vec<_> = rows.collect();
        rows.dedup();
        paragraphs.push(format!("| Methods | How they run |\n| --- | --- |{}", rows.concat()));
    }
    paragraphs.push(match model.proof {
        Some(reason) => format!("Nothing invalidates it. {reason}"),
        None => {
            format!("It is invalidated by:\n{}", bullets(model.invalidations.iter().map(cause)))
        }
    });
    match model.under_test {
        UnderTest::Kept => {}
        UnderTest::Dropped => {
            paragraphs.push("A check of linearizability does without it.".to_owned())
        }
        UnderTest::DroppedFor(class) => paragraphs.push(format!(
            "A check of the linearizability of a `{}` does without it.",
            simple_name(class)
        )),
    }
    if !model.waits.is_empty() {
        let waits =
            model.waits.iter().map(|it| it.phrase.replace("{}", &format!("the {}", it.kind)));
        let mut waits: Vec<_> = waits.collect();
        waits.dedup();
        paragraphs.push(format!("A report says that a thread:\n{}", bullets(waits.into_iter())));
    }
    paragraphs
}

fn how(rule: &Rule) -> String {
    match rule {
        Rule::Atomic(_) => "atomically".to_owned(),
        Rule::AtomicIf(.., condition) => format!("atomically, if {condition}"),
        Rule::OwnRegion(_) => "atomically, and apart from the caller".to_owned(),
        Rule::NeverAtomic(_) => "never atomically".to_owned(),
        Rule::AfterSwitch(_) => "after a switch".to_owned(),
        Rule::AfterSwitchIf(.., condition) => format!("after a switch, if {condition}"),
        Rule::Custom(.., how) => (*how).to_owned(),
    }
}

fn cause(invalidation: &Invalidation) -> String {
    match *invalidation {
        Invalidation::Call(methods) => list(methods),
        Invalidation::Observer(methods) => format!("{}, outside atomic methods", list(methods)),
        Invalidation::CallIf(methods, _, condition)
        | Invalidation::Hazard(methods, _, condition) => {
            format!("{}, if {condition}", list(methods))
        }
        Invalidation::Overlap(methods, other) => {
            format!("{}, if it overlaps {other}", list(methods))
        }
        Invalidation::Event(event) => event.to_owned(),
    }
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n- {item}")).collect()
}

fn list(methods: Methods) -> String {
    let mut names: Vec<_> = methods.signatures().map(|(name, _)| format!("`{name}`")).collect();
    names.dedup();
    let releases = match methods.releases().into_inner() {
        (0, u16::MAX) => String::new(),
        (0, last) => format!(" (up to JDK {last})"),
        (first, u16::MAX) => format!(" (from JDK {first})"),
        (first, last) => format!(" (JDK {first} to {last})"),
    };
    format!("`{}`: {}{releases}", simple_name(methods.class), names.join(", "))
}

fn simple_name(class: &str) -> String {
    class.rsplit('/').next().unwrap_or(class).replace('$', ".")
}
