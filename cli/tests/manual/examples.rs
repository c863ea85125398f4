//! Follows a page from top to bottom in an empty folder, as its reader would.
//!
//! `UPDATE_DOCS=1` writes the outputs that differ into the page. A command's exit code is checked
//! before that, so a new output cannot change a verdict.

use std::fs;
use std::os::unix::fs::symlink;

use libtest_mimic::Failed;

use crate::common::{HEDDLE, Sandbox, finish};
use crate::page::{Block, Page, ROOT};
use crate::transcript::Transcript;

/// One seed and one worker make the choice among equally short schedules, and the order of a
/// suite's results, the same in each run.
const HEDDLE_FUNCTION: &str = r#"heddle() {
    case $1 in
    check | test) verb=$1; shift; "$HEDDLE" "$verb" --seed 1 --jobs 1 "$@" ;;
    *) "$HEDDLE" "$@" ;;
    esac
}"#;

/// Maven runs for a few seconds each time, which the optimising compiler only makes longer.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

pub fn has_any(page: &Page) -> bool {
    page.blocks().iter().any(|block| is_command(page, block))
}

/// The README and the guide show no output that is not checked. Other pages choose.
fn is_command(page: &Page, block: &Block) -> bool {
    let teaches = page.name == "README.md" || page.name.starts_with("docs/guide/");
    block.language() == "console" && (teaches || block.attribute("exit").is_some())
}

pub fn run(page: &Page) -> Result<(), Failed> {
    let sandbox = Sandbox::new();
    symlink(ROOT.join("test-programs"), sandbox.path("test-programs"))?;

    let mut stale = Vec::new();
    for block in page.blocks() {
        let at_block = |problem| format!("{}: {problem}", page.place(block.range.start));
        if let Some(file) = block.attribute("file") {
            save(&sandbox, file, &block).map_err(at_block)?;
        } else if is_command(page, &block) {
            let correction = execute(&sandbox, &block).map_err(at_block)?;
            stale.extend(correction.map(|text| (block.range, text)));
        }
    }

    let Some((range, text)) = stale.first() else { return Ok(()) };
    if std::env::var_os("UPDATE_DOCS").is_none() {
        let place = page.place(range.start);
        return Err(format!("{place} is stale. UPDATE_DOCS=1 makes it:\n{text}").into());
    }
    let mut updated = page.text.clone();
    for (range, text) in stale.into_iter().rev() {
        updated.replace_range(range, &text);
    }
    Ok(fs::write(page.path(), updated)?)
}

fn save(sandbox: &Sandbox, file: &str, block: &Block) -> Result<(), String> {
    if file.starts_with("src/") && !sandbox.path("pom.xml").exists() {
        sandbox.write("pom.xml", fs::read(ROOT.join("docs/examples/pom.xml")).unwrap());
    }
    if block.language() == "diff" {
        let text = fs::read_to_string(sandbox.path(file)).map_err(|it| format!("{file}: {it}"))?;
        sandbox.write(file, patched(&text, &block.text)?);
    } else {
        sandbox.write(file, &block.text);
    }
    Ok(())
}

/// Applies one hunk, which has no line numbers, and so must fit in just one place.
fn patched(text: &str, hunk: &str) -> Result<String, String> {
    let side = |other: char| -> String {
        let lines = hunk.lines().filter(|line| !line.starts_with(other));
        lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    };
    let (before, after) = (side('+'), side('-'));
    match text.matches(&before).count() {
        1 => Ok(text.replace(&before, &after)),
        count => Err(format!("the change fits in {count} places")),
    }
}

/// Returns what the block should hold, if that is not what it holds.
fn execute(sandbox: &Sandbox, block: &Block) -> Result<Option<String>, String> {
    let shown = Transcript::parse(&block.text).ok_or("the block must begin with `$ COMMAND`")?;
    let code = block.attribute("exit").and_then(|code| code.parse().ok());
    let code = code.ok_or("the block must give the command's exit code, as in `console exit=1`")?;

    let mut shell = sandbox.command("sh");
    shell.arg("-c").arg(format!("{HEDDLE_FUNCTION}\n{}", shown.command));
    let finished = finish(shell.env("HEDDLE", &*HEDDLE).env("MAVEN_OPTS", QUICK_START));
    if finished.code != Some(code) {
        let (got, stdout, stderr) = (finished.code, finished.stdout, finished.stderr);
        return Err(format!("the exit code is {got:?}, and not {code}:\n{stdout}{stderr}"));
    }

    let stdout = finished.stdout.replace(HEDDLE.as_str(), "heddle");
    let actual = shown.with_output(&stdout);
    let numbers_vary = block.attribute("numbers") == Some("vary");
    let is_current = shown.masked(numbers_vary) == actual.masked(numbers_vary);
    Ok((!is_current).then(|| actual.to_string()))
}
