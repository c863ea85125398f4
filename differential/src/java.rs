//! Prints programs as Java.

use crate::syntax::{Form, Program, Role, Snippet, Statement, Value, Variable, Worker};

const WORLD: &str = include_str!("../java/World.java");
const INITIALISERS: &str = include_str!("../java/Initialisers.java");

/// The main class of every source.
pub const MAIN_CLASS: &str = "Generated";

/// One file. Its argument is the index of the program to run, and is 0 if there is none.
pub fn source(programs: &[Program], waits: Waits) -> String {
    let mut out = Printer::after(format!("{}\n{INITIALISERS}\n", world(waits)));
    out.nest(&format!("public class {MAIN_CLASS}"), |out| {
        out.nest("public static void main(String[] args)", |out| {
            out.nest("switch (args.length == 0 ? 0 : Integer.parseInt(args[0]))", |out| {
                for index in 0..programs.len() {
                    out.line(&format!("case {index}: Program{index}.main(); break;"));
                }
            });
        });
    });
    for (index, program) in programs.iter().enumerate() {
        out.nest(&format!("class Program{index} extends World"), |out| out.program(program));
    }
    out.text
}

/// The programs for `java/Shaker.java`, which pause between their statements. Each is a `Runnable`
/// named `Program` and its index, whose `toString` is its output with spaces for line ends.
pub fn shaken_source<'a>(programs: impl Iterator<Item = (usize, &'a Program)>) -> String {
    let mut out = Printer { is_shaken: true, ..Printer::after(world(Waits::Brief) + "\n") };
    for (index, program) in programs {
        out.nest(&format!("class Program{index} extends World implements Runnable"), |out| {
            out.line("public void run() { main(); }");
            out.line("final StringBuffer output = new StringBuffer();");
            out.line("public String toString() { return output.toString(); }");
            out.program(program);
        });
    }
    out.text.replace("    static ", "    ")
}

/// The members of a program's class.
pub fn members(program: &Program) -> String {
    let mut out = Printer::after(String::new());
    out.program(program);
    out.text
}

/// How long the waits are that a program calls `LONG`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waits {
    Long,
    /// A millisecond, for which a real JVM has the time.
    Brief,
}

fn world(waits: Waits) -> String {
    match waits {
        Waits::Long => WORLD.to_owned(),
        Waits::Brief => WORLD.replace("LONG = 2000", "LONG = 1"),
    }
}

struct Printer {
    text: String,
    depth: usize,
    is_shaken: bool,
    /// The method being printed has a variable for each thread and box.
    has_locals: bool,
}

impl Printer {
    fn after(text: String) -> Self {
        Self { text, depth: 0, is_shaken: false, has_locals: false }
    }

    fn program(&mut self, program: &Program) {
        for (number, role) in program.roles.iter().enumerate() {
            self.role(number, role, program);
        }
        self.has_locals = program.main_has_locals;
        self.nest("static void main()", |out| {
            out.line("Box own = new Box();");
            for worker in 0..program.workers.len() {
                if out.has_locals {
                    out.line(&format!("Thread thread{worker} = null; Box box{worker} = null;"));
                }
                if !program.is_made_late {
                    out.make(worker, program);
                }
            }
            out.line("int digest = 0;");
            out.block(&program.main, program);
            out.statement(&Statement::Print, program);
        });
        self.has_locals = false;
    }

    fn role(&mut self, number: usize, role: &Role, program: &Program) {
        self.nest(&format!("static void role{number}(Box own)"), |out| {
            out.line("int digest = 0;");
            out.block(&role.body, program);
            out.line("own.result = digest;");
        });
        let run = format!("public void run() {{ role{number}(own); }}");
        let thread = match role.form {
            Form::Subclass => format!("new Thread() {{ {run} }}"),
            Form::Runnable => format!("new Thread(new Runnable() {{ {run} }})"),
            Form::Lambda => format!("new Thread(() -> role{number}(own))"),
        };
        self.nest(&format!("static Thread make{number}(Box own)"), |out| {
            out.line(&format!("Thread thread = {thread};"));
            if role.is_daemon {
                out.line("thread.setDaemon(true);");
            }
            out.line("return thread;");
        });
    }

