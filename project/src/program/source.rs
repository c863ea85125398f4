//! A `.java` target: where its sources lie, and which of its classes is the main one.

use std::path::{Path, PathBuf};

use classpath::Jdk;
use tempfile::TempDir;

use super::javac::{Compilation, javac};
use super::outline::Outline;
use crate::classes::read_class;
use crate::error::Error;
use crate::files::{root_above, scratch_folder};

pub struct Compiled {
    /// A binary name.
    pub main_class: String,
    /// A folder in `scratch`.
    pub classes: PathBuf,
    pub scratch: TempDir,
}

/// Compiles `file`, and the sources near it that it uses, into a temporary folder.
pub fn compile(file: &Path, jdk: &Jdk, compilation: Compilation) -> Result<Compiled, Error> {
    let outline = Outline::read(file, compilation.encoding)
        .map_err(|error| Error::file("read", file, error))?;
    let package: PathBuf = outline.package.iter().collect();
    let name = file.file_name().unwrap_or_default();
    let root = root_above(file, &package.join(name))
        .unwrap_or_else(|| file.parent().unwrap_or(file).to_owned());

    let scratch = scratch_folder()?;
    let classes = javac(jdk, file, &root, compilation, scratch.path())?;
    let main_class = main_class(file, &outline.classes, &classes.join(package))?;
    Ok(Compiled { main_class, classes, scratch })
}

/// The class that is named like the file, unless only another top-level class has a `main`.
fn main_class(file: &Path, declared: &[String], package_folder: &Path) -> Result<String, Error> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut without_main = None;
    for name in std::iter::once(&*stem).chain(declared.iter().map(String::as_str)) {
        let class_file = package_folder.join(format!("{name}.class"));
        if !class_file.is_file() {
            continue;
        }
        let class = read_class(&class_file)?;
        let binary_name = class.name.replace('/', ".");
        if class.methods.iter().any(|method| method.name == "main") {
            return Ok(binary_name);
        }
        // It may still inherit one, which the JVM finds out.
        without_main.get_or_insert(binary_name);
    }
    without_main.ok_or_else(|| {
        let file = file.display();
        Error::bad_input(format!("{file} declares no class; name a file that has a `main` method"))
    })
}
