//! Makes the members of a program's main class from a seed.
//!
//! Whatever pieces are dropped, the program compiles and ends: a jump stands under an `if`, a loop
//! has a counter that nothing else writes, and each call burns some of a fixed amount of fuel.

use fastrand::Rng;

use super::draft::{Draft, optional};
use super::hierarchy::Hierarchy;
use super::types::{ALL, PRIMITIVES, Type, word_of};

const FUEL: u32 = 80;
const STATIC_METHODS: usize = 3;
const STATEMENTS_OF_MAIN: usize = 12;

/// The length that arrays start with, and a power of two.
pub const LENGTH: usize = 4;

pub struct Generator {
    pub random: Rng,
    /// That of the JDK, which decides whether there are pattern switches.
    pub release: u16,
    pub hierarchy: Hierarchy,
    pub static_methods: Vec<Signature>,
    pub scope: Scope,
    names: u32,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
}

/// What the code at some place may use.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<(Type, String)>,
    /// They are only read.
    pub counters: Vec<String>,
    /// Such as `break label`, or `return` with the type of its value.
    pub jumps: Vec<(String, Option<Type>)>,
    /// Such as `super`, each with the position of a virtual method that it may call.
    pub receivers: Vec<(String, usize)>,
}

pub fn generate(seed: u64, release: u16) -> Draft {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        release,
        hierarchy: Hierarchy::default(),
        static_methods: Vec::new(),
        scope: Scope::default(),
        names: 0,
    };
    generator.static_methods = (0..STATIC_METHODS).map(|_| generator.signature()).collect();
    generator.plan_hierarchy();
    let mut members = generator.fields() + &generator.declare_hierarchy();
    for method in generator.static_methods.clone() {
        members += &format!("static {}", generator.method(&method, Scope::default(), 3));
    }
    Draft(members + &generator.main())
}

impl Generator {
    pub fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn word<'a>(&mut self, words: &'a str) -> &'a str {
        word_of(words, &mut self.random)
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Makes code in a scope that ends with it.
    pub fn scoped(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let code = make(self);
        self.scope = outer;
        code
    }

    pub fn signature(&mut self) -> Signature {
        let parameters = (0..self.random.usize(..4)).map(|_| self.pick(ALL)).collect();
        Signature { name: self.fresh("method"), parameters, result: self.pick(ALL) }
    }

    /// All but the modifiers.
    pub fn method(&mut self, signature: &Signature, scope: Scope, depth: u32) -> String {
        let Signature { name, parameters, result } = signature;
        self.scope = Scope { jumps: vec![("return".to_owned(), Some(*result))], ..scope };
        let parameters: Vec<_> = parameters.iter().map(|&of| self.declare(of)).collect();
        let (parameters, tag) = (parameters.join(", "), self.fresh("#"));
        let body = self.locals(depth) + &self.block(depth) + &self.show_variables(&tag);
        let (value, idle) = (self.expression(*result, 2), result.letter());
        let body = format!("if (fuel-- <= 0) return {idle};\n{body}return {value};\n");
        let body = super::draft::replaceable(&body, &format!("return {idle};\n"));
        format!("{result} {name}({parameters}) {{\n{body}}}\n")
    }

    /// Adds a variable to the scope, and gives its type and its name.
    pub fn declare(&mut self, of: Type) -> String {
        let name = self.fresh(&of.letter().to_string());
        self.scope.variables.push((of, name.clone()));
        format!("{of} {name}")
    }

    /// For each type: a variable, an array and a box.
    fn fields(&mut self) -> String {
        let mut fields = format!(
            "static int fuel = {FUEL};\nstatic Cell cell = new Cell();\n\
             static Shape shape = new Base();\nstatic long[][] grid = new long[{LENGTH}][{LENGTH}];\n"
        );
        for &of in ALL {
            let mut value = || of.literal(&mut self.random);
            let (name, elements) = (of.letter(), [(); LENGTH].map(|()| value()).join(", "));
            fields += &format!("static {of} {name} = {}, {name}s[] = {{{elements}}};\n", value());
            if PRIMITIVES.contains(&of) {
                fields += &format!("static {} {name}Box = {};\n", of.boxed(), value());
            }
        }
        fields
    }

    fn main(&mut self) -> String {
        self.scope = Scope::default();
        let mut body = self.locals(7);
        for _ in 0..STATEMENTS_OF_MAIN {
            let statement = self.statement(4);
            body += &optional(&format!(
                "try {{\n{statement}}} catch (Throwable thrown) {{\ncaught(thrown);\n}}\n"
            ));
            body += &self.show_variables("main");
        }
        let fields = ALL.iter().map(|of| format!("{0}, {0}s, ", of.letter()));
        let boxes = PRIMITIVES.iter().map(|of| format!("{}Box, ", of.letter()));
        let fields: String = fields.chain(boxes).collect();
        body += &optional(&format!("show({fields}cell, shape, grid);\n"));
        body += &optional(&match self.random.u8(..4) {
            0 => format!("exit.accept({});\n", self.expression(Type::Int, 2)),
            1 => self.throw(2),
            _ => self.statement(2),
        });
        format!("public static void main(String[] args) {{\n{body}}}\n")
    }

    fn locals(&mut self, count: u32) -> String {
        let local = |_| {
            // Few types, so that the same variable is often read and written in one expression.
            let of = if self.one_in(2) { self.pick(ALL) } else { self.pick(&ALL[3..7]) };
            format!("{} = {};\n", self.declare(of), of.literal(&mut self.random))
        };
        (0..count).map(local).collect()
    }

    fn show_variables(&self, tag: &str) -> String {
        let names: String = self.scope.variables.iter().map(|it| format!(", {}", it.1)).collect();
        optional(&format!("show(\"{tag}\"{names});\n"))
    }
}
