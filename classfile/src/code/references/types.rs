//! What a slot can hold, and which classes can stand for which.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use crate::descriptor::{self, BasicType};

/// A class with more superclasses, or with a circle of them, does not load.
const MAX_ANCESTORS: usize = 1 << 12;

/// As much of a class as says what it can stand for.
#[derive(Clone, Copy, Debug)]
pub struct Kinship {
    pub super_name: Option<&'static str>,
    pub is_interface: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// A number, nothing yet, or a mix that cannot be used.
    Other,
    Null,
    Of(Name),
    OneOf(Rc<[Name]>),
    /// What the `new` at this position has made, before its constructor is called.
    New(u32),
    /// A constructor's `this`, before it calls another constructor.
    NewThis,
}

/// A class or an array class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    dimensions: u16,
    is_of_primitives: bool,
    /// The internal name of the innermost class, or the descriptor of a primitive type.
    element: &'static str,
}

impl Type {
    pub fn of_descriptor(text: &'static str) -> Self {
        match BasicType::of(text) {
            BasicType::Reference => Self::Of(Name::of_class(descriptor::class_name(text))),
            _ => Self::Other,
        }
    }

    /// `None` unless it is null or a constructed object.
    pub fn names(&self) -> Option<&[Name]> {
        match self {
            Self::Null => Some(&[]),
            Self::Of(name) => Some(std::slice::from_ref(name)),
            Self::OneOf(names) => Some(names),
            Self::Other | Self::New(_) | Self::NewThis => None,
        }
    }

    pub fn one_of(names: impl Iterator<Item = Name>) -> Self {
        let names: Rc<[Name]> = names.collect::<BTreeSet<_>>().into_iter().collect();
        match *names {
            [] => Self::Null,
            [name] => Self::Of(name),
            _ => Self::OneOf(names),
        }
    }

    /// What a slot holds if it holds either.
    pub fn or(&self, other: &Self) -> Self {
        match (self.names(), other.names()) {
            (Some(own), Some(others)) => Self::one_of(own.iter().chain(others).copied()),
            _ if self == other => self.clone(),
            _ => Self::Other,
        }
    }
}

impl Name {
    pub const OBJECT: Self = Self::plain("java/lang/Object");
    pub const THROWABLE: Self = Self::plain("java/lang/Throwable");

    pub const fn plain(element: &'static str) -> Self {
        Self { dimensions: 0, is_of_primitives: false, element }
    }

    /// From an internal name, or the descriptor of an array.
    pub fn of_class(name: &'static str) -> Self {
        let inner = name.trim_start_matches('[');
        match name.len() - inner.len() {
            0 => Self::plain(name),
            dimensions => Self {
                dimensions: dimensions as u16,
                is_of_primitives: !inner.starts_with('L'),
                element: descriptor::class_name(inner),
            },
        }
    }

    pub fn array_of(element: BasicType) -> Self {
        match element {
            BasicType::Reference => Self::OBJECT.array(),
            _ => Self { dimensions: 1, is_of_primitives: true, element: element.descriptor() },
        }
    }

    pub fn array(self) -> Self {
        Self { dimensions: self.dimensions + 1, ..self }
    }

    pub fn is_array(self) -> bool {
        self.dimensions > 0
    }

    /// Of an array of references.
    pub fn component(self) -> Self {
        Self { dimensions: self.dimensions - 1, ..self }
    }

    /// Whether a value of this class may be used as a `wanted`. As in HotSpot, any passes for an
    /// interface, whose calls are checked as they run. A class that is not known gets the benefit
    /// of the doubt.
    pub fn fits(self, wanted: Self, kinship: &dyn Fn(&str) -> Option<Kinship>) -> bool {
        if self == wanted {
            return true;
        }
        let has_too_few_dimensions =
            self.dimensions < wanted.dimensions + u16::from(self.is_of_primitives);
        if wanted.is_of_primitives || has_too_few_dimensions {
            return false;
        }
        if wanted.element == Self::OBJECT.element {
            return true;
        }
        let mut ancestor = Some(self.element).filter(|_| self.dimensions == wanted.dimensions);
        for _ in 0..MAX_ANCESTORS {
            let Some(name) = ancestor else { break };
            match kinship(name).filter(|_| name != wanted.element) {
                Some(known) => ancestor = known.super_name,
                None => return true,
            }
        }
        kinship(wanted.element).is_none_or(|known| known.is_interface)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_of_primitives {
            true => out.write_str(BasicType::of(self.element).keyword())?,
            false => out.write_str(&self.element.replace('/', "."))?,
        }
        out.write_str(&"[]".repeat(self.dimensions.into()))
    }
}
