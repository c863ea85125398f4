//! What `--help` ends with.

pub const HEDDLE: &str = "\
Examples:
  heddle check Main.java                      compile a file, and try every schedule
  heddle test -cp 'classes:lib/*' 'pkg.*'     the same for each JUnit test of a package
  heddle replay heddle-out/Main.trace.json    run the failing schedule again

Exit codes: 0 verified, 1 violation, 2 bad usage or input, 3 incomplete, 4 unsupported, \
70 a bug in Heddle";

pub const CHECK: &str = "\
Examples:
  heddle check Main.java
  heddle check -cp target/classes pkg.Main -- 3 workers
  heddle check --max-time 5m --json result.json app.jar
  heddle check --strategy random-walk --seed 7 --jobs 1 Main.java
  heddle check --keep-going --races error --livelocks Main.java";

pub const TEST: &str = "\
Examples:
  heddle test -cp 'target/classes:target/test-classes:lib/*'
  heddle test -cp 'classes:lib/*' pkg.QueueTest 'pkg.CacheTest#evicts*'
  heddle test -cp 'lib/*' --max-time 10s --fail-fast QueueTest.java";

pub const REPLAY: &str = "\
Examples:
  heddle replay heddle-out/Main.trace.json
  heddle replay --step heddle-out/Main.trace.json
  heddle replay --html report.html heddle-out/Main.trace.json
  heddle replay -cp fixed/classes heddle-out/pkg.Main.trace.json";

pub const RUN: &str = "\
Examples:
  heddle run Main.java -- first second
  heddle run --analyze -cp classes pkg.Main";

pub const COMPLETIONS: &str = "\
Examples:
  heddle completions bash > ~/.local/share/bash-completion/completions/heddle
  heddle completions zsh > ~/.zfunc/_heddle
  heddle completions fish > ~/.config/fish/completions/heddle.fish";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_a_valid_command() {
        let lines =
            [HEDDLE, CHECK, TEST, REPLAY, RUN, COMPLETIONS].into_iter().flat_map(str::lines);
        for example in lines.filter(|line| line.starts_with("  heddle")) {
            let command = example.trim().split("  ").next().unwrap().split(" > ").next().unwrap();
            let words = command.split(' ').map(|word| word.trim_matches('\'').into());
            assert!(crate::options::parse(words).is_ok(), "{command}");
        }
    }
}
