//! The commands of the debugger, and their spellings.

#[derive(Debug, PartialEq)]
pub enum Command<'a> {
    Move(Motion),
    Break(&'a str),
    Watch(&'a str),
    /// `None` for all.
    Delete(Option<usize>),
    Breakpoints,
    Threads,
    Thread(&'a str),
    Where(Option<&'a str>),
    Frame(usize),
    Up,
    Down,
    Locals,
    Print(&'a str),
    History(&'a str),
    Statics,
    Heap,
    Monitors,
    Stale,
    List,
    Output,
    Help,
    Quit,
}

impl Command<'_> {
    /// Whether it leaves the step and the breakpoints as they are.
    pub(crate) fn only_looks(&self) -> bool {
        !matches!(
            self,
            Self::Move(_) | Self::Break(_) | Self::Watch(_) | Self::Delete(_) | Self::Quit
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    By {
        direction: Direction,
        stride: Stride,
        times: usize,
    },
    /// Counted from 1.
    To(usize),
    End,
    Failure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    Line,
    OverCalls,
    OutOfCall,
    Switch,
    Breakpoint,
}

/// What a command could not do, as a sentence for the user.
pub type Refusal = String;

struct Spelling {
    /// The name, then its other forms.
    names: &'static str,
    /// In brackets if it may be left out.
    argument: &'static str,
    help: &'static str,
    make: for<'a> fn(&'a str) -> Result<Command<'a>, Refusal>,
}

const fn spelling(
    names: &'static str,
    argument: &'static str,
    help: &'static str,
    make: for<'a> fn(&'a str) -> Result<Command<'a>, Refusal>,
) -> Spelling {
    Spelling { names, argument, help, make }
}

#[rustfmt::skip]
const SPELLINGS: [Spelling; 34] = {
    use Command::*;
    use Direction::{Back, Forward};
    [
        spelling("step s", "[N]", "one line on, whichever thread runs it", |it| go(Forward, Stride::Line, it)),
        spelling("back rs", "[N]", "one line back", |it| go(Back, Stride::Line, it)),
        spelling("next n", "[N]", "to this thread's next line, over calls", |it| go(Forward, Stride::OverCalls, it)),
        spelling("prev rn", "[N]", "to this thread's previous line, over calls", |it| go(Back, Stride::OverCalls, it)),
        spelling("finish", "", "on until this call has returned", |it| go(Forward, Stride::OutOfCall, it)),
        spelling("switch sw", "[N]", "to where the next thread takes over", |it| go(Forward, Stride::Switch, it)),
        spelling("switch-back rsw", "[N]", "back to where a thread took over", |it| go(Back, Stride::Switch, it)),
        spelling("continue c", "[N]", "on to a breakpoint, or to the end", |it| go(Forward, Stride::Breakpoint, it)),
        spelling("reverse rc", "[N]", "back to a breakpoint, or to the start", |it| go(Back, Stride::Breakpoint, it)),
        spelling("goto g", "N", "to the step with this number", |it| Ok(Move(Motion::To(number(it)?)))),
        spelling("start", "", "to the first step", |_| Ok(Move(Motion::To(1)))),
        spelling("end", "", "to the state in which the schedule ends", |_| Ok(Move(Motion::End))),
        spelling("failure", "", "to the line that throws, or else to the end", |_| Ok(Move(Motion::Failure))),
        spelling("break b", "PLACE", "stop at 12, Bank.java:12, Bank:12 or Bank.transfer", |it| Ok(Break(it))),
        spelling("watch", "VALUE", "stop where a variable, a field or an element is written", |it| Ok(Watch(it))),
        spelling("delete d", "[N]", "remove a breakpoint, or all", |it| Ok(Delete(given(it).map(number).transpose()?))),
        spelling("breakpoints", "", "list them", |_| Ok(Breakpoints)),
        spelling("threads", "", "each thread, and what it waits for", |_| Ok(Threads)),
        spelling("thread t", "THREAD", "look at a thread, by its name or its number", |it| Ok(Thread(it))),
        spelling("where bt stack", "[THREAD]", "the stack of this thread, of another, or of `all`", |it| Ok(Where(given(it)))),
        spelling("frame f", "N", "look at a frame of the stack", |it| Ok(Frame(number(it)?))),
        spelling("up", "", "look at the caller", |_| Ok(Up)),
        spelling("down", "", "look at the callee", |_| Ok(Down)),
        spelling("locals", "", "the variables of this frame", |_| Ok(Locals)),
        spelling("print p fields", "VALUE", "such as from.balance, forks[2], Bank.total or Account#1", |it| Ok(Print(it))),
        spelling("history", "VALUE", "each change to it, with the thread and the line", |it| Ok(History(it))),
        spelling("statics", "", "the static fields of your classes", |_| Ok(Statics)),
        spelling("heap", "", "the objects that your code can reach", |_| Ok(Heap)),
        spelling("monitors locks", "", "who holds each monitor and lock, and who waits for it", |_| Ok(Monitors)),
        spelling("stale", "", "each read that misses the latest write, with its step", |_| Ok(Stale)),
        spelling("list l", "", "the source around this line", |_| Ok(List)),
        spelling("output", "", "what the program has printed so far", |_| Ok(Output)),
        spelling("help h ?", "", "this list", |_| Ok(Help)),
        spelling("quit q exit", "", "leave", |_| Ok(Quit)),
    ]
};

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Refusal> {
        let (word, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let argument = argument.trim();
        let Some(spelling) = SPELLINGS.iter().find(|it| it.names().any(|name| name == word)) else {
            return Err(unknown(word));
        };
        let is_needed = !spelling.argument.starts_with('[');
        match (spelling.argument, argument) {
            ("", "") => {}
            ("", _) => return Err(format!("`{word}` takes no argument")),
            (_, "") if is_needed => return Err(format!("usage: {}", spelling.line())),
            _ => {}
        }
        (spelling.make)(argument)
    }
}

impl Spelling {
    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(' ')
    }

    fn line(&self) -> String {
        let form = format!("{} {}", Vec::from_iter(self.names()).join(", "), self.argument);
        format!("{form:<27} {}", self.help)
    }
}

pub fn help() -> impl Iterator<Item = String> {
    SPELLINGS.iter().map(Spelling::line)
}

fn unknown(word: &str) -> Refusal {
    let start: String = word.chars().take(2).collect();
    let names = SPELLINGS.iter().filter_map(|spelling| spelling.names().next());
    let alike: Vec<_> =
        names.filter(|it| it.starts_with(&start)).map(|it| format!("`{it}`")).collect();
    match alike.is_empty() {
        true => format!("there is no command `{word}`; `help` lists them"),
        false => format!("there is no command `{word}`; did you mean {}?", alike.join(" or ")),
    }
}

fn go(direction: Direction, stride: Stride, times: &str) -> Result<Command<'static>, Refusal> {
    let times = given(times).map_or(Ok(1), number)?;
    Ok(Command::Move(Motion::By { direction, stride, times }))
}

fn given(argument: &str) -> Option<&str> {
    (!argument.is_empty()).then_some(argument)
}

fn number(text: &str) -> Result<usize, Refusal> {
    text.parse().map_err(|_| format!("expected a whole number, and not `{text}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_name() {
        let mut names: Vec<_> = SPELLINGS.iter().flat_map(Spelling::names).collect();
        names.sort_unstable();
        assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
    }

    #[test]
    fn an_argument_is_the_rest_of_the_line() {
        assert_eq!(Command::parse("thread \tpool 1"), Ok(Command::Thread("pool 1")));
        assert_eq!(Command::parse("d"), Ok(Command::Delete(None)));
    }
}
