//! Holds the Markdown files to the product: their examples print what they show, and their links
//! lead somewhere. "Writing the manual" in `CONTRIBUTING.md` says how to mark an example.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod examples;
#[allow(dead_code)]
#[path = "../common/files.rs"]
mod files;
mod links;
mod page;
mod transcript;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use page::Page;

fn main() -> ExitCode {
    let pages = Page::all();
    let with_examples = pages.iter().filter(|page| examples::has_any(page)).cloned();
    let mut trials: Vec<Trial> = with_examples
        .map(|page| Trial::test(format!("examples::{}", page.name), move || examples::run(&page)))
        .collect();
    trials.push(Trial::test("links", move || links::check(&pages)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
