//! Reads files from a folder by their exact names, also where the file system ignores case.

use std::fs;
use std::io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
use std::path::Path;

use crate::error::{Error, check_size};

/// `file` is relative, with `/` between its parts.
pub(crate) fn read(folder: &Path, file: &str) -> Result<Option<Vec<u8>>, Error> {
    let path = folder.join(file);
    check_size(path.metadata().map_or(0, |it| it.len()), || path.display().to_string())?;
    match fs::read(&path) {
        Ok(bytes) => Ok(has_exact_case(folder, file).then_some(bytes)),
        Err(error) => match error.kind() {
            NotFound | NotADirectory | IsADirectory | InvalidFilename => Ok(None),
            _ => Err(Error(format!("cannot read {}: {error}", path.display()))),
        },
    }
}

/// Whether a class file lies directly in a folder.
pub(crate) fn has_classes(folder: &Path) -> bool {
    let mut listing = fs::read_dir(folder).into_iter().flatten().flatten();
    listing.any(|entry| entry.path().extension().is_some_and(|it| it == "class"))
}

/// Adds the classes in a package's folder and below it, and counts off each entry that it sees.
pub(crate) fn add_class_names(
    folder: &Path,
    package: &str,
    names: &mut Vec<String>,
    allowance: &mut usize,
) {
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().take(*allowance).collect();
    *allowance -= entries.len();
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let Ok(name) = entry.file_name().into_string() else { continue };
        if let Some(class) = name.strip_suffix(".class") {
            names.push(format!("{package}{class}"));
        } else if !name.contains(['.', '-']) && entry.file_type().is_ok_and(|it| it.is_dir()) {
            add_class_names(&entry.path(), &format!("{package}{name}/"), names, allowance);
        }
    }
}

fn has_exact_case(folder: &Path, file: &str) -> bool {
    // The file is `*.class`, so finding no `*.CLASS` proves that case counts here.
    if !folder.join(file.to_ascii_uppercase()).exists() {
        return true;
    }
    let mut parent = folder.to_owned();
    file.split('/').all(|part| {
        let mut listing = fs::read_dir(&parent).into_iter().flatten().flatten();
        parent.push(part);
        listing.any(|entry| entry.file_name() == part)
    })
}
