//! Asks a build tool's own filter classes about tests, through `build-tools/java`'s `Filters`.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use classpath::Jdk;
use serde::{Deserialize, Serialize};

use super::TOOL_CLASSES;
use crate::argument_file;
use crate::error::Error;
use crate::files::{scratch_folder, write_classes, write_file};

/// The settings are in the tool's own language.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ToolFilter {
    tool: String,
    /// As for `-cp`.
    jars: Vec<String>,
    included: Vec<String>,
    excluded: Vec<String>,
    /// Those of Gradle's `--tests`.
    asked: Vec<String>,
    /// Whether the task's tags are JUnit 4's categories too.
    has_categories: bool,
}

/// The name of a framework, the suites and classes around a test from the outside in, and its method.
pub(crate) type Question = Vec<String>;

#[derive(Clone, Copy)]
pub(crate) struct Answer {
    pub has_right_name: bool,
    pub has_right_categories: bool,
}

impl ToolFilter {
    /// `tags` are the included and the excluded ones. No JVM starts if there is nothing to filter by.
    pub fn ask(
        &self,
        questions: &[Question],
        tags: &[Vec<String>; 2],
        class_path: &[PathBuf],
        jdk: &Jdk,
    ) -> Result<Vec<Answer>, Error> {
        let [included, excluded] =
            if self.has_categories { tags.clone() } else { Default::default() };
        let settings =
            [self.included.clone(), self.excluded.clone(), self.asked.clone(), included, excluded];
        if questions.is_empty() || settings.iter().all(Vec::is_empty) {
            let all = Answer { has_right_name: true, has_right_categories: true };
            return Ok(vec![all; questions.len()]);
        }
        let tool = [vec![self.tool.clone()]];
        let lines = tool.iter().chain(&settings).chain(questions).map(|words| {
            let words = words.iter().map(|it| it.replace(['\0', '\r', '\n'], " ") + "\0");
            words.collect::<String>() + "\n"
        });
        let answers = self.run(&lines.collect::<String>(), class_path, jdk)?;
        let answers = answers.lines().map(|line| Answer {
            has_right_name: line.starts_with("true"),
            has_right_categories: line.ends_with("true"),
        });
        Ok(answers.collect())
    }

    fn run(&self, request: &str, class_path: &[PathBuf], jdk: &Jdk) -> Result<String, Error> {
        let scratch = scratch_folder()?;
        let [classes, options, questions, answers] =
            ["classes", "options", "questions", "answers"].map(|name| scratch.path().join(name));
        write_classes(&classes, TOOL_CLASSES)?;
        write_file(&questions, request)?;
        let jars = self.jars.iter().flat_map(|it| classpath::expand(it));
        let entries = env::join_paths([classes].into_iter().chain(class_path.to_vec()).chain(jars))
            .map_err(|error| Error::bad_input(format!("the build's class path is bad: {error}")))?;
        // A command line could not hold it.
        write_file(&options, format!("-cp {}", argument_file::quote(&entries.to_string_lossy())))?;

        let java = jdk.tool("java")?;
        let mut command = Command::new(&java);
        command.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--enable-preview"]);
        command.arg(format!("@{}", options.display())).arg("heddle.tools.Filters");
        tracing::info!(tool = self.tool, "asking the build tool's filters");
        let output = command.args([&questions, &answers]).stdin(Stdio::null()).output();
        let output = output.map_err(|error| Error::file("start", &java, error))?;
        fs::read_to_string(&answers).ok().filter(|_| output.status.success()).ok_or_else(|| {
            let cause = String::from_utf8_lossy(&output.stderr);
            Error::bad_input(format!(
                "the filters of {} have failed: {}\nMend the build's filter, or give the tests' class \
                 path with -cp",
                self.tool,
                cause.lines().next().unwrap_or_default()
            ))
        })
    }
}
