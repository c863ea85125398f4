//! A class of tests that start no thread, against JUnit's console launcher under `java -Xint`.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::goals::at_most;
use crate::tools::Tools;

const TESTS: usize = 100;
const RUNS: usize = 3;

pub fn figure(tools: &Tools) -> Result<String, String> {
    let console = std::env::var("JUNIT_CONSOLE")
        .or(Err("JUNIT_CONSOLE must name the jar of junit-platform-console-standalone"))?;
    let console =
        std::path::absolute(console).map_err(|error| format!("JUNIT_CONSOLE: {error}"))?;
    let folder = tools.scratch.join("suite");
    let source = folder.join("PlainTest.java");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&source, plain_tests()))
        .map_err(|error| format!("cannot write {}: {error}", source.display()))?;
    let mut javac = Command::new(tools.java.with_file_name("javac"));
    tools.succeed(javac.arg("-cp").arg(&console).arg(&source))?;

    let class_path = format!("{}:{}", folder.display(), console.display());
    let theirs = median_seconds(tools, || {
        let mut java = Command::new(&tools.java);
        java.args(["-Xint", "-cp", &class_path, "org.junit.platform.console.ConsoleLauncher"]);
        java.args(["execute", "--select-class", "PlainTest", "--fail-if-no-tests"]);
        java
    })?;
    let ours = median_seconds(tools, || {
        let mut heddle = Command::new(&tools.heddle);
        heddle
            .args(["test", "--jobs", "1", "-cp", &class_path, "PlainTest", "--jdk"])
            .arg(tools.jdk.home());
        heddle
    })?;
    let ratio = ours / theirs;
    Ok(format!("{ratio:.2}x the {theirs:.3} s of the console launcher {}", at_most(ratio, 3.0)))
}

fn plain_tests() -> String {
    let mut source = "import org.junit.jupiter.api.*;\n\nclass PlainTest {\n".to_owned();
    for number in 0..TESTS {
        let body = format!("Assertions.assertEquals(\"{number}\", String.valueOf({number}));");
        writeln!(source, "    @Test void prints{number}() {{ {body} }}")
            .expect("a string takes any text");
    }
    source + "}\n"
}

fn median_seconds(tools: &Tools, command: impl Fn() -> Command) -> Result<f64, String> {
    let times = (0..RUNS).map(|_| tools.succeed(&mut command()).map(|finished| finished.seconds));
    let mut times = times.collect::<Result<Vec<_>, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}
