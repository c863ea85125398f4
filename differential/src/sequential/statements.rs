//! Statements. Each can complete normally as javac sees it, so that what follows is reachable.

use super::draft::optional;
use super::generate::{Generator, LENGTH};
use super::types::ALL;
use super::types::Type::{Boolean, Int, Object, Text};

/// None is a subclass of one before it.
const HANDLERS: [&str; 6] = [
    "ArithmeticException | NullPointerException",
    "IndexOutOfBoundsException",
    "IllegalStateException",
    "RuntimeException",
    "LinkageError | AssertionError",
    "Throwable",
];

const THROWABLES: &str = "IllegalStateException ArithmeticException RuntimeException \
    ArrayIndexOutOfBoundsException Error LinkageError";

impl Generator {
    pub fn block(&mut self, depth: u32) -> String {
        (0..self.random.u8(1..3)).map(|_| self.statement(depth)).collect()
    }

    pub fn statement(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let kinds = if depth == 0 { 10 } else { 20 };
        let code = self.scoped(|it| match it.random.u8(..kinds) {
            0..4 => {
                let of = it.pick(ALL);
                format!("{};\n", it.assignment(of, depth.min(2)))
            }
            4..7 => {
                format!("show(\"{}\", {});\n", it.fresh("#"), it.any_of(ALL, depth.clamp(2, 3)))
            }
            7 => format!("{};\n", it.call(1).0),
            8 => format!("if ({}) {}", it.expression(Boolean, 1), it.jump(1)),
            9 => it.rarity(),
            10 => {
                let (condition, yes) = (it.expression(Boolean, 2), it.block(inner));
                format!("if ({condition}) {{\n{yes}}} else {{\n{}}}\n", it.block(inner))
            }
            11..13 => it.repetition(inner),
            13..15 => it.switch_statement(inner),
            15..18 => it.attempt(inner),
            // In a switch expression, javac 17 compiles this to code that does not verify.
            18 if it.scope.jumps.iter().all(|jump| jump.0 != "yield") => {
                format!("synchronized (cell) {{\n{}}}\n", it.block(inner))
            }
            _ => {
                let label = it.fresh("block");
                it.scope.jumps.push((format!("break {label}"), None));
                format!("{label}: {{\n{}}}\n", it.block(inner))
            }
        });
        optional(&code)
    }

    pub fn throw(&mut self, depth: u32) -> String {
        format!("throw new {}({});\n", self.word(THROWABLES), self.expression(Text, depth))
    }

    /// A statement that cannot complete normally.
    fn jump(&mut self, depth: u32) -> String {
        if self.scope.jumps.is_empty() || self.one_in(4) {
            return self.throw(depth);
        }
        match self.pick(&self.scope.jumps.clone()) {
            (jump, Some(of)) => format!("{jump} {};\n", self.expression(of, depth)),
            (jump, None) => format!("{jump};\n"),
        }
    }

    fn repetition(&mut self, depth: u32) -> String {
        let (label, counter, times) = (self.fresh("loop"), self.fresh("n"), self.random.u8(1..4));
        let (before, head, tail) = match self.random.u8(..4) {
            0 => {
                let of = self.pick(ALL);
                let head = format!("for ({} : {}s)", self.declare(of), of.letter());
                return self.loop_with(&label, &head, "", depth);
            }
            1 => (
                format!("int {counter} = 0;\n"),
                "do".to_owned(),
                format!(" while (++{counter} < {times});"),
            ),
            2 => {
                let head = format!("while ({counter}-- > 0 && {})", self.variable(Boolean));
                (format!("int {counter} = {times};\n"), head, String::new())
            }
            _ => {
                let head = format!("for (int {counter} = 0; {counter} < {times}; {counter}++)");
                (String::new(), head, String::new())
            }
        };
        self.scope.counters.push(counter);
        before + &self.loop_with(&label, &head, &tail, depth)
    }

    fn loop_with(&mut self, label: &str, head: &str, tail: &str, depth: u32) -> String {
        self.scope.jumps.extend(["break", "continue"].map(|it| (format!("{it} {label}"), None)));
        format!("{label}: {head} {{\n{}}}{tail}\n", self.block(depth))
    }

    /// A `try`, any part of which may end in a jump. The `if` hides that from javac.
    fn attempt(&mut self, depth: u32) -> String {
        let part = |it: &mut Self, depth| {
            let block = it.block(depth);
            block + &if it.one_in(3) { optional(&it.jump(1)) } else { String::new() }
        };
        let mut code = "if (fuel < 1000) try ".to_owned();
        if self.one_in(4) {
            let resource = |_| {
                let (name, fails) = (self.fresh("resource"), self.expression(Boolean, 1));
                format!("Resource {name} = new Resource(\"{name}\", {fails});")
            };
            code += &format!("({}) ", (0..2).map(resource).collect::<String>());
        }
        code += &format!("{{\n{}}}", part(self, depth));
        let handlers: Vec<_> = HANDLERS.iter().filter(|_| self.one_in(5)).collect();
        for classes in &handlers {
            let name = self.fresh("thrown");
            let rest = if self.one_in(6) { format!("throw {name};\n") } else { part(self, depth) };
            code += &format!(" catch ({classes} {name}) {{\ncaught({name});\n{rest}}}");
        }
        if handlers.is_empty() || self.one_in(2) {
            // javac copies this for each way out, and a method holds only 64 KB.
            code += &format!(" finally {{\n{}}}", part(self, depth.min(1)));
        }
        code + "\n"
    }

    fn rarity(&mut self) -> String {
        let of = self.pick(ALL);
        let array = format!("{}s", of.letter());
        match self.random.u8(..24) {
            0 if self.one_in(4) => format!("exit.accept({});\n", self.expression(Int, 1)),
            0..4 => format!("assert {} : {};\n", self.expression(Boolean, 2), self.any_of(ALL, 1)),
            4..8 => {
                let [from, to] = [(); 2].map(|()| self.index(1));
                format!(
                    "System.arraycopy({array}, {from}, {array}, {to}, {});\n",
                    self.random.u8(..3)
                )
            }
            8..12 => {
                let [rows, columns] = [(); 2].map(|()| self.expression(Int, 1));
                format!("show(1, new {of}[{rows} % 3][{columns} % 3]{});\n", self.pick(&["", "[]"]))
            }
            12..14 => format!("{array} = {array}.clone();\n"),
            14..16 => format!("grid[{}] = js;\n", self.index(1)),
            16..19 => {
                // The class of the array decides what it takes.
                let class = if self.one_in(2) { of.boxed().to_owned() } else { self.type_name() };
                let value = if self.one_in(2) { self.expression(Object, 1) } else { self.shape() };
                format!(
                    "show(2, ((Object[]) new {class}[{LENGTH}])[{}] = {value});\n",
                    self.index(1)
                )
            }
            _ => {
                let value =
                    self.pick(&[&*array, "grid", "new Base[1][1]", "new Shape[0]"]).to_owned();
                let class = self.word("Object[] Object[][] long[] Cloneable Cloneable[] Shape[][] Comparable[] Base[]");
                format!(
                    "show(3, (Object) {value} instanceof {class}, ({class}) (Object) {value});\n"
                )
            }
        }
    }
}
