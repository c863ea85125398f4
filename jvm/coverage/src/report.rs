//! How much of the user's code has run. `docs/reference/coverage.md` defines the measures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// By binary name.
    pub classes: BTreeMap<String, ClassCoverage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassCoverage {
    /// The path below a source root, such as `pkg/Main.java`.
    pub source: String,
    /// The program has used or names the class. Otherwise it merely lies on the class path.
    pub is_referenced: bool,
    pub methods: Vec<MethodCoverage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodCoverage {
    pub name: String,
    pub descriptor: String,
    pub is_called: bool,
    /// At least one, in the order of the bytecode.
    pub statements: Vec<StatementCoverage>,
    pub decisions: Vec<DecisionCoverage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatementCoverage {
    /// `None` in a class that was compiled without line numbers.
    pub line: Option<u16>,
    pub is_reached: bool,
}

/// A whole boolean expression, or a switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionCoverage {
    pub line: Option<u16>,
    /// Whether it has gone each way: two for an expression, and one for each arm of a switch.
    pub outcomes: Vec<bool>,
    /// The operands of its `&&` and `||`. A switch has none.
    pub conditions: Vec<ConditionCoverage>,
    /// Whether its conditions have come out together in each way that short-circuiting allows.
    pub combinations: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConditionCoverage {
    pub line: Option<u16>,
    /// Whether its jump has been passed by, and taken.
    pub outcomes: [bool; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ratio {
    pub covered: usize,
    pub total: usize,
}

impl Coverage {
    /// Adds what another search of the same class path has covered.
    pub fn merge(&mut self, other: Self) {
        other.classes.into_iter().for_each(|(name, class)| self.add(name, class));
    }

    /// Without the classes that merely lie on the class path, such as other programs.
    pub fn of_referenced_classes(&self) -> Self {
        let mut referenced = self.clone();
        referenced.classes.retain(|_, class| class.is_referenced);
        referenced
    }

    pub fn statements(&self) -> Ratio {
        self.methods().flat_map(|it| &it.statements).map(|it| it.is_reached).collect()
    }

    pub fn branches(&self) -> Ratio {
        self.decisions().flat_map(|it| &it.outcomes).copied().collect()
    }

    pub fn conditions(&self) -> Ratio {
        self.decisions().flat_map(|it| &it.conditions).flat_map(|it| it.outcomes).collect()
    }

    pub fn multiple_conditions(&self) -> Ratio {
        self.decisions().flat_map(|it| &it.combinations).copied().collect()
    }

    /// For each source file, its lines with code, and whether some of that code has run.
    pub fn lines(&self) -> BTreeMap<&str, BTreeMap<u16, bool>> {
        let mut files = BTreeMap::<&str, BTreeMap<u16, bool>>::new();
        for class in self.classes.values() {
            for statement in class.methods.iter().flat_map(|it| &it.statements) {
                if let Some(line) = statement.line {
                    let lines = files.entry(&class.source).or_default();
                    *lines.entry(line).or_default() |= statement.is_reached;
                }
            }
        }
        files
    }

    /// For each source file that has any, the lines of which no code has run.
    pub fn unreached_lines(&self) -> BTreeMap<&str, Vec<u16>> {
        let files = self.lines().into_iter().map(|(file, lines)| {
            (file, Vec::from_iter(lines.into_iter().filter(|it| !it.1).map(|it| it.0)))
        });
        files.filter(|(_, lines)| !lines.is_empty()).collect()
    }

    pub(crate) fn add(&mut self, name: String, class: ClassCoverage) {
        match self.classes.entry(name) {
            Entry::Vacant(place) => drop(place.insert(class)),
            Entry::Occupied(known) => known.into_mut().merge(class),
        }
    }

    fn methods(&self) -> impl Iterator<Item = &MethodCoverage> {
        self.classes.values().flat_map(|class| &class.methods)
    }

    fn decisions(&self) -> impl Iterator<Item = &DecisionCoverage> {
        self.methods().flat_map(|method| &method.decisions)
    }
}

impl ClassCoverage {
    fn merge(&mut self, other: Self) {
        self.is_referenced |= other.is_referenced;
        for method in other.methods {
            let mut known = self.methods.iter_mut();
            match known.find(|it| (&it.name, &it.descriptor) == (&method.name, &method.descriptor))
            {
                Some(known) => known.merge(&method),
                None => self.methods.push(method),
            }
        }
    }
}

impl MethodCoverage {
    fn merge(&mut self, other: &Self) {
        let unite = |own: &mut [bool], others: &[bool]| {
            own.iter_mut().zip(others).for_each(|(own, other)| *own |= other);
        };
        self.is_called |= other.is_called;
        for (own, other) in self.statements.iter_mut().zip(&other.statements) {
            own.is_reached |= other.is_reached;
        }
        for (own, other) in self.decisions.iter_mut().zip(&other.decisions) {
            unite(&mut own.outcomes, &other.outcomes);
            unite(&mut own.combinations, &other.combinations);
            for (own, other) in own.conditions.iter_mut().zip(&other.conditions) {
                unite(&mut own.outcomes, &other.outcomes);
            }
        }
    }
}

impl FromIterator<bool> for Ratio {
    fn from_iter<Items: IntoIterator<Item = bool>>(items: Items) -> Self {
        items.into_iter().fold(Self::default(), |ratio, is_covered| Self {
            covered: ratio.covered + usize::from(is_covered),
            total: ratio.total + 1,
        })
    }
}
