//! Gives the fields in which lambdas and inner classes keep what they capture the names that the
//! source has for them.

use classfile::code::Code;
use vm::{ClassRef, MethodRef, Origin};

use super::recording::ENCLOSING;

/// What to show a field of an instance of `class` as.
pub(super) fn field_name(class: ClassRef, field: &str) -> String {
    let name = match field.split_once('$') {
        Some(("val", variable)) => Some(variable.to_owned()),
        Some(("this", depth)) if depth.parse::<u16>().is_ok() => Some(ENCLOSING.to_owned()),
        Some(("arg", number)) => number.parse().ok().map(|number| captured(class, number)),
        _ => None,
    };
    let is_free = |name: &String| class.lineage().all(|it| it.field_named(name).is_none());
    name.filter(is_free).unwrap_or_else(|| field.to_owned())
}

/// A lambda passes what it has captured to its body, before its own arguments.
fn captured(lambda: ClassRef, number: usize) -> String {
    let Some(body) = body_of(lambda) else { return "receiver".to_owned() };
    let parameter = || {
        let variables = Code::translate(body.file(), body.member).ok()?;
        let variables = variables.variables(body.file(), body.member);
        let is_it = |register: u16| usize::from(register) + 1 == number;
        variables.iter().find(|it| is_it(it.register) && it.scope.start == 0).map(|it| it.name)
    };
    match parameter() {
        _ if number == 1 && !body.is_static() => ENCLOSING.to_owned(),
        Some(name) => name.to_owned(),
        None => format!("captured{number}"),
    }
}

/// A method reference has none, and captures only its receiver.
fn body_of(lambda: ClassRef) -> Option<MethodRef> {
    let Origin::Generated { host, .. } = lambda.origin else { return None };
    let pool = &lambda.file.as_ref()?.pool;
    let mut members = (1..pool.size()).filter_map(|index| pool.get(index as u16).ok()?.member());
    let body = members.find(|it| it.class == host.name && it.name.contains("lambda"))?;
    host.declared_method(body.name, body.descriptor)
}
