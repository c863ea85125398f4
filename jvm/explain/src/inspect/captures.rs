//! Gives the fields in which lambdas and inner classes keep what they capture the names that the
//! source has for them.

use classfile::code::Code;
use vm::{ClassRef, MethodRef, Origin};

use super::recording::ENCLOSING;

/// What to show a field of an instance of `class` as.
pub(super) fn field_name(class: ClassRef, field: &str) -> String {
    let number = field.strip_prefix("arg$").and_then(|number| number.parse().ok());
    let name = number.map_or_else(|| variable_name(field).to_owned(), |it| captured(class, it));
    let is_taken = || class.lineage().any(|it| it.field_named(&name).is_some());
    if name != field && is_taken() { field.to_owned() } else { name }
}

/// What to show a variable as, which the compiler may have added to an inner class.
pub(super) fn variable_name(name: &str) -> &str {
    match name.split_once('$') {
        Some(("val", variable)) => variable,
        Some(("this", depth)) if depth.parse::<u16>().is_ok() => ENCLOSING,
        _ => name,
    }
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