    fn make(&mut self, worker: Worker, program: &Program) {
        let role = program.workers[worker];
        self.line(&format!("threads[{worker}] = make{role}(boxes[{worker}] = new Box());"));
        if self.has_locals {
            self.line(&format!(
                "thread{worker} = threads[{worker}]; box{worker} = boxes[{worker}];"
            ));
        }
    }

    fn block(&mut self, block: &[Statement], program: &Program) {
        block.iter().for_each(|statement| self.statement(statement, program));
    }

    fn statement(&mut self, statement: &Statement, program: &Program) {
        if self.is_shaken {
            self.line("Shaker.pause();");
        }
        let line = match statement {
            Statement::Observe(value) => {
                format!("digest = digest * 5 + 1 + {};", self.value(value))
            }
            Statement::Write(variable, value) => format!("{} = {value};", self.variable(variable)),
            Statement::Increment(variable) => format!("{}++;", self.variable(variable)),
            Statement::Spin(variable) => {
                format!("while ({} == 0) Thread.onSpinWait();", self.variable(variable))
            }
            Statement::Branch(value, zero, other) => {
                let head = format!("if ({} == 0)", self.value(value));
                self.nest(&head, |out| out.block(zero, program));
                if !other.is_empty() {
                    self.nest("else", |out| out.block(other, program));
                }
                return;
            }
            Statement::Synchronized(monitor, body) => {
                let head = format!("synchronized (monitor{monitor})");
                return self.nest(&head, |out| out.block(body, program));
            }
            Statement::Locked(body) => {
                self.line("lock.lock();");
                self.block(body, program);
                "lock.unlock();".to_owned()
            }
            Statement::Wait(monitor) => format!("digest += await(monitor{monitor}, 0);"),
            Statement::Notify { monitor, all } => {
                let method = if *all { "notifyAll" } else { "notify" };
                format!("synchronized (monitor{monitor}) {{ monitor{monitor}.{method}(); }}")
            }
            &Statement::Start(worker) => {
                if program.is_made_late {
                    self.make(worker, program);
                }
                format!("{}.start();", self.thread(worker))
            }
            &Statement::Join(worker) => format!("digest += join({}, 0);", self.thread(worker)),
            Statement::Print if self.is_shaken => r#"output.append(digest + " ");"#.to_owned(),
            Statement::Print => "System.out.println(digest);".to_owned(),
            // The condition keeps javac from calling the next statement unreachable.
            Statement::Fail(number) => format!("if (true) throw new AssertionError(\"{number}\");"),
            Statement::Call(snippet) => format!("{};", self.snippet(snippet)),
        };
        self.line(&line);
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Read(variable) => self.variable(variable),
            Value::Ticket => "counter.getAndIncrement()".to_owned(),
            Value::Claim => "bit(counter.compareAndSet(0, 1))".to_owned(),
            &Value::Is(worker) => format!("bit(Thread.currentThread() == {})", self.thread(worker)),
            Value::Call(snippet) => self.snippet(snippet),
        }
    }

    fn variable(&self, variable: &Variable) -> String {
        match *variable {
            Variable::Plain(number) => format!("plain{number}"),
            Variable::Volatile(number) => format!("flag{number}"),
            Variable::Element(index) => format!("cells[{index}]"),
            Variable::OwnMark => "own.mark".to_owned(),
            Variable::MarkOf(worker) => format!("{}.mark", self.box_of(worker)),
            Variable::ResultOf(worker) => format!("{}.result", self.box_of(worker)),
        }
    }

    fn snippet(&self, &Snippet { java, worker }: &Snippet) -> String {
        java.replace("{thread}", &self.thread(worker)).replace("{box}", &self.box_of(worker))
    }

    fn thread(&self, worker: Worker) -> String {
        if self.has_locals { format!("thread{worker}") } else { format!("threads[{worker}]") }
    }

    fn box_of(&self, worker: Worker) -> String {
        if self.has_locals { format!("box{worker}") } else { format!("boxes[{worker}]") }
    }

    fn nest(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    fn line(&mut self, line: &str) {
        self.text.extend(["    ".repeat(self.depth).as_str(), line, "\n"]);
    }
}
