//! Has Maven fetch the libraries that the header of a case names.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::case::Case;

const BUILD_CLASS_PATH: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

/// The folder `classes`, and then the jars that `cases` need. Maven's answers are kept in `cache`.
pub fn class_path(classes: &Path, cases: &[Case], cache: &Path) -> Result<OsString, String> {
    let mut entries = vec![classes.to_owned()];
    for case in cases.iter().filter(|case| !case.jars.is_empty()) {
        let jars = resolve(&case.jars, cache);
        entries.extend(jars.map_err(|error| format!("no jars for {}: {error}", case.name))?);
    }
    join_paths(entries).map_err(|error| error.to_string())
}

fn resolve(coordinates: &[String], cache: &Path) -> Result<Vec<PathBuf>, String> {
    let mut hasher = DefaultHasher::new();
    coordinates.hash(&mut hasher);
    let list = cache.join(format!("jars-{:016x}", hasher.finish()));
    let cache_error = |error| format!("cannot use {}: {error}", cache.display());
    if !list.is_file() {
        let project = tempfile::tempdir_in(cache).map_err(cache_error)?;
        fs::write(project.path().join("pom.xml"), pom(coordinates)?).map_err(cache_error)?;
        let mut maven = Command::new("mvn");
        maven.args(["-q", "-B", BUILD_CLASS_PATH, "-Dmdep.outputFile=jars"]).current_dir(&project);
        let output = maven.output().map_err(|error| format!("cannot start mvn: {error}"))?;
        if !output.status.success() {
            return Err(format!("Maven failed:\n{}", String::from_utf8_lossy(&output.stdout)));
        }
        fs::rename(project.path().join("jars"), &list).map_err(cache_error)?;
    }
    Ok(split_paths(&fs::read_to_string(list).map_err(cache_error)?).collect())
}

fn pom(coordinates: &[String]) -> Result<String, String> {
    let mut dependencies = String::new();
    for jar in coordinates {
        dependencies += &format!("<dependency>{}</dependency>", elements(jar)?);
    }
    Ok(format!(
        "<project><modelVersion>4.0.0</modelVersion>{}<dependencies>{dependencies}</dependencies></project>",
        elements("heddle:case:0")?
    ))
}

fn elements(coordinates: &str) -> Result<String, String> {
    let [group, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..] else {
        return Err(format!("`{coordinates}` is not group:artifact:version"));
    };
    Ok(format!(
        "<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jar_needs_all_three_coordinates() {
        assert!(pom(&["a.b:c:1".to_owned()]).unwrap().contains("<artifactId>c</artifactId>"));
        assert_eq!(
            pom(&["a.b:c".to_owned()]).unwrap_err(),
            "`a.b:c` is not group:artifact:version"
        );
    }
}
