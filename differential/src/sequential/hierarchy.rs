//! The classes and interfaces of a program: who extends whom, who overrides what, and what their
//! initialisers do. All lie below the interface `Shape`, and the classes below `Base`.

use std::collections::BTreeSet;

use super::draft::{optional, replaceable};
use super::generate::{Generator, Scope, Signature};
use super::types::Type;

const VIRTUAL_METHODS: usize = 2;
const INTERFACES: usize = 3;
const CLASSES: usize = 3;

// Positions in `Hierarchy::types`.
const SHAPE: usize = 0;
const BASE: usize = INTERFACES + 1;

#[derive(Default)]
pub struct Hierarchy {
    pub methods: Vec<Signature>,
    /// The interfaces and then the classes, each after its supertypes.
    types: Vec<Declared>,
}

struct Declared {
    name: String,
    superclass: Option<usize>,
    interfaces: Vec<usize>,
    /// All of them, direct or not.
    supertypes: BTreeSet<usize>,
    /// For each virtual method.
    declarations: Vec<Declaration>,
}

#[derive(Clone, Copy, PartialEq)]
enum Declaration {
    Inherited,
    Abstract,
    WithBody,
}

impl Hierarchy {
    /// Whether a type with these supertypes would have no one body for the method.
    fn must_declare(&self, supertypes: &BTreeSet<usize>, method: usize) -> bool {
        let declaration = |of: usize| self.types[of].declarations[method];
        let declaring: Vec<usize> = supertypes
            .iter()
            .copied()
            .filter(|&it| declaration(it) != Declaration::Inherited)
            .collect();
        let is_overridden = |of| declaring.iter().any(|&it| self.types[it].supertypes.contains(of));
        let nearest: Vec<_> = declaring.iter().filter(|it| !is_overridden(it)).collect();
        let is_in_a_class = declaring.iter().any(|&it| it >= BASE);
        !is_in_a_class
            && !matches!(nearest[..], [&one] if declaration(one) == Declaration::WithBody)
    }

    /// What the instance methods of a type may call, besides the methods of other objects.
    fn receivers(&self, of: &Declared) -> Vec<(String, usize)> {
        let direct = || of.superclass.iter().chain(&of.interfaces).map(|&it| &self.types[it]);
        let mut receivers = Vec::new();
        for method in 0..self.methods.len() {
            receivers.push(("this".to_owned(), method));
            receivers.extend(of.superclass.map(|_| ("super".to_owned(), method)));
            for interface in &of.interfaces {
                let Declared { name, declarations, .. } = &self.types[*interface];
                let is_redundant = direct().any(|other| other.supertypes.contains(interface));
                if declarations[method] == Declaration::WithBody && !is_redundant {
                    receivers.push((format!("{name}.super"), method));
                }
            }
        }
        receivers
    }
}

impl Generator {
    pub fn plan_hierarchy(&mut self) {
        self.hierarchy.methods = (0..VIRTUAL_METHODS).map(|_| self.signature()).collect();
        for position in 0..=BASE + CLASSES {
            let (name, superclass) = match position {
                SHAPE => ("Shape".to_owned(), None),
                BASE => ("Base".to_owned(), None),
                1..BASE => (self.fresh("Face"), None),
                _ => (self.fresh("Kind"), Some(self.random.usize(BASE..position))),
            };
            // `Base` is made before `main` starts, and so must start no initialiser that may fail.
            let choices = if position == BASE { 0..0 } else { 1..position.min(BASE) };
            let mut interfaces: Vec<usize> = choices.filter(|_| self.random.bool()).collect();
            self.random.shuffle(&mut interfaces);
            if interfaces.is_empty() && superclass.is_none() && position != SHAPE {
                interfaces.push(SHAPE);
            }
            let direct = superclass.iter().chain(&interfaces);
            let above = direct.clone().flat_map(|&it| &self.hierarchy.types[it].supertypes);
            let supertypes: BTreeSet<usize> = above.chain(direct).copied().collect();
            let declaration = |method| {
                let is_declared =
                    self.hierarchy.must_declare(&supertypes, method) || self.one_in(3);
                match is_declared {
                    false => Declaration::Inherited,
                    true if position < BASE && self.one_in(4) => Declaration::Abstract,
                    true => Declaration::WithBody,
                }
            };
            let declarations = (0..VIRTUAL_METHODS).map(declaration).collect();
            let declared = Declared { name, superclass, interfaces, supertypes, declarations };
            self.hierarchy.types.push(declared);
        }
    }

