//! Expressions. Each has exactly the type that was asked for, and needs no parentheses around it.

use super::draft::replaceable;
use super::generate::{Generator, LENGTH, Signature};
use super::types::Type::{self, *};
use super::types::{ALL, INTEGERS, NUMBERS, PRIMITIVES};

/// Methods whose results are fixed to the last bit, with their parameters and their result.
const LIBRARY: &[(&str, &[Type], Type)] = &[
    ("Math.abs Math.negateExact Integer.reverse Integer.numberOfLeadingZeros", &[Int], Int),
    ("Math.min Math.floorMod Math.floorDiv Math.addExact Integer.rotateLeft", &[Int, Int], Int),
    ("Math.max Math.floorMod Math.multiplyHigh Long.divideUnsigned", &[Long, Long], Long),
    ("Long.bitCount Long.numberOfTrailingZeros Long.hashCode Math.toIntExact", &[Long], Int),
    ("Math.abs Math.sqrt Math.floor Math.ceil Math.rint Math.signum Math.ulp", &[Double], Double),
    ("Math.min Math.max", &[Double, Double], Double),
    ("Math.min Math.max", &[Float, Float], Float),
    ("Math.round Double.doubleToLongBits", &[Double], Long),
    ("Math.round Float.floatToIntBits", &[Float], Int),
    ("Double.compare", &[Double, Double], Int),
    ("Float.intBitsToFloat", &[Int], Float),
    ("Double.longBitsToDouble", &[Long], Double),
];

