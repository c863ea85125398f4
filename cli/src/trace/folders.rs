//! Keeps apart the traces of tests whose files would have one name on some file system.

use std::collections::HashMap;
use std::path::PathBuf;

/// A test, with the position and the name of its module.
pub struct Named<'a> {
    pub test: &'a str,
    pub origin: usize,
    pub module: &'a str,
}

/// For each test, its folder below `--trace-dir`. Most need none.
pub fn folders<'a>(tests: impl IntoIterator<Item = Named<'a>>) -> Vec<PathBuf> {
    let mut first_origins = HashMap::new();
    let mut spellings = HashMap::<String, Vec<&str>>::new();
    let folder_of = |Named { test, origin, module }: Named<'a>| {
        let mut folder = PathBuf::new();
        if *first_origins.entry(test).or_insert(origin) != origin {
            folder.push(format!("{}-{}", origin + 1, module.replace([':', '/'], "-")));
        }
        // Some file systems take `put` and `PUT` for one name, and `maß` and `MASS` too.
        let namesakes = spellings.entry(test.to_lowercase().to_uppercase()).or_default();
        namesakes.push(test);
        if let Some(number @ 1..) = namesakes.iter().position(|it| *it == test) {
            folder.push(format!("spelling-{}", number + 1));
        }
        folder
    };
    tests.into_iter().map(folder_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_of_two_namesakes_has_a_folder() {
        let tests = [
            ("A#put", 0, ""),
            ("A#PUT", 0, "spelling-2"),
            ("A#maß", 0, ""),
            ("A#mass", 0, "spelling-2"),
            ("A#οδός", 0, ""),
            ("A#οδόσ", 0, "spelling-2"),
            ("A#put", 1, "2-shop-core"),
            ("A#PUT", 1, "2-shop-core/spelling-2"),
            ("A#get", 1, ""),
        ];
        let named = tests.map(|(test, origin, _)| Named { test, origin, module: "shop:core" });
        assert_eq!(folders(named), tests.map(|it| PathBuf::from(it.2)));
    }
}
