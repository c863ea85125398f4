//! Each relative link leads to a file, and to a heading in it if it names one.

use std::collections::HashMap;
use std::path::PathBuf;

use libtest_mimic::Failed;

use crate::page::Page;

pub fn check(pages: &[Page]) -> Result<(), Failed> {
    let anchors = pages.iter().map(|page| (page.path(), anchors(page))).collect();
    let mut broken = Vec::new();
    for page in pages {
        for (link, offset) in page.links().filter(|(link, _)| !link.contains("://")) {
            if !resolves(&link, page, &anchors) {
                broken.push(format!("{}: {link} leads nowhere", page.place(offset)));
            }
        }
    }
    if broken.is_empty() { Ok(()) } else { Err(broken.join("\n").into()) }
}

fn resolves(link: &str, from: &Page, anchors: &HashMap<PathBuf, Vec<String>>) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.path() } else { from.path().with_file_name(file) };
    let Ok(target) = target.canonicalize() else { return false };
    anchor.is_empty() || anchors.get(&target).is_some_and(|all| all.iter().any(|it| it == anchor))
}

/// The anchors that GitHub gives to the headings. One that repeats gets a number.
fn anchors(page: &Page) -> Vec<String> {
    let mut uses = HashMap::new();
    let anchor = |heading: String| {
        let mut slug = heading.to_lowercase().replace(' ', "-");
        slug.retain(|it| it.is_alphanumeric() || it == '-' || it == '_');
        match *uses.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(0) {
            0 => slug,
            count => format!("{slug}-{count}"),
        }
    };
    page.headings().into_iter().map(anchor).collect()
}
