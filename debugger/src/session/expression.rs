//! Finds the value that a path such as `accounts[1].balance` leads to. It runs no code.

use explain::MAX_ELEMENTS;
use explain::inspect::{
    Cell, ENCLOSING, FrameId, History, Key, ObjectId, Recording, Value, present,
};

use super::Session;
use super::wording::is_class;
use crate::command::Refusal;

/// A cell, by its position in its frame or its object.
#[derive(Clone, Copy)]
pub enum Address {
    Local(FrameId, usize),
    Member(ObjectId, usize),
}

/// A value, and where it is unless it was named directly.
pub type Found = (Value, Option<Address>);

#[derive(Debug, PartialEq)]
enum Selector<'a> {
    Field(&'a str),
    /// What stands between the brackets.
    Element(&'a str),
}

impl Address {
    pub fn history(self, recording: &Recording) -> &History<Value> {
        match self {
            Self::Local(frame, cell) => &recording.frames[frame].locals[cell].value,
            Self::Member(object, cell) => &recording.objects[object].cells[cell].value,
        }
    }

    /// The step that has written the value which it takes on at `step`, if one has.
    pub fn writer(self, recording: &Recording, step: usize) -> Option<usize> {
        match self {
            Self::Local(frame, _) => recording.writer_of_local(frame, step),
            Self::Member(object, _) => recording.writer_of_member(object, step),
        }
    }
}

impl Session<'_> {
    pub(super) fn address_of(&self, expression: &str) -> Result<Address, Refusal> {
        let address = self.evaluate(expression)?.1;
        address.ok_or_else(|| format!("{expression} is an object; name one of its fields"))
    }

    pub(crate) fn evaluate(&self, expression: &str) -> Result<Found, Refusal> {
        self.as_java(expression).or_else(|refusal| self.by_name(expression).unwrap_or(Err(refusal)))
    }

    /// From an object's name, which may be no path here, such as `Node#1` or another frame's `left`.
    fn by_name(&self, expression: &str) -> Option<Result<Found, Refusal>> {
        let starts = self.known_objects().filter_map(|id| {
            Some((id, selectors(expression.strip_prefix(&self.recording.objects[id].name)?)?))
        });
        let (id, selectors) = starts.min_by_key(|it| it.1.len())?;
        Some(self.follow((Value::Object(id), None), &selectors))
    }

    fn follow(&self, start: Found, selectors: &[Selector]) -> Result<Found, Refusal> {
        selectors.iter().try_fold(start, |found, selector| self.select(&found.0, selector))
    }

    fn as_java(&self, expression: &str) -> Result<Found, Refusal> {
        let (root, selectors) = parse(expression).ok_or_else(|| {
            format!("cannot read `{expression}`; a value is a name, then any .field and [index]")
        })?;
        let (found, used) = self.root(root, &selectors)?;
        self.follow(found, &selectors[used..])
    }

    /// Also says how many of the selectors are part of a class's name.
    fn root(&self, root: &str, selectors: &[Selector]) -> Result<(Found, usize), Refusal> {
        if let Some(found) = self.variable(root) {
            return Ok((found, 0));
        }
        let mut class = root.to_owned();
        let mut longest = self.statics_of(&class).map(|object| (object, 0));
        for (used, selector) in (1..).zip(selectors) {
            let Selector::Field(part) = selector else { break };
            class = format!("{class}.{part}");
            longest = self.statics_of(&class).map(|object| (object, used)).or(longest);
        }
        let (object, used) = longest.ok_or_else(|| {
            format!(
                "nothing is called `{root}` here; `locals`, `statics` and `heap` list the names"
            )
        })?;
        Ok(((Value::Object(object), None), used))
    }

    /// As Java looks a name up: a local, a field of `this`, or a static of an enclosing class.
    fn variable(&self, name: &str) -> Option<Found> {
        let frame = self.frame?;
        let local = |name: &str| {
            let (cell, value) = self.find(&self.recording.frames[frame].locals, name)?;
            Some((value, Some(Address::Local(frame, cell))))
        };
        let field_of =
            |holder: &Value, name: &str| self.select(holder, &Selector::Field(name)).ok();
        let outwards = |inner: &Found| field_of(&inner.0, ENCLOSING);
        let mut receivers = std::iter::successors(local("this"), outwards).take(8);
        let class = self.recording.method_of(frame).class.as_str();
        let mut classes = std::iter::successors(Some(class), |it| Some(it.rsplit_once('$')?.0));
        local(name)
            .or_else(|| receivers.find_map(|it| field_of(&it.0, name)))
            .or_else(|| classes.find_map(|it| field_of(&Value::Object(self.statics_of(it)?), name)))
    }

    fn statics_of(&self, class: &str) -> Option<ObjectId> {
        self.known_objects().find(|&id| {
            self.recording.objects[id].statics_of.as_ref().is_some_and(|it| is_class(it, class))
        })
    }

    fn select(&self, holder: &Value, selector: &Selector) -> Result<Found, Refusal> {
        let (Selector::Field(name) | Selector::Element(name)) = *selector;
        let &Value::Object(id) = holder else {
            return Err(format!("{} has no `{name}`", self.brief(holder)));
        };
        let object = &self.recording.objects[id];
        // An index may be a variable.
        let key = match selector {
            Selector::Element(_) => self.variable(name).map(|it| self.brief(&it.0)),
            Selector::Field(_) => None,
        };
        let key = key.as_deref().unwrap_or(name);
        let Some((cell, value)) = self.find(&object.cells, key) else {
            let label = &object.name;
            return Err(match (selector, key.parse::<usize>()) {
                (Selector::Element(_), Ok(MAX_ELEMENTS..)) => {
                    format!("only the first {MAX_ELEMENTS} elements of {label} are recorded")
                }
                (Selector::Element(_), _) => format!("{label} has no element {key}"),
                (Selector::Field(_), _) => {
                    let keys = present(&object.cells, self.step).map(|(cell, _)| &cell.key);
                    let names = keys.filter(|key| matches!(key, Key::Name(_)));
                    let names: Vec<_> = names.map(|key| self.key_text(key)).collect();
                    format!("{label} has no field `{name}`; it has [{}]", names.join(", "))
                }
            });
        };
        Ok((value, Some(Address::Member(id, cell))))
    }

    pub(crate) fn find(&self, cells: &[Cell], key: &str) -> Option<(usize, Value)> {
        cells.iter().enumerate().find_map(|(position, cell)| {
            let value = cell.value.at(self.step);
            let is_it = || match &cell.key {
                Key::Name(name) => name == key,
                Key::Index(index) => key.parse() == Ok(*index),
                Key::Entry { of } => self.brief(of) == key,
            };
            (*value != Value::Absent && is_it()).then(|| (position, value.clone()))
        })
    }
}

