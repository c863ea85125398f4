//! From a class to the text that it was compiled from. A source that is missing or does not fit
//! its class is no error: reports then do without.

mod file;
mod layouts;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use classpath::{ClassPath, Jdk};
pub use file::SourceFile;
use vm::StackFrame;

use crate::encoding::Encoding;

/// The sources of one program. Nothing is read before it is asked for.
#[derive(Default)]
pub struct Sources {
    /// The `.java` file that was named as the target.
    target: Option<PathBuf>,
    /// The folders and jars of `--source-path`.
    source_path: Vec<PathBuf>,
    class_path_entries: Vec<PathBuf>,
    /// The program's. It is searched last, and paths are shown from it.
    working_directory: Option<PathBuf>,
    encoding: Encoding,
    jdk_home: Option<PathBuf>,
    class_path: OnceLock<Option<ClassPath>>,
    answers: Mutex<HashMap<String, Option<Arc<SourceFile>>>>,
}

impl Sources {
    pub fn new(
        target: Option<PathBuf>,
        source_path: Vec<PathBuf>,
        class_path_entries: Vec<PathBuf>,
        working_directory: Option<PathBuf>,
    ) -> Self {
        Self { target, source_path, class_path_entries, working_directory, ..Self::default() }
    }

    pub(crate) fn encoded_in(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(crate) fn with_jdk(self, home: &Path) -> Self {
        Self { jdk_home: Some(home.to_owned()), ..self }
    }

    /// One line for each source read so far that is in another encoding.
    pub fn complaints(&self) -> BTreeSet<String> {
        let answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.values().flatten().filter_map(|file| file.complaint.clone()).collect()
    }

    pub fn of_frame(&self, frame: &StackFrame) -> Option<Arc<SourceFile>> {
        self.find(&frame.class, frame.file.as_deref())
    }

    /// `class` is a binary name, and `file` is its `SourceFile` attribute.
    pub fn find(&self, class: &str, file: Option<&str>) -> Option<Arc<SourceFile>> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let search =
            || Some(self.search(class, file)?.seen_from(self.working_directory.as_deref()).into());
        answers.entry(class.to_owned()).or_insert_with(search).clone()
    }

    fn search(&self, class: &str, file: Option<&str>) -> Option<SourceFile> {
        let wanted = Wanted::new(class, file)?;
        let near_target = self.target.iter().flat_map(|target| target.ancestors().skip(1));
        // Heddle compiles these itself, so they cannot be stale.
        if let Some(found) =
            near_target.into_iter().find_map(|root| wanted.read_from(root, &self.encoding))
        {
            return Some(found);
        }
        let open = || ClassPath::open(&self.class_path_entries, 0).ok();
        let class_path = self.class_path.get_or_init(open).as_ref();
        let compiled = class_path.and_then(|it| it.find_class(&class.replace('.', "/")).ok()?);
        if compiled.is_none()
            && let Some(found) = self.of_jdk(class, &wanted)
        {
            return Some(found);
        }
        let usual = compiled.iter().flat_map(|compiled| {
            layouts::roots_for(compiled.entry).into_iter().chain(self.working_directory.clone())
        });
        let roots = self.source_path.iter().cloned().chain(usual);
        let mut candidates = roots.filter_map(|root| wanted.read_from(&root, &self.encoding));
        candidates.find(|it| compiled.as_ref().is_none_or(|class| it.fits(class.bytes)))
    }

    /// Its archive of sources has a folder for each module.
    fn of_jdk(&self, class: &str, wanted: &Wanted) -> Option<SourceFile> {
        let jdk = Jdk::locate(Some(self.jdk_home.as_ref()?)).ok()?;
        let module = jdk.find_class(&class.replace('.', "/")).ok()??.module;
        let place = format!("{module}/{}", wanted.place());
        SourceFile::read_from_jar(&jdk.home().join("lib/src.zip"), &place, &Encoding::default())
    }
}

struct Wanted {
    package: String,
    name: String,
}

impl Wanted {
    /// A class file may hold any text for these names, and none may lead out of a source folder.
    fn new(class: &str, file: Option<&str>) -> Option<Self> {
        let (package, simple_name) = class.rsplit_once('.').unwrap_or(("", class));
        let name = match file {
            Some(file) => file.to_owned(),
            None => format!("{}.java", simple_name.split('$').next()?),
        };
        let is_source = |extension| layouts::EXTENSIONS.contains(&extension);
        let is_safe = !package.starts_with('.')
            && !format!("{package}{name}").contains(['/', '\\', ':'])
            && name.rsplit_once('.').is_some_and(|(_, extension)| is_source(extension));
        is_safe.then(|| Self { package: package.to_owned(), name })
    }

    fn place(&self) -> String {
        let parts = self.package.split('.').filter(|part| !part.is_empty());
        parts.chain([self.name.as_str()]).collect::<Vec<_>>().join("/")
    }

    /// `root` is a folder or a jar.
    fn read_from(&self, root: &Path, encoding: &Encoding) -> Option<SourceFile> {
        let place = self.place();
        if root.is_file() {
            return SourceFile::read_from_jar(root, &place, encoding);
        }
        // A compiler does not insist on a folder for each part of the package.
        SourceFile::read(root.join(&place), encoding).or_else(|| {
            SourceFile::read(root.join(&self.name), encoding)
                .filter(|it| it.declares_package(&self.package))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The first line of the source that is found for `a.b.C$D` in a tree of files.
    fn found(files: &[(&str, &str)], classes: &str, source_path: &[&str]) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let class_file = format!("{classes}/a/b/C$D.class");
        for (file, text) in files.iter().chain([&(class_file.as_str(), "")]) {
            let file = folder.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let source_path = source_path.iter().map(|root| folder.path().join(root)).collect();
        let sources = Sources::new(None, source_path, vec![folder.path().join(classes)], None);
        Some(sources.find("a.b.C$D", Some("C.java"))?.line(1)?.to_owned())
    }

    #[test]
    fn the_folders_of_build_tools_are_known() {
        let files =
            [("m/src/main/java/a/b/C.java", "main"), ("m/src/test/java/a/b/C.java", "test")];
        for (classes, expected) in [
            ("m/target/classes", "main"),
            ("m/target/test-classes", "test"),
            ("m/build/classes/java/main", "main"),
            ("m/build/classes/java/test", "test"),
        ] {
            assert_eq!(found(&files, classes, &[]).unwrap(), expected, "{classes}");
        }
        assert_eq!(found(&[("m/src/a/b/C.java", "plain")], "m/bin", &[]).unwrap(), "plain");
    }

    #[test]
    fn the_source_path_comes_first() {
        let files = [("out/a/b/C.java", "beside"), ("elsewhere/a/b/C.java", "named")];
        assert_eq!(found(&files, "out", &[]).unwrap(), "beside");
        assert_eq!(found(&files, "out", &["missing", "elsewhere"]).unwrap(), "named");
    }

    #[test]
    fn a_file_outside_the_folders_of_its_package_must_declare_it() {
        assert!(found(&[("out/C.java", "package a.b;")], "out", &[]).is_some());
        assert!(found(&[("out/C.java", "package a.bc;")], "out", &[]).is_none());
    }

    #[test]
    fn a_class_file_cannot_name_any_other_file() {
        for file in ["../C.java", "/etc/C.java", "..", ".netrc", ""] {
            assert!(Wanted::new("C", Some(file)).is_none(), "{file}");
        }
        assert_eq!(Wanted::new("a.C$1", None).unwrap().name, "C.java");
    }
}
