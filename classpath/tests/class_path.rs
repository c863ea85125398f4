//! Folders and jars whose "classes" hold a word that tells them apart.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use classpath::{ClassPath, Jdk, expand, main_class_of_jar};
use tempfile::tempdir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn file(root: &Path, name: &str, content: &str) -> PathBuf {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

fn jar(root: &Path, name: &str, entries: &[(&str, &str)]) -> PathBuf {
    let path = file(root, name, "");
    let mut writer = ZipWriter::new(File::create(&path).unwrap());
    for (name, content) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap();
    path
}

fn content(class_path: &ClassPath, name: &str) -> Option<&'static str> {
    class_path.find_class(name).unwrap().map(|class| str::from_utf8(class.bytes).unwrap())
}

#[test]
fn the_first_entry_wins_and_missing_ones_are_skipped() {
    let root = tempdir().unwrap();
    let root = root.path();
    file(root, "classes/p/A.class", "folder");
    let library = jar(root, "l.jar", &[("p/A.class", "jar"), ("p/Größe.class", "jar")]);
    let entries = [root.join("absent"), root.join("classes"), library];
    let class_path = ClassPath::open(&entries, 17).unwrap();
    assert_eq!(class_path.entries(), entries);
    let a = class_path.find_class("p/A").unwrap().unwrap();
    assert_eq!((a.bytes, a.entry, a.is_in_folder), (&b"folder"[..], &*entries[1], true));
    let b = class_path.find_class("p/Größe").unwrap().unwrap();
    assert_eq!((b.bytes, b.entry, b.is_in_folder), (&b"jar"[..], &*entries[2], false));
    assert!(std::ptr::eq(a.bytes, class_path.find_class("p/A").unwrap().unwrap().bytes));
}

#[test]
fn only_an_exact_name_inside_the_folder_is_found() {
    let root = tempdir().unwrap();
    file(root.path(), "classes/p/A.class", "inside");
    file(root.path(), "classes/P/A.CLASS", "inside");
    let outside = file(root.path(), "B.class", "outside").with_extension("");
    let class_path = ClassPath::open(&[root.path().join("classes")], 17).unwrap();
    assert_eq!(content(&class_path, "p/A"), Some("inside"));
    let long = "x".repeat(5000);
    for name in ["p/a", "P/A", "p//A", "p.A", "../B", "", "p\0", &long, outside.to_str().unwrap()] {
        assert_eq!(content(&class_path, name), None, "{name}");
    }
}

#[test]
fn a_manifest_extends_the_class_path_right_after_its_jar() {
    let root = tempdir().unwrap();
    let root = root.path();
    let far = jar(root, "far.jar", &[("D.class", "far")]);
    let manifest = format!(
        "class-path: lib/my%20l\r\n ib.jar absent.jar bare file://{}\r\n\r\nClass-Path: no\r\n",
        far.display()
    );
    let app = jar(root, "app.jar", &[(MANIFEST, &manifest)]);
    let cyclic = (MANIFEST, "Class-Path: ../app.jar ../classes/\n");
    jar(root, "lib/my lib.jar", &[cyclic, ("A.class", "lib")]);
    file(root, "classes/B.class", "classes");
    file(root, "bare/C.class", "bare");
    let later = jar(root, "later.jar", &[("A.class", "later"), ("B.class", "later")]);
    let class_path = ClassPath::open(&[app, later], 17).unwrap();
    let found = ["A", "B", "C", "D"].map(|name| content(&class_path, name));
    assert_eq!(found, [Some("lib"), Some("classes"), None, Some("far")]);
}

#[test]
fn a_multi_release_jar_gives_the_newest_version_that_fits() {
    let root = tempdir().unwrap();
    let seen_by = |release, manifest| {
        let entries = [
            (MANIFEST, manifest),
            ("A.class", "base"),
            ("META-INF/versions/11/A.class", "11"),
            ("META-INF/versions/21/A.class", "21"),
        ];
        content(&ClassPath::open(&[jar(root.path(), "a.jar", &entries)], release).unwrap(), "A")
    };
    assert_eq!(seen_by(17, "Multi-Release: true\n"), Some("11"));
    assert_eq!(seen_by(21, "Multi-Release: true\n"), Some("21"));
    assert_eq!(seen_by(21, "Manifest-Version: 1.0\n"), Some("base"));
}

#[test]
fn a_damaged_jar_is_an_error_and_never_gives_wrong_bytes() {
    let root = tempdir().unwrap();
    let path = jar(root.path(), "a.jar", &[("A.class", "some content, some content")]);
    let whole = fs::read(&path).unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let class_path = ClassPath::open(std::slice::from_ref(&path), 17)?;
        class_path.find_class("A").map(|class| class.map(|class| class.bytes))
    };
    for length in [0, 10, whole.len() / 2] {
        assert!(read(&whole[..length]).unwrap_err().0.contains("a.jar is damaged"));
    }
    for index in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[index] ^= 0x55;
        match read(&bytes) {
            Ok(found) => assert!(found.is_none_or(|it| it == b"some content, some content")),
            // The damage may be in the size that the entry claims.
            Err(error) if error.0.contains("limit is 64 MiB") => assert!(error.0.contains("a.jar")),
            Err(error) => assert!(error.0.contains("a.jar is damaged"), "{error}"),
        }
    }
}

#[test]
fn reads_the_main_class() {
    let root = tempdir().unwrap();
    let main_class = |entries| main_class_of_jar(&jar(root.path(), "a.jar", entries));
    assert_eq!(main_class(&[(MANIFEST, "Main-Class: p.Ma\r in \r")]).unwrap(), "p.Main");
    assert_eq!(main_class(&[("meta-inf/manifest.mf", "Main-Class: p/A\n")]).unwrap(), "p.A");
    assert!(main_class(&[("A.class", "")]).unwrap_err().0.contains("no Main-Class"));
    assert!(main_class_of_jar(&root.path().join("b.jar")).unwrap_err().0.contains("cannot read"));
}

#[test]
fn expands_wildcards_and_empty_entries() {
    let root = tempdir().unwrap();
    let [b, a, ..] = ["b.jar", "a.JAR", "c.zip", "d/e.jar"].map(|name| file(root.path(), name, ""));
    let entries = [root.path().join("*"), "".into(), "out".into(), root.path().join("absent/*")];
    let text = std::env::join_paths(entries).unwrap();
    let here = std::env::current_dir().unwrap();
    assert_eq!(expand(text.to_str().unwrap()), [a, b, here.clone(), here.join("out")]);
}

#[test]
fn workers_can_share_them() {
    const fn assert_shareable<T: Send + Sync>() {}
    assert_shareable::<ClassPath>();
    assert_shareable::<Jdk>();
}

#[test]
fn a_jar_that_is_rebuilt_while_in_use_is_not_called_damaged() {
    let root = tempdir().unwrap();
    let path = jar(root.path(), "a.jar", &[("A.class", "old")]);
    let class_path = ClassPath::open(&[path], 17).unwrap();
    jar(root.path(), "a.jar", &[("First.class", "added"), ("A.class", "new")]);
    let refusal = class_path.find_class("A").err().expect("its index is stale").0;
    assert!(refusal.contains("a.jar has changed"), "{refusal}");
}