impl Generator {
    pub fn expression(&mut self, of: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(of) };
        let code = match (self.random.u8(..24), of) {
            (0..3, _) => return self.leaf(of),
            (3..6, _) => format!("({})", self.assignment(of, depth)),
            (6, _) => {
                let [yes, no] = [(); 2].map(|()| self.expression(of, depth));
                format!("({} ? {yes} : {no})", self.expression(Boolean, depth))
            }
            (7, _) if depth > 0 => self.switch_expression(of, depth),
            (8..10, _) => {
                let (call, result) = self.call(depth);
                converted(&call, result, of)
            }
            (10, _) => self.place(of, depth),
            (11, _) => self.unboxing(of, depth),
            (_, Boolean) => self.condition(depth),
            (_, Text) => self.concatenation(depth),
            (_, Object) => self.object(depth),
            _ => {
                let (number, result) = self.number(depth);
                converted(&number, result, of)
            }
        };
        replaceable(&code, &of.letter().to_string())
    }

    /// An assignment or an increment, without parentheses, so that it can be a statement.
    pub fn assignment(&mut self, of: Type, depth: u32) -> String {
        let place = self.place(of, depth);
        let (operators, operands) = match (self.random.u8(..6), of) {
            (0..2, _) | (_, Object) => return format!("{place} = {}", self.expression(of, depth)),
            (_, Boolean) => ("& | ^", &[Boolean][..]),
            (_, Text) => ("+", PRIMITIVES),
            (2, _) => return self.increment(&place),
            (3, Byte | Char | Short | Int | Long) => ("<< >> >>> & | ^", INTEGERS),
            _ => ("+ + - - * * / %", NUMBERS),
        };
        format!("{place} {}= {}", self.word(operators), self.any_of(operands, depth))
    }

    /// A call of one of the program's methods, and the type of its result.
    pub fn call(&mut self, depth: u32) -> (String, Type) {
        let virtuals = self.hierarchy.methods.clone();
        let (receiver, Signature { name, parameters, result }) = match self.random.u8(..4) {
            0 => (String::new(), self.pick(&self.static_methods.clone())),
            1 | 2 if !self.scope.receivers.is_empty() => {
                let (receiver, method) = self.pick(&self.scope.receivers.clone());
                (receiver + ".", virtuals[method].clone())
            }
            _ => (self.shape() + ".", self.pick(&virtuals)),
        };
        (format!("{receiver}{name}({})", self.arguments(&parameters, depth)), result)
    }

    /// An expression of some class or interface of the program.
    pub fn shape(&mut self) -> String {
        match self.random.u8(..8) {
            0..3 => "shape".to_owned(),
            3 => format!("(({}) shape)", self.type_name()),
            4..6 => format!("(shape = new {}())", self.class_name()),
            _ => format!("new {}()", self.class_name()),
        }
    }

    pub fn any_of(&mut self, types: &[Type], depth: u32) -> String {
        let of = self.pick(types);
        self.expression(of, depth)
    }

    /// It is seldom out of bounds.
    pub fn index(&mut self, depth: u32) -> String {
        let limit =
            if self.one_in(12) { format!("% {}", LENGTH + 1) } else { format!("& {}", LENGTH - 1) };
        format!("{} {limit}", self.expression(Int, depth.min(1)))
    }

    pub fn variable(&mut self, of: Type) -> String {
        let locals = self.scope.variables.iter().filter(|it| it.0 == of).map(|it| it.1.clone());
        let local = self.random.choice(locals.collect::<Vec<_>>());
        local.filter(|_| !self.one_in(5)).unwrap_or_else(|| of.letter().to_string())
    }

    fn leaf(&mut self, of: Type) -> String {
        match self.random.u8(..6) {
            0 => of.literal(&mut self.random),
            1 if of == Int && !self.scope.counters.is_empty() => {
                self.pick(&self.scope.counters.clone())
            }
            1 | 2 => format!("{}s[{}]", of.letter(), self.random.usize(..LENGTH)),
            _ => self.variable(of),
        }
    }

    fn place(&mut self, of: Type, depth: u32) -> String {
        match self.random.u8(..24) {
            0..4 => format!("{}s[{}]", of.letter(), self.index(depth)),
            4..7 => format!("cell.{}", of.letter()),
            7 => format!("({} ? null : cell).{}", self.variable(Boolean), of.letter()),
            8..11 if of == Long => format!("grid[{}][{}]", self.index(depth), self.index(depth)),
            8 if of == Int => format!("(({}) shape).own", self.class_name()),
            9 if of == Int => format!("{0}.of{0}", self.class_name()),
            _ => self.variable(of),
        }
    }

    fn increment(&mut self, place: &str) -> String {
        let operator = self.word("++ --");
        if self.one_in(2) { format!("{place}{operator}") } else { format!("{operator}{place}") }
    }

    fn arguments(&mut self, parameters: &[Type], depth: u32) -> String {
        let arguments: Vec<_> = parameters.iter().map(|&of| self.expression(of, depth)).collect();
        arguments.join(", ")
    }

    /// Arithmetic of any type, and that type.
    fn number(&mut self, depth: u32) -> (String, Type) {
        let (operators, types) = match self.random.u8(..16) {
            0..6 => ("+ - * / %", NUMBERS),
            6..8 => ("& | ^", INTEGERS),
            8..10 => ("<< >> >>>", INTEGERS),
            10 => {
                let of = self.pick(NUMBERS);
                let operator = self.word(if INTEGERS.contains(&of) { "- ~" } else { "-" });
                return (format!("({operator}{})", self.expression(of, depth)), of.max(Int));
            }
            11 => {
                let (methods, parameters, result) = self.pick(LIBRARY);
                let method = self.word(methods);
                return (format!("{method}({})", self.arguments(parameters, depth)), result);
            }
            12 => return (self.static_field(), Int),
            _ => {
                let of = self.pick(NUMBERS);
                return (self.expression(of, depth), of);
            }
        };
        // Operands of one type keep their edges, which a wider one would smooth away.
        let left = self.pick(types);
        let right = if self.one_in(2) { left } else { self.pick(types) };
        let operator = self.word(operators);
        let is_shift = operator.starts_with(['<', '>']);
        let [first, second] = [left, right].map(|of| self.expression(of, depth));
        let result = left.promoted_with(if is_shift { Int } else { right });
        (format!("({first} {operator} {second})"), result)
    }

    fn condition(&mut self, depth: u32) -> String {
        let (operators, types) = match self.random.u8(..12) {
            0..4 => ("< <= > >= == !=", NUMBERS),
            4..6 => ("< <= > >= == !=", &[Float, Double][..]),
            6..8 => ("&& || && || & | ^ ==", &[Boolean][..]),
            8 => return format!("(!{})", self.expression(Boolean, depth)),
            9 => return format!("((Object) {} instanceof {})", self.shape(), self.type_name()),
            10 => {
                // Only small values share their boxes.
                let of = self.pick(ALL);
                return format!("((Object) {0} == (Object) {0})", self.variable(of));
            }
            _ => ("== !=", &[Text, Object][..]),
        };
        let [left, right] = [(); 2].map(|()| self.any_of(types, depth));
        format!("({left} {} {right})", self.word(operators))
    }

    fn concatenation(&mut self, depth: u32) -> String {
        let mut parts: Vec<_> =
            (0..self.random.u8(1..4)).map(|_| self.any_of(ALL, depth)).collect();
        // What stands before the first string must be added as numbers.
        let text = self.expression(Text, depth);
        parts.insert(self.random.usize(..2), text);
        format!("clip({})", parts.join(" + "))
    }

    fn object(&mut self, depth: u32) -> String {
        let value = match self.random.u8(..8) {
            0 => "null".to_owned(),
            1 => self.shape(),
            2 => self.colour(depth),
            3 => format!("new Pair({})", self.arguments(&[Long, Float, Text], depth)),
            _ => self.any_of(PRIMITIVES, depth),
        };
        format!("((Object) {value})")
    }

    pub fn colour(&mut self, depth: u32) -> String {
        format!("Colour.values()[{}]", self.index(depth))
    }

    fn unboxing(&mut self, of: Type, depth: u32) -> String {
        let (class, boxed) = (of.boxed(), format!("{}Box", of.letter()));
        let value = match self.random.u8(..8) {
            _ if of == Object => return self.object(depth),
            0 => self.expression(Object, depth),
            1 | 2 if NUMBERS.contains(&of) => format!("({})", self.increment(&boxed)),
            3 | 4 if of != Text => format!("({boxed} = {})", self.expression(of, depth)),
            5 => format!("({} ? null : {})", self.variable(Boolean), self.variable(of)),
            _ => {
                let (object, name) = (self.expression(Object, depth), self.fresh("bound"));
                format!("({object} instanceof {class} {name} ? {name} : {})", self.leaf(of))
            }
        };
        format!("(({of}) {value})")
    }
}

/// Turns a value of any type into one of any other.
fn converted(code: &str, from: Type, to: Type) -> String {
    match (from, to) {
        _ if from == to => code.to_owned(),
        (_, Object) => format!("((Object) {code})"),
        (_, Text) => format!("clip(\"\" + {code})"),
        (Text | Object, _) => converted(&format!("(\"\" + {code}).hashCode()"), Int, to),
        (Boolean, _) => converted(&format!("({code} ? 1 : 0)"), Int, to),
        (_, Boolean) => format!("({code} > 0)"),
        _ => format!("(({to}) {code})"),
    }
}
