//! Writes the values that need no object of their own, as Java would.

use classfile::access;
use classfile::descriptor::BasicType;
use vm::{Field, Ref, Value, Vm};

/// In UTF-16 units.
pub(crate) const LONGEST_TEXT: usize = 1000;

const BOXES: [&str; 8] =
    ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

/// `None` for an object that has more to it than a value.
pub(crate) fn literal(vm: &Vm, of: BasicType, bits: u64) -> Option<String> {
    Some(match of {
        BasicType::Reference => return object_literal(vm, Ref::from_register(bits)),
        BasicType::Boolean => bool::from_register(bits).to_string(),
        BasicType::Char => quote(&[u16::from_register(bits)], '\''),
        BasicType::Long => i64::from_register(bits).to_string(),
        BasicType::Float => floating(format!("{:?}", f32::from_register(bits))),
        BasicType::Double => floating(format!("{:?}", f64::from_register(bits))),
        _ => i32::from_register(bits).to_string(),
    })
}

fn object_literal(vm: &Vm, object: Ref) -> Option<String> {
    if object.is_null() {
        return Some("null".to_owned());
    }
    let (class, core) = (vm.class_of(object), vm.program.core());
    if class == core.string {
        return Some(string(vm, object).map_or("\"\"".to_owned(), |text| quote(&text, '"')));
    }
    if class == core.class {
        return Some(format!("{}.class", vm.mirrored_class(object).simple_name()));
    }
    if class.is_system
        && class.name.strip_prefix("java/lang/").is_some_and(|it| BOXES.contains(&it))
    {
        let field = class.field_named("value")?;
        return literal(vm, field.basic_type, vm.raw_read(object, field));
    }
    // An enum constant whose fields can change is an object like any other.
    let mut fields = class.lineage().filter(|it| it.is_user_code).flat_map(|it| it.fields());
    let is_fixed = |field: &Field| {
        field.is_static()
            || field.access & access::FINAL != 0
                && (field.basic_type != BasicType::Reference
                    || field.descriptor == "Ljava/lang/String;")
    };
    let declaring = class.lineage().find(|it| it.superclass.is_some_and(|it| it.name == ENUM))?;
    let name = string(vm, vm.raw_get(object, "name")).filter(|_| fields.all(is_fixed))?;
    Some(format!("{}.{}", declaring.simple_name(), String::from_utf16_lossy(&name)))
}

const ENUM: &str = "java/lang/Enum";

/// As much as a literal shows, and one unit more. `None` for null, and for a string that is still being constructed.
fn string(vm: &Vm, string: Ref) -> Option<Vec<u16>> {
    let is_made = !string.is_null() && vm.raw_read(string, vm.program.core().string_value) != 0;
    is_made.then(|| vm.text_utf16_up_to(string, LONGEST_TEXT + 1))
}

fn floating(text: String) -> String {
    text.replace("inf", "Infinity").replace('e', "E")
}

pub(crate) fn quote(text: &[u16], mark: char) -> String {
    let mut quoted = String::from(mark);
    for unit in char::decode_utf16(text.iter().copied().take(LONGEST_TEXT)) {
        match unit {
            Ok('\n') => quoted += "\\n",
            Ok('\t') => quoted += "\\t",
            Ok('\r') => quoted += "\\r",
            Ok(special) if special == mark || special == '\\' => quoted.extend(['\\', special]),
            Ok(control) if control.is_control() => quoted += &format!("\\u{:04x}", control as u32),
            Ok(character) => quoted.push(character),
            Err(lone) => quoted += &format!("\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    quoted.push(mark);
    if text.len() > LONGEST_TEXT {
        quoted += "...";
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_quoted_as_in_java() {
        let text: Vec<u16> = "a\"'\\\n\x1bé😀".encode_utf16().chain([0xd800]).collect();
        assert_eq!(quote(&text, '"'), r#""a\"'\\\n\u001bé😀\ud800""#);
        assert!(quote(&[65; 2000], '"').ends_with("A\"..."));
    }
}
