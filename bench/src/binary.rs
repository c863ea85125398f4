//! The build of Heddle that is measured.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub fn find_heddle(given: Option<&Path>) -> Result<PathBuf, String> {
    match given {
        Some(file) => file.canonicalize().map_err(|error| format!("{}: {error}", file.display())),
        None => build_heddle(),
    }
}

fn build_heddle() -> Result<PathBuf, String> {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--release", "-p", "heddle", "--message-format=json-render-diagnostics"])
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")))
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot start cargo: {error}"))?;
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .ok_or("heddle did not build; --heddle names a binary that is built already".to_owned())
}
