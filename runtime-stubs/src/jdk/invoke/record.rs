//! The `equals`, `hashCode` and `toString` of records: what `ObjectMethods` would link.

use classfile::assemble::{CodeBuilder, wrapper_class};
use classfile::code::CallKind::Static;
use classfile::descriptor::BasicType;
use classfile::opcode::{IADD, IF_ACMPEQ, IF_ICMPNE, IFEQ, IFNE, IMUL, LCMP};
use classfile::{Constant, MemberRef};
use vm::{ClassRef, Context, Linked, Outcome};

use super::call_site::{CallSite, kind};
use super::concatenation::{Part, concatenate};
use crate::jdk::reflect::nesting;

const OBJECTS: &str = "java/util/Objects";

pub fn link(cx: &mut Context, site: &CallSite) -> Outcome<Option<Linked>> {
    let Some(record) = Record::read(site) else { return Ok(None) };
    let rest = site.descriptor.strip_prefix(&format!("({}", site.host.descriptor()));
    let body = match (site.name, rest) {
        ("equals", Some("Ljava/lang/Object;)Z")) => Record::equals,
        ("hashCode", Some(")I")) => Record::hash_code,
        ("toString", Some(")Ljava/lang/String;")) => Record::describe,
        _ => return Ok(None),
    };
    Ok(Some(Linked::Method(site.generate(cx, "Record", |code| body(&record, code))?)))
}

struct Record {
    class: ClassRef,
    names: Vec<Vec<u16>>,
    fields: Vec<MemberRef>,
}

impl Record {
    fn read(site: &CallSite) -> Option<Self> {
        let [Constant::Class(class), Constant::String(names), ref getters @ ..] =
            site.bootstrap.arguments[..]
        else {
            return None;
        };
        let field = |getter: &Constant| match *getter {
            Constant::MethodHandle { kind: kind::GET_FIELD, member, .. } => Some(member),
            _ => None,
        };
        let fields: Vec<_> = getters.iter().map(field).collect::<Option<_>>()?;
        let names = names.to_utf16();
        let names = names.split(|&unit| unit == u16::from(b';')).filter(|name| !name.is_empty());
        let names: Vec<_> = names.map(<[u16]>::to_vec).collect();
        let is_own = class == site.host.name && fields.iter().all(|field| field.class == class);
        (is_own && names.len() == fields.len()).then_some(Self { class: site.host, names, fields })
    }

    fn equals(&self, code: &mut CodeBuilder) {
        let (equal, unequal) = (code.new_label(), code.new_label());
        code.load_arguments().branch(IF_ACMPEQ, equal);
        code.load_argument(1).instance_of(self.class.name).branch(IFEQ, unequal);
        // The JDK compares the last component first.
        for field in self.fields.iter().rev() {
            load(code, 0, field);
            load(code, 1, field);
            match BasicType::of(field.descriptor) {
                BasicType::Reference => {
                    let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)Z";
                    code.invoke(Static, OBJECTS, "equals", descriptor).branch(IFEQ, unequal)
                }
                real @ (BasicType::Float | BasicType::Double) => {
                    let descriptor = format!("({0}{0})I", field.descriptor);
                    code.invoke(Static, wrapper_class(real), "compare", &descriptor);
                    code.branch(IFNE, unequal)
                }
                BasicType::Long => code.op(LCMP).branch(IFNE, unequal),
                _ => code.branch(IF_ICMPNE, unequal),
            };
        }
        code.bind(equal).push_int(1).return_value(BasicType::Boolean);
        code.bind(unequal).push_int(0).return_value(BasicType::Boolean);
    }

    fn hash_code(&self, code: &mut CodeBuilder) {
        code.push_int(0);
        for field in &self.fields {
            load(code.push_int(31).op(IMUL), 0, field);
            let of = BasicType::of(field.descriptor);
            let hasher = if of == BasicType::Reference { OBJECTS } else { wrapper_class(of) };
            code.invoke(Static, hasher, "hashCode", &format!("({})I", of.descriptor())).op(IADD);
        }
        code.return_value(BasicType::Int);
    }

    fn describe(&self, code: &mut CodeBuilder) {
        let text = |text: &str| Part::Text(text.encode_utf16().collect());
        let mut parts = vec![text(simple_name(self.class)), text("[")];
        for (position, (name, field)) in self.names.iter().zip(&self.fields).enumerate() {
            parts.extend((position > 0).then(|| text(", ")));
            let value = Part::Argument(position, BasicType::of(field.descriptor));
            parts.extend([Part::Text(name.clone()), text("="), value]);
        }
        parts.push(text("]"));
        concatenate(code, &parts, |code, position| load(code, 0, &self.fields[position]));
    }
}

fn load(code: &mut CodeBuilder, argument: usize, field: &MemberRef) {
    code.load_argument(argument).get_field(field.class, field.name, field.descriptor);
}

/// What `Class.getSimpleName` returns, which would fill a cache in the state.
fn simple_name(class: ClassRef) -> &'static str {
    let unqualified = class.name.rsplit_once('/').map_or(class.name, |(_, name)| name);
    nesting::inner_name(class).ok().flatten().unwrap_or(unqualified)
}
