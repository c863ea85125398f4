//! The text of one source file.

use std::fs;
use std::path::{Path, PathBuf};

use classfile::ClassFile;
use classpath::Jar;

use crate::encoding::Encoding;

#[derive(Debug)]
pub struct SourceFile {
    /// In a jar, the jar's path joined with the entry's name.
    pub path: PathBuf,
    pub is_in_jar: bool,
    shown_path: PathBuf,
    /// Not escaped.
    pub lines: Vec<String>,
    /// What the user should hear if it is not in the encoding in which it was read.
    pub(super) complaint: Option<String>,
}

impl SourceFile {
    pub(super) fn read(path: PathBuf, encoding: &Encoding) -> Option<Self> {
        // Reading a pipe could block.
        let bytes = path.is_file().then(|| fs::read(&path))?.ok()?;
        Some(Self::new(path, false, &bytes, encoding))
    }

    pub(super) fn read_from_jar(jar: &Path, place: &str, encoding: &Encoding) -> Option<Self> {
        let bytes = Jar::open(jar, 0).ok()?.read(place).ok()??;
        Some(Self::new(jar.join(place), true, &bytes, encoding))
    }

    fn new(path: PathBuf, is_in_jar: bool, bytes: &[u8], encoding: &Encoding) -> Self {
        // For Java, a carriage return alone ends a line too.
        let text = encoding.decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        // A library's encoding is not the user's to mend.
        let misread = encoding.misread_line(bytes).filter(|_| !is_in_jar);
        Self {
            complaint: misread.map(|line| encoding.complaint(&path, line, bytes)),
            shown_path: path.clone(),
            path,
            is_in_jar,
            lines: text.lines().map(str::to_owned).collect(),
        }
    }

    /// Counted from 1.
    pub fn line(&self, number: u16) -> Option<&str> {
        self.lines.get(usize::from(number).checked_sub(1)?).map(String::as_str)
    }

    /// Where the file is, from the program's working directory if it lies below that.
    pub fn display_path(&self) -> String {
        self.shown_path.display().to_string()
    }

    pub(super) fn seen_from(mut self, directory: Option<&Path>) -> Self {
        // The name of a jar says all, and its folder is a long way into some cache.
        let jar = self.path.ancestors().find(|it| self.is_in_jar && it.is_file());
        let directory = jar.map_or(directory, Path::parent);
        if let Some(relative) = directory.and_then(|it| self.path.strip_prefix(it).ok()) {
            self.shown_path = relative.to_owned();
        }
        self
    }

    pub(super) fn declares_package(&self, package: &str) -> bool {
        let mut declarations =
            self.lines.iter().filter_map(|it| it.trim().strip_prefix("package "));
        declarations.any(|rest| rest.split(';').next().map(str::trim) == Some(package))
    }

    /// Whether each line that the class has code for is there, and is not blank. An edit that moves
    /// lines rarely leaves it so.
    pub(super) fn fits(&self, class_bytes: &'static [u8]) -> bool {
        // Kotlin numbers inlined code past the end of the file.
        let is_java = self.path.extension().is_some_and(|extension| extension == "java");
        let Some(class) = ClassFile::parse(class_bytes).ok().filter(|_| is_java) else {
            return true;
        };
        let numbers = class.methods.iter().flat_map(|it| classfile::code::line_numbers(&class, it));
        numbers
            .filter(|&number| number > 0)
            .all(|number| self.line(number).is_some_and(|line| !line.trim().is_empty()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_give_lines() {
        let file = SourceFile::new(
            PathBuf::new(),
            false,
            b"a\r\ncaf\xe9\rc\n",
            &"latin-1".parse().unwrap(),
        );
        let lines = [0, 1, 2, 3, 4].map(|number| file.line(number));
        assert_eq!(lines, [None, Some("a"), Some("café"), Some("c"), None]);
    }
}
