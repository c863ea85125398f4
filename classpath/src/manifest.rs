//! The main section of a jar's manifest, as the JAR File Specification defines it.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

#[derive(Default)]
pub(crate) struct Manifest {
    attributes: Vec<(String, String)>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        // Lines are joined before they are decoded, since a break may fall inside a character.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for line in physical_lines(bytes).take_while(|line| !line.is_empty()) {
            match (line.strip_prefix(b" "), lines.last_mut()) {
                (Some(continuation), Some(last)) => last.extend_from_slice(continuation),
                _ => lines.push(line.to_vec()),
            }
        }
        let attribute = |line: &Vec<u8>| {
            let line = String::from_utf8_lossy(line);
            line.split_once(": ").map(|(name, value)| (name.to_owned(), value.trim().to_owned()))
        };
        Self { attributes: lines.iter().filter_map(attribute).collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The folders and jars that `Class-Path` names, given the real path of the manifest's jar.
    pub fn class_path(&self, jar: &Path) -> Vec<PathBuf> {
        let folder = jar.parent().unwrap_or(jar);
        let urls = self.get("Class-Path").unwrap_or_default().split_ascii_whitespace();
        urls.filter_map(|url| resolve(folder, url)).collect()
    }
}

/// A line ends in CR LF, LF or CR.
fn physical_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split(|&byte| byte == b'\n');
    lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}

/// The local folder or jar that a URL names, if it does. Only a final `/` makes it a folder.
fn resolve(folder: &Path, url: &str) -> Option<PathBuf> {
    let url = match url.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => rest,
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => url,
    };
    let url = match url.strip_prefix("//") {
        Some(rest) => {
            Some(rest.trim_start_matches("localhost")).filter(|it| it.starts_with('/'))?
        }
        None => url,
    };
    let decoded = percent_decode_str(url).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && decoded.as_bytes().get(2) == Some(&b':');
    let mut path = PathBuf::new();
    // In a URL, `..` undoes the name before it, even that of a link.
    for component in folder.join(&decoded[usize::from(has_drive)..]).components() {
        if component == Component::ParentDir {
            path.pop();
        } else {
            path.push(component);
        }
    }
    let names_folder = matches!(url.rsplit('/').next(), Some("" | "." | ".."));
    (path.is_dir() == names_folder).then_some(path)
}