fn parse(expression: &str) -> Option<(&str, Vec<Selector<'_>>)> {
    let (root, rest) = split_name(expression)?;
    Some((root, selectors(rest)?))
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let is_name = name.chars().all(|it| it.is_alphanumeric() || "_$#".contains(it));
    (is_name && !name.is_empty()).then_some((name, rest))
}

fn selectors(mut rest: &str) -> Option<Vec<Selector<'_>>> {
    let mut selectors = Vec::new();
    while !rest.is_empty() {
        if let Some(field) = rest.strip_prefix('.') {
            let name;
            (name, rest) = split_name(field)?;
            selectors.push(Selector::Field(name));
        } else {
            let inside = rest.strip_prefix('[')?;
            let end =
                if inside.starts_with('"') { inside.find("\"]")? + 1 } else { inside.find(']')? };
            selectors.push(Selector::Element(inside[..end].trim()));
            rest = &inside[end + 1..];
        }
    }
    Some(selectors)
}

#[cfg(test)]
mod tests {
    use super::Selector::{Element, Field};
    use super::*;

    #[test]
    fn a_path_is_a_root_and_its_selectors() {
        assert_eq!(parse("a.b[1].c").unwrap(), ("a", vec![Field("b"), Element("1"), Field("c")]));
        assert_eq!(parse(r#"m["a.b]"]"#).unwrap(), ("m", vec![Element(r#""a.b]""#)]));
        for nonsense in ["a.", ".a", "a[1", "a[1]b", "a + b", "a.size()"] {
            assert_eq!(parse(nonsense), None, "{nonsense}");
        }
    }
}
