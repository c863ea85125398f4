//! Reads the entries of a jar as one Java release sees them.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;

use rustc_hash::FxHashSet;
use zip::result::ZipResult;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Error, check_size};
use crate::lazy_file::LazyFile;
use crate::manifest::Manifest;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The lowest folder of `META-INF/versions` that `java.util.jar.JarFile` looks in.
const BASE_RELEASE: u16 = 8;

/// Where a fat jar has the classes of its application, for its launcher to load.
pub const LAUNCHER_FOLDERS: [&str; 2] = ["BOOT-INF/classes", "WEB-INF/classes"];

/// What only a loader of the program's own can find in a fat jar, by internal name.
pub(crate) struct NestedClasses {
    pub in_jars: FxHashSet<String>,
    pub in_folder: FxHashSet<String>,
}

pub struct Jar {
    file: LazyFile,
    /// Only its clones read. They share its list of entries, and each opens the file for itself.
    archive: ZipArchive<LazyFile>,
    manifest: Manifest,
    manifest_bytes: Vec<u8>,
    /// The releases whose own entries come before the plain ones, newest first.
    releases: Vec<u16>,
}

/// The binary name of the class that `java -jar` would run.
pub fn main_class_of_jar(path: &Path) -> Result<String, Error> {
    let jar = Jar::open(path, BASE_RELEASE)?;
    match jar.manifest.get("Main-Class").filter(|name| !name.is_empty()) {
        Some(name) => Ok(name.replace('/', ".")),
        None => Err(Error(format!(
            "{} is not an executable jar: its manifest has no Main-Class. \
             Put the jar on the class path with -cp, and name the class to run",
            path.display()
        ))),
    }
}

impl Jar {
    pub fn open(path: &Path, release: u16) -> Result<Self, Error> {
        let opened = LazyFile::open(path)
            .map_err(|error| Error(format!("cannot read {}: {error}", path.display())))?;
        let file = opened.clone();
        let archive = ZipArchive::new(opened).map_err(|error| damaged(path, error))?;
        let manifest_name = manifest_name(&archive);
        let mut jar = Self {
            file,
            archive: archive.clone(),
            manifest: Manifest::default(),
            manifest_bytes: Vec::new(),
            releases: Vec::new(),
        };
        jar.manifest_bytes = jar.read_entry(&manifest_name)?.unwrap_or_default();
        jar.manifest = Manifest::parse(&jar.manifest_bytes);
        if jar.manifest.get("Multi-Release").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
            jar.releases.extend((BASE_RELEASE..=release).rev());
        }
        Ok(jar)
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// One of the main section of its manifest.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.manifest.get(name)
    }

    pub fn manifest_bytes(&self) -> &[u8] {
        &self.manifest_bytes
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.archive.file_names().flatten().any(|name| {
            name.ends_with(".class") && name.rsplit_once('/').map_or("", |it| it.0) == package
        })
    }

    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        self.archive.file_names().flatten().any(|name| name.starts_with(folder))
    }

    /// Without the variants for other releases.
    pub(crate) fn class_names(&self) -> Vec<String> {
        class_names(&self.archive)
    }

    /// The classes of the jars that lie in this one, and those in its folder for a launcher.
    pub(crate) fn nested_classes(&self) -> NestedClasses {
        let files = self.archive.file_names().flatten();
        let jars: Vec<_> = files.filter(|it| it.ends_with(".jar")).map(String::from).collect();
        // What cannot be read as a jar is some other resource.
        let open = |name: &String| ZipArchive::new(Cursor::new(self.read_entry(name).ok()??)).ok();
        let names = self.class_names();
        let own = names.iter().filter_map(|name| {
            LAUNCHER_FOLDERS.iter().find_map(|folder| name.strip_prefix(folder)?.strip_prefix('/'))
        });
        NestedClasses {
            in_jars: jars.iter().filter_map(open).flat_map(|it| class_names(&it)).collect(),
            in_folder: own.map(str::to_owned).collect(),
        }
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Error> {
        for release in &self.releases {
            if let Some(bytes) = self.read_entry(&format!("META-INF/versions/{release}/{file}"))? {
                return Ok(Some(bytes));
            }
        }
        self.read_entry(file)
    }

    fn read_entry(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let (mut archive, path) = (self.archive.clone(), self.file.path());
        let bad_entry = |cause: &dyn Display| match self.file.has_changed() {
            true => Error(format!(
                "{} has changed while Heddle was using it; start again when the build has ended",
                path.display()
            )),
            false => damaged(path, format!("{name}: {cause}")),
        };
        let entry = archive.by_index(index).map_err(|error| bad_entry(&error))?;
        let size = entry.size();
        check_size(size, || format!("{name} in {}", path.display()))?;
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| bad_entry(&error))?;
        if bytes.len() as u64 != size {
            return Err(bad_entry(&"its size is not the one listed"));
        }
        Ok(Some(bytes))
    }
}

/// Writes one jar with the classes of several. Of two with one name, it has the first.
pub(crate) fn merge<'a>(jars: impl Iterator<Item = &'a Jar>, file: &Path) -> ZipResult<()> {
    let mut merged = ZipWriter::new(BufWriter::new(File::create(file)?));
    let mut seen = FxHashSet::default();
    for jar in jars {
        let mut archive = jar.archive.clone();
        for name in jar.class_names() {
            let index = archive.index_for_name(&format!("{name}.class"));
            if let Some(index) = index.filter(|_| seen.insert(name)) {
                merged.raw_copy_file(archive.by_index_raw(index)?)?;
            }
        }
    }
    Ok(merged.finish()?.flush()?)
}

fn class_names(archive: &ZipArchive<impl Read + Seek>) -> Vec<String> {
    let files = archive.file_names().flatten().filter(|name| !name.starts_with("META-INF/"));
    files.filter_map(|name| name.strip_suffix(".class").map(str::to_owned)).collect()
}

/// The JDK finds a manifest whatever the case of its name.
fn manifest_name(archive: &ZipArchive<LazyFile>) -> String {
    let mut names = archive.file_names().flatten();
    names.find(|name| name.eq_ignore_ascii_case(MANIFEST)).map_or(MANIFEST.into(), String::from)
}

#[cold]
fn damaged(path: &Path, cause: impl Display) -> Error {
    Error(format!(
        "{} is damaged or is not a jar ({cause}). \
         Build or download it again, or take it off the class path",
        path.display()
    ))
}
