//! Reads the JDK that the environment names, and broken copies of it.

use std::fs;
use std::path::Path;
use std::process::Command;

use classpath::Jdk;
use tempfile::{TempDir, tempdir};

fn jdk() -> Jdk {
    Jdk::locate(None).unwrap()
}

fn refusal(home: &Path) -> String {
    let message = Jdk::locate(Some(home)).err().expect("it should be refused").0;
    assert!(message.contains(home.to_str().unwrap()), "{message}");
    assert!(message.contains("Install a JDK from 17 to 25"), "{message}");
    message
}

fn home_with_image(image: &[u8]) -> TempDir {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("lib")).unwrap();
    fs::write(home.path().join("lib/modules"), image).unwrap();
    home
}

/// A runtime that holds only `java.base`.
fn jlink(compression: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let output = Command::new(jdk().tool("jlink").unwrap())
        .args(["--add-modules", "java.base", compression, "--output"])
        .arg(folder.path().join("runtime"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    folder
}

#[test]
fn finds_every_class_of_java_base() {
    let jdk = jdk();
    let names = jdk.class_names("java.base").unwrap();
    assert!(names.len() > 6000);
    for name in names {
        let class = jdk.find_class(&name).unwrap().expect(&name);
        assert_eq!(class.module, "java.base");
        assert!(class.bytes.starts_with(&[0xCA, 0xFE, 0xBA, 0xBE]), "{name}");
        assert!(class.bytes.windows(name.len()).any(|text| text == name.as_bytes()), "{name}");
    }
}

#[test]
fn finds_the_module_of_a_class() {
    let jdk = jdk();
    let module = |name| jdk.find_class(name).unwrap().map(|class| class.module);
    assert_eq!(module("java/util/List"), Some("java.base"));
    assert_eq!(module("java/util/logging/Logger"), Some("java.logging"));
    assert_eq!(module("java/sql/Date"), Some("java.sql"));
    for absent in ["", "/", "Object", "java/lang/object", "java.lang/Object", "java/Object"] {
        assert_eq!(module(absent), None, "{absent}");
    }
}

#[test]
fn knows_its_version_and_tools() {
    let jdk = jdk();
    assert!(jdk.version().starts_with(&jdk.release().to_string()));
    assert!(jdk.tool("javac").unwrap().starts_with(jdk.home()));
    assert!(jdk.tool("absent").unwrap_err().0.contains("has no bin/absent"));
}

#[cfg(unix)]
#[test]
fn follows_the_java_of_a_prefix() {
    let (jdk, prefix) = (jdk(), tempdir().unwrap());
    fs::create_dir(prefix.path().join("bin")).unwrap();
    std::os::unix::fs::symlink(jdk.tool("java").unwrap(), prefix.path().join("bin/java")).unwrap();
    assert_eq!(Jdk::locate(Some(prefix.path())).unwrap().home(), jdk.home());
}

#[test]
fn refuses_other_folders_and_releases() {
    let home = tempdir().unwrap();
    assert!(refusal(&home.path().join("absent")).contains("is not a JDK"));
    assert!(refusal(home.path()).contains("has no lib/modules"));
    for (version, cause) in
        [("1.8.0_402", "is JDK 8, which is too old"), ("11.0.2", "is JDK 11, which is too old")]
    {
        fs::write(home.path().join("release"), format!("JAVA_VERSION=\"{version}\"\n")).unwrap();
        assert!(refusal(home.path()).contains(cause), "{version}");
    }
}

#[test]
fn a_newer_release_is_tried_with_a_warning() {
    let jdk = jdk();
    assert_eq!(jdk.warning(), None);
    // The release is that of the class `Object`.
    let object = jdk.find_class("java/lang/Object").unwrap().unwrap().bytes;
    let mut image = jdk.image_bytes().to_vec();
    let start = object.as_ptr() as usize - jdk.image_bytes().as_ptr() as usize;
    image[start + 7] = 44 + 26;
    let home = home_with_image(&image);
    let warning = Jdk::locate(Some(home.path())).unwrap().warning().unwrap();
    assert!(warning.starts_with("JDK 26 is newer"), "{warning}");
}

#[test]
fn needs_no_release_file_but_a_whole_image() {
    let jdk = jdk();
    let home = home_with_image(jdk.image_bytes());
    assert_eq!(Jdk::locate(Some(home.path())).unwrap().release(), jdk.release());

    let image = fs::File::options().write(true).open(home.path().join("lib/modules")).unwrap();
    let length = jdk.image_bytes().len() as u64;
    for length in [length - 100, length / 2, 100_000, 27, 0] {
        image.set_len(length).unwrap();
        assert!(refusal(home.path()).contains("damaged or truncated"), "{length}");
    }
    assert!(refusal(home_with_image(&[7; 4096]).path()).contains("damaged or truncated"));
}

#[test]
#[ignore = "runs jlink, which is slow and needs the JDK's jmods"]
fn reads_a_zip_compressed_image() {
    let (plain, folder) = (jdk(), jlink("--compress=2"));
    let zipped = Jdk::locate(Some(&folder.path().join("runtime"))).unwrap();
    let bytes = |jdk: &Jdk, name: &str| jdk.find_class(name).unwrap().unwrap().bytes;
    let names = zipped.class_names("java.base").unwrap();
    for name in names.iter().filter(|name| name.starts_with("java/util/")) {
        assert_eq!(bytes(&zipped, name), bytes(&plain, name), "{name}");
        assert!(std::ptr::eq(bytes(&zipped, name), bytes(&zipped, name)));
    }
}

#[test]
#[ignore = "runs jlink, which is slow and needs the JDK's jmods"]
fn refuses_string_sharing() {
    assert!(refusal(&jlink("--compress=1").path().join("runtime")).contains("string sharing"));
}