    pub fn declare_hierarchy(&mut self) -> String {
        (0..self.hierarchy.types.len()).map(|position| self.declare_type(position)).collect()
    }

    pub fn type_name(&mut self) -> String {
        self.name_from(SHAPE)
    }

    pub fn class_name(&mut self) -> String {
        self.name_from(BASE)
    }

    /// An `int` that only an initialised type has, or a constant, which needs none. The type that
    /// it is named through may only inherit it.
    pub fn static_field(&mut self) -> String {
        let position = self.random.usize(..self.hierarchy.types.len());
        let Declared { name, supertypes, .. } = &self.hierarchy.types[position];
        let owners: Vec<_> = supertypes.iter().chain([&position]).collect();
        let owner = &self.hierarchy.types[*owners[self.random.usize(..owners.len())]].name;
        format!("{name}.{}{owner}", if self.random.u8(..4) == 0 { "constantOf" } else { "of" })
    }

    fn name_from(&mut self, first: usize) -> String {
        self.hierarchy.types[self.random.usize(first..self.hierarchy.types.len())].name.clone()
    }

    fn declare_type(&mut self, position: usize) -> String {
        let Hierarchy { methods, types } = &self.hierarchy;
        let (declared, is_class) = (&types[position], position >= BASE);
        let mut head = format!("static {} ", if is_class { "class" } else { "interface" });
        head += &declared.name;
        head.extend(declared.superclass.map(|it| format!(" extends {}", types[it].name)));
        let interfaces: Vec<_> = declared.interfaces.iter().map(|&it| &*types[it].name).collect();
        if !interfaces.is_empty() {
            head += if is_class { " implements " } else { " extends " };
            head += &interfaces.join(", ");
        }
        let scope = Scope { receivers: self.hierarchy.receivers(declared), ..Scope::default() };
        let methods: Vec<_> = methods.iter().cloned().zip(declared.declarations.clone()).collect();

        let mut members = self.initialisers(position, &scope);
        for (signature, declaration) in methods {
            let Signature { name, parameters, result } = &signature;
            members += &match declaration {
                Declaration::Inherited => continue,
                Declaration::Abstract => {
                    let named: Vec<_> = parameters.iter().map(|&of| self.declare(of)).collect();
                    format!("{result} {name}({});\n", named.join(", "))
                }
                Declaration::WithBody => {
                    let modifier = if is_class { "public" } else { "default" };
                    format!("{modifier} {}", self.method(&signature, scope.clone(), 1))
                }
            };
        }
        format!("{head} {{\n{members}}}\n")
    }

    fn initialisers(&mut self, position: usize, instance_scope: &Scope) -> String {
        let name = self.hierarchy.types[position].name.clone();
        let is_root = matches!(position, SHAPE | BASE);
        self.scope = Scope::default();
        let value = if is_root { "1".to_owned() } else { self.expression(Type::Int, 2) };
        let value = replaceable(&format!("noted(\"{name}\", {value})"), "0");
        let mut members = format!(
            "static final int constantOf{name} = {position};\nstatic int of{name} = {value};\n"
        );
        if position >= BASE {
            // Each class hides the field of the one above.
            members += &format!("int own = {position};\n");
            members += &format!("public String toString() {{ return \"{name}\" + own; }}\n");
        }
        if position > BASE {
            members += &optional(&format!("static {{\n{}}}\n", self.statement(2)));
            self.scope = instance_scope.clone();
            self.scope.variables.push((Type::Int, "own".to_owned()));
            members += &optional(&format!("{{\nif (fuel-- > 0) {{\n{}}}\n}}\n", self.statement(1)));
        }
        members
    }
}
