//! The Maven repository that `scripts/release` makes of the binary under test.

use std::env::{join_paths, split_paths, var_os};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{Finished, HEDDLE, Project, REPOSITORY, SHORT_RUN, finish};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Its jar also carries stand-ins for the executables of two other platforms.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release");
    let _ = fs::remove_dir_all(&out);
    let mut release = Command::new(Path::new(REPOSITORY).join("scripts/release"));
    release.args(["--binary", HEDDLE.as_str(), "--out"]).arg(&out);
    release.arg("--with").arg(archive(&out, "darwin-arm64", "echo heddle for a Mac"));
    release.arg("--with").arg(archive(&out, "linux-s390x", "echo GLIBC_9 not found; exit 1"));
    let built = finish(release.env("MAVEN_OPTS", SHORT_RUN));
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    out.join("maven")
});

pub static JAR: LazyLock<String> =
    LazyLock::new(|| format!("{}/heddle/heddle/{VERSION}/heddle-{VERSION}.jar", FOLDER.display()));

pub fn url() -> String {
    format!("file://{}", FOLDER.display())
}

/// Runs a build tool as on a machine where Heddle is not installed.
pub fn without_heddle(project: &Project, tool: &str, words: &[&str]) -> Finished {
    let path = var_os("PATH").unwrap();
    let path = join_paths(split_paths(&path).filter(|it| !it.join("heddle").exists())).unwrap();
    finish(project.command("", tool, words).env_remove("HEDDLE").env("PATH", path))
}

pub fn write_script(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

fn archive(folder: &Path, platform: &str, script: &str) -> PathBuf {
    let name = format!("heddle-{VERSION}-{platform}");
    write_script(&folder.join(&name).join("heddle"), script);
    for licence in ["APACHE", "MIT", "THIRD-PARTY"] {
        fs::write(folder.join(&name).join(format!("LICENSE-{licence}")), "").unwrap();
    }
    let file = folder.join(format!("{name}.tar.gz"));
    let packed = finish(Command::new("tar").arg("-czf").arg(&file).arg(name).current_dir(folder));
    assert_eq!(packed.code, Some(0), "{}", packed.stderr);
    file
}
