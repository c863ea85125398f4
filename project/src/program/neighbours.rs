//! The sources beside a target that javac cannot find by their names: those of a package that is not
//! laid out in folders, and those with a class that is not named like its file.

use std::fs;
use std::path::{Path, PathBuf};

use super::outline::Outline;
use crate::encoding::Encoding;

/// The files that declare what javac has missed. A name that several declare is left to the user.
pub fn missed_in(complaints: &str, target: &Path, encoding: &Encoding) -> Vec<PathBuf> {
    // Reading a pipe could block.
    let outline_of = |file: &Path| file.is_file().then(|| Outline::read(file, encoding).ok())?;
    let missed: Vec<&str> = complaints.lines().filter_map(missed_name).collect();
    let Some(own) = outline_of(target).filter(|_| !missed.is_empty()) else { return Vec::new() };
    let files = fs::read_dir(target.parent().unwrap_or(target)).into_iter().flatten().flatten();
    let sources =
        files.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "java"));
    let outlines = sources.filter_map(|file| Some((outline_of(&file)?, file)));
    let neighbours: Vec<_> = outlines.filter(|it| it.0.package == own.package).collect();
    let home_of = |name: &&str| {
        let mut homes = neighbours.iter().filter(|it| it.0.classes.iter().any(|it| it == name));
        homes.next().filter(|_| homes.next().is_none()).map(|home| home.1.clone())
    };
    missed.iter().filter_map(home_of).collect()
}

fn missed_name(line: &str) -> Option<&str> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["symbol:", "class" | "variable", name] => Some(name),
        // That is what it takes `Outer.Inner` for.
        [.., "package", name, "does", "not", "exist"] => name.split('.').next(),
        _ => None,
    }
}
