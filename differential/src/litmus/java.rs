//! Prints litmus programs as Java.

use super::syntax::{Access, Action, Home, Mode, NAMES, Operation, Program};
use crate::java::MAIN_CLASS;

/// One file. Its argument is the index of the program to run, and is 0 if there is none.
pub fn source(programs: &[Program]) -> String {
    let mut text = format!(
        "import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class {MAIN_CLASS} {{
    public static void main(String[] args) throws Exception {{
        switch (args.length == 0 ? 0 : Integer.parseInt(args[0])) {{
"
    );
    for index in 0..programs.len() {
        text += &format!("            case {index}: Program{index}.main(); break;\n");
    }
    text += "        }\n    }\n}\n";
    for (index, program) in programs.iter().enumerate() {
        text += &class(&format!("Program{index}"), program);
    }
    text
}

/// It prints each result with a space after it.
fn class(name: &str, program: &Program) -> String {
    let mut printer = Printer { program, results: 0, lookups: Vec::new(), name };
    let threads: Vec<_> = program.threads.iter().map(|it| printer.statements(it)).collect();
    let finals = printer.statements(&program.finals);

    let mut members = vec![format!("static final {name} it = new {name}();")];
    members.push("static final int[] array = new int[3];".to_owned());
    members.push("static final Object lock0 = new Object(), lock1 = new Object();".to_owned());
    members.extend(program.homes.iter().zip(NAMES).filter_map(|(home, name)| match home {
        Home::Static => Some(format!("static int {name};")),
        Home::Field => Some(format!("int {name};")),
        Home::Element => None,
        Home::VolatileStatic => Some(format!("static volatile int {name};")),
        Home::VolatileField => Some(format!("volatile int {name};")),
    }));
    members.extend((0..printer.results).map(|it| format!("static int r{it};")));
    members.push("static VarHandle X, Y, Z;".to_owned());
    members.push("int number;".to_owned());

    let cases = threads.iter().enumerate().map(|(at, code)| format!("case {at}: {code} break;"));
    let results: String =
        (0..printer.results).map(|it| format!(".append(r{it}).append(' ')")).collect();
    format!(
        "
class {name} implements Runnable {{
    {members}

    public void run() {{
        switch (number) {{
            {cases}
        }}
    }}

    static void main() throws Exception {{
        {lookups}
        Thread[] threads = new Thread[{count}];
        for (int number = 0; number < threads.length; number++) {{
            {name} task = new {name}();
            task.number = number;
            threads[number] = new Thread(task);
        }}
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        {finals}
        System.out.println(new StringBuilder(){results});
    }}
}}
",
        members = members.join("\n    "),
        cases = cases.collect::<Vec<_>>().join("\n            "),
        lookups = printer.lookups.join("\n        "),
        count = threads.len(),
    )
}

struct Printer<'a> {
    name: &'a str,
    program: &'a Program,
    results: usize,
    /// The statements that make the handles which have been used.
    lookups: Vec<String>,
}

impl Printer<'_> {
    fn statements(&mut self, actions: &[Action]) -> String {
        actions.iter().map(|&it| self.statement(it)).collect::<Vec<_>>().join(" ")
    }

    fn statement(&mut self, action: Action) -> String {
        match action {
            Action::Fence(Mode::Acquire) => "VarHandle.acquireFence();".to_owned(),
            Action::Fence(Mode::Release) => "VarHandle.releaseFence();".to_owned(),
            Action::Fence(_) => "VarHandle.fullFence();".to_owned(),
            Action::Lock(monitor) => format!("synchronized (lock{monitor}) {{"),
            Action::Unlock => "}".to_owned(),
            Action::Access(access) if action.has_result() => {
                self.results += 1;
                format!("r{} = {};", self.results - 1, self.expression(access))
            }
            Action::Access(access) => format!("{};", self.expression(access)),
        }
    }

    /// A read or a write in the mode of the declaration needs no handle.
    fn expression(&mut self, access: Access) -> String {
        let Access { variable, mode, operation } = access;
        let (home, name) = (self.program.homes[variable], NAMES[variable]);
        let (place, mut arguments) = match home {
            Home::Static | Home::VolatileStatic => (name.to_owned(), vec![]),
            Home::Field | Home::VolatileField => (format!("it.{name}"), vec!["it".to_owned()]),
            Home::Element => {
                (format!("array[{variable}]"), vec!["array".to_owned(), variable.to_string()])
            }
        };
        let is_volatile = matches!(home, Home::VolatileStatic | Home::VolatileField);
        let is_as_declared = mode == if is_volatile { Mode::Volatile } else { Mode::Plain };
        let (method, values) = match operation {
            Operation::Read if is_as_declared => return place,
            Operation::Write(value) if is_as_declared => return format!("{place} = {value}"),
            Operation::Read => ("get", vec![]),
            Operation::Write(value) => ("set", vec![value]),
            Operation::Add(value) => ("getAndAdd", vec![value]),
            Operation::Exchange(old, new) => ("compareAndExchange", vec![old, new]),
            Operation::Set(old, new) if mode == Mode::Volatile => ("compareAndSet", vec![old, new]),
            Operation::Set(old, new) => ("weakCompareAndSet", vec![old, new]),
        };
        let is_update = !matches!(operation, Operation::Read | Operation::Write(_));
        let is_default = mode == if is_update { Mode::Volatile } else { Mode::Plain };
        let suffix = if is_default { String::new() } else { format!("{mode:?}") };
        arguments.extend(values.iter().map(i32::to_string));
        let call = format!("{}.{method}{suffix}({})", self.handle(variable), arguments.join(", "));
        match operation {
            Operation::Write(_) => call,
            Operation::Set(..) => format!("{call} ? 1 : 0"),
            _ => format!("(int) {call}"),
        }
    }

    fn handle(&mut self, variable: usize) -> String {
        let field = format!("{}.class, \"{}\", int.class", self.name, NAMES[variable]);
        let call = match self.program.homes[variable] {
            Home::Static | Home::VolatileStatic => format!("lookup().findStaticVarHandle({field})"),
            Home::Field | Home::VolatileField => format!("lookup().findVarHandle({field})"),
            Home::Element => "arrayElementVarHandle(int[].class)".to_owned(),
        };
        let handle = NAMES[variable].to_uppercase();
        let lookup = format!("{handle} = MethodHandles.{call};");
        if !self.lookups.contains(&lookup) {
            self.lookups.push(lookup);
        }
        handle
    }
}
