//! Maven and Gradle projects: the build tool compiles the tests, and says how it would run them.

mod cache;
mod filter;
mod gradle;
mod maven;
mod module;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use classpath::Jdk;

use crate::error::Error;
use crate::files::scratch_folder;
use crate::stamps;
use cache::Cache;
pub(crate) use filter::Question;
pub use module::{Framework, Module, TagRule, TestTask};

/// What `build-tools/java` compiles to.
static TOOL_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/tool_classes.rs"));

const SHOWN_LINES_OF_A_FAILED_BUILD: usize = 80;

#[derive(Debug, PartialEq)]
pub struct Project {
    tool: Tool,
    /// The top of the whole build.
    root: PathBuf,
    /// The module that the user stands in. Its tests count, and those of the modules below it.
    scope: PathBuf,
}

/// How the build tool is to run.
pub struct Build<'a> {
    pub jdk: &'a Jdk,
    /// The user's own, which the tool gets too.
    pub arguments: &'a [String],
    /// Whether it runs even if no file has changed.
    pub is_forced: bool,
    /// Is told the tool's name and its folder before each run, since that takes a while.
    pub on_start: &'a dyn Fn(&str, &Path),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Maven,
    Gradle,
}

impl Project {
    /// The nearest one, in `folder` or above it. Of two in one folder, that with a wrapper.
    pub fn find(folder: &Path) -> Option<Self> {
        let found = [gradle::find(folder), maven::find(folder)].into_iter().flatten();
        found
            .max_by_key(|(project, nearest)| {
                (nearest.components().count(), project.wrapper().is_some())
            })
            .map(|(project, _)| project)
    }

    /// The modules, with their classes up to date. The tool runs only if a file has changed.
    pub fn build(&self, build: &Build) -> Result<Vec<Module>, Error> {
        let cache = Cache::open(self, build.jdk, build.arguments);
        if let Some(known) = cache.read() {
            let mut changes = cache.changes_since(&known);
            changes.has_new_settings |= build.is_forced;
            if changes.is_empty() {
                tracing::info!(root = ?self.root, "the last build still holds");
                return Ok(known.modules);
            }
            tracing::debug!(?changes, "the last build is out of date");
            if self.tool == Tool::Maven {
                maven::remove_stale_outputs(
                    &known.modules,
                    &changes.sources,
                    changes.has_new_settings,
                )?;
            }
        }
        let started = SystemTime::now();
        let mut modules = match self.tool {
            Tool::Maven => maven::build(self, build)?,
            Tool::Gradle => gradle::build(self, build)?,
        };
        modules.iter_mut().try_for_each(Module::complete)?;
        Ok(cache.write(modules, started))
    }

    fn wrapper(&self) -> Option<PathBuf> {
        let name = match self.tool {
            Tool::Maven if cfg!(windows) => "mvnw.cmd",
            Tool::Gradle if cfg!(windows) => "gradlew.bat",
            Tool::Maven => "mvnw",
            Tool::Gradle => "gradlew",
        };
        let folders = self.scope.ancestors().take_while(|it| it.starts_with(&self.root));
        folders.map(|folder| folder.join(name)).find(|file| file.is_file())
    }

    /// Runs the tool in `folder`, and reads what our extension or script has written.
    fn ask(
        &self,
        build: &Build,
        folder: &Path,
        arguments: &[String],
    ) -> Result<Vec<Module>, Failed> {
        let scratch = scratch_folder()?;
        let (log, descriptions) = (scratch.path().join("log"), scratch.path().join("modules"));
        let (name, mut command) = self.command();
        // The arguments are left out, since they may hold secrets.
        tracing::info!(tool = name, ?folder, "running the build tool");
        (build.on_start)(&name, folder);
        command.args(arguments).current_dir(folder).stdin(Stdio::null());
        command.env("JAVA_HOME", build.jdk.home()).env("HEDDLE_DESCRIPTIONS", &descriptions);
        command.env("HEDDLE_SCOPE", &self.scope);
        // A daemon that the tool leaves behind could hold a pipe open.
        let file = fs::create_dir(&descriptions).and_then(|()| File::create(&log));
        let files = file.and_then(|file| Ok((file.try_clone()?, file)));
        let (stdout, stderr) = files.map_err(|error| Error::file("write", &log, error))?;
        let status = command.stdout(stdout).stderr(stderr).status().map_err(|error| {
            Error::bad_input(format!(
                "cannot start {name} for the project in {}: {error}; install it, or compile the \
                 tests and give their class path with -cp",
                self.root.display()
            ))
        })?;
        tracing::info!(%status, "the build tool has ended");
        let log = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let modules = if status.success() { Module::read_all(&descriptions)? } else { Vec::new() };
        if modules.is_empty() {
            let what = if status.success() { "described no module" } else { "failed" };
            return Err(Failed::Build { summary: format!("{name} {what} ({status})"), log });
        }
        Ok(modules)
    }

