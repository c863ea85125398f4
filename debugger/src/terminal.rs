//! The front end that reads a command from each line.

use explain::inspect::Recording;
use project::Sources;
use report::Styled;

use crate::command::Command;
use crate::session::Session;

const PROMPT: &str = "(heddle) ";

/// The streams of a terminal, or those of a script.
pub trait Terminal {
    type Error;

    /// A script gets no prompt, and its commands are echoed.
    fn is_script(&self) -> bool;
    /// `None` at the end of the input.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Self::Error>;
    fn show(&mut self, text: impl Into<Styled>) -> Result<(), Self::Error>;
    fn complain(&mut self, mistake: &str);
}

/// Obeys the input up to its end. Returns whether it is a script with a mistake in it.
pub fn run<T: Terminal>(
    recording: &Recording,
    sources: &Sources,
    terminal: &mut T,
) -> Result<bool, T::Error> {
    let is_script = terminal.is_script();
    let (mut session, greeting) = Session::open(recording, sources);
    terminal.show(greeting)?;
    let (mut last_motion, mut has_mistake) = (None, false);
    for number in 1_u64.. {
        if !is_script {
            terminal.show(PROMPT)?;
        }
        let Some(line) = terminal.read_line()? else { break };
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        let command = match (line, last_motion) {
            ("", Some(motion)) if !is_script => Ok(Command::Move(motion)),
            _ if line.is_empty() || line.starts_with('#') => continue,
            _ => Command::parse(line),
        };
        if is_script {
            terminal.show(&format!("{PROMPT}{line}\n"))?;
        }
        match command {
            Ok(Command::Quit) => return Ok(has_mistake),
            Ok(Command::Move(motion)) => last_motion = Some(motion),
            _ => {}
        }
        match command.and_then(|command| session.obey(command)) {
            Ok(answer) => terminal.show(answer)?,
            Err(refusal) if is_script => {
                terminal.complain(&format!("line {number}: {refusal}"));
                has_mistake = true;
            }
            Err(refusal) => terminal.complain(&refusal),
        }
    }
    if !is_script {
        terminal.show("\n")?;
    }
    Ok(has_mistake)
}