    fn command(&self) -> (String, Command) {
        let Some(wrapper) = self.wrapper() else {
            let name = match self.tool {
                Tool::Maven if cfg!(windows) => "mvn.cmd",
                Tool::Gradle if cfg!(windows) => "gradle.bat",
                Tool::Maven => "mvn",
                Tool::Gradle => "gradle",
            };
            return (name.to_owned(), Command::new(name));
        };
        let name = wrapper.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if stamps::is_executable(&wrapper) {
            return (name, Command::new(wrapper));
        }
        // An archive, or a commit from Windows, loses the mode of the file.
        let mut shell = Command::new("sh");
        shell.arg(wrapper);
        (name, shell)
    }
}

enum Failed {
    Build { summary: String, log: String },
    Otherwise(Error),
}

impl From<Error> for Failed {
    fn from(error: Error) -> Self {
        Self::Otherwise(error)
    }
}

impl From<Failed> for Error {
    fn from(failed: Failed) -> Self {
        let (summary, log) = match failed {
            Failed::Build { summary, log } => (summary, without_colours(&log)),
            Failed::Otherwise(error) => return error,
        };
        let mut lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let half = SHOWN_LINES_OF_A_FAILED_BUILD / 2;
        if lines.len() > SHOWN_LINES_OF_A_FAILED_BUILD {
            lines.splice(half..lines.len() - half, ["..."]);
        }
        let lines: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        Self::bad_input(format!("cannot build the tests: {summary}{lines}"))
    }
}

/// Some builds of Maven reset the colour even in batch mode.
fn without_colours(log: &str) -> String {
    let mut parts = log.split("\x1b[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + part.split_once('m').map_or(part, |it| it.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write_file;

    /// The tool, the root and the scope that are found from `start` in a tree of files.
    fn found(files: &[(&str, &str)], start: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        files.iter().for_each(|(file, text)| write_file(&top.join(file), text).unwrap());
        let Project { tool, root, scope } = Project::find(&top.join(start))?;
        let [root, scope] = [root, scope].map(|it| it.strip_prefix(&top).unwrap().to_owned());
        Some(format!("{tool:?} /{} /{}", root.display(), scope.display()))
    }

    #[test]
    fn the_root_of_a_maven_build_lists_the_module() {
        let files = [
            (
                "pom.xml",
                "<project><modules><module>a/</module><!--<module>c</module>--></modules></project>",
            ),
            ("a/pom.xml", "<project><modules><module>x/b/pom.xml</module></modules></project>"),
            ("a/x/b/pom.xml", "<project/>"),
            ("c/pom.xml", "<project><configuration><module>d</module></configuration></project>"),
            ("c/d/pom.xml", "<project/>"),
        ];
        assert_eq!(found(&files, "a/x/b/src/test").unwrap(), "Maven / /a/x/b");
        assert_eq!(found(&files, "a/x").unwrap(), "Maven / /a");
        assert_eq!(found(&files, "c").unwrap(), "Maven /c /c");
        assert_eq!(found(&files, "c/d").unwrap(), "Maven /c/d /c/d");
    }

    #[test]
    fn maven_4_finds_the_subprojects_that_a_parent_does_not_list() {
        let parent =
            "<project><modelVersion>4.1.0</modelVersion><packaging>pom</packaging></project>";
        let files = [("pom.xml", parent), ("a/pom.xml", "<project/>")];
        assert_eq!(found(&files, "a").unwrap(), "Maven / /a");
        let older = parent.replace("4.1.0", "4.0.0");
        assert_eq!(found(&[("pom.xml", &older), files[1]], "a").unwrap(), "Maven /a /a");
    }

    #[test]
    fn the_root_of_a_gradle_build_has_the_settings() {
        let files = [("settings.gradle.kts", ""), ("a/build.gradle", ""), ("b/src/B.java", "")];
        assert_eq!(found(&files, "a/src").unwrap(), "Gradle / /a");
        assert_eq!(found(&files, "b/src").unwrap(), "Gradle / /b");
        assert_eq!(found(&files[1..], "a").unwrap(), "Gradle /a /a");
    }

    #[test]
    fn the_nearer_project_wins_and_then_the_one_with_a_wrapper() {
        let files = [("pom.xml", ""), ("build.gradle", ""), ("a/pom.xml", ""), ("gradlew", "")];
        assert_eq!(found(&files, "").unwrap(), "Gradle / /");
        assert_eq!(found(&files, "a").unwrap(), "Maven /a /a");
        assert_eq!(found(&files[..3], "").unwrap(), "Maven / /");
    }
}
