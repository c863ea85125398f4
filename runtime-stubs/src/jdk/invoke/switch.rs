//! Switches over patterns: what `SwitchBootstraps` would link.

use classfile::Constant;
use classfile::assemble::{CodeBuilder, Label};
use classfile::code::CallKind::{Static, Virtual};
use classfile::descriptor::{self, BasicType, class_name};
use classfile::opcode::{IF_ICMPNE, IFEQ, IFNONNULL};
use vm::{ClassRef, Context, Linked, Outcome};

use super::call_site::{Bootstrap, CallSite, static_target};

/// The tests for more labels might not fit into one method.
const MOST_LABELS: usize = 1000;

enum Case {
    Type(&'static str),
    Text(Vec<u16>),
    Number(i32),
    /// An enum class, and the name of one of its constants.
    Constant(String, Vec<u16>),
}

/// The site takes a selector and the first label to try, and returns the first that matches.
pub fn link(cx: &mut Context, site: &CallSite) -> Outcome<Option<Linked>> {
    let Some(cases) = read_cases(site) else { return Ok(None) };
    let method = site.generate(cx, "Switch", |code| {
        let starts: Vec<Label> = (0..=cases.len()).map(|_| code.new_label()).collect();
        let (present, out_of_range) = (code.new_label(), code.new_label());
        code.load_argument(0).branch(IFNONNULL, present).push_int(-1).return_value(BasicType::Int);
        let restarts: Vec<_> = (0..).zip(starts.iter().copied()).collect();
        code.bind(present).load_argument(1).lookup_switch(&restarts, out_of_range);
        for (position, case) in cases.iter().enumerate() {
            case.test(code.bind(starts[position]), starts[position + 1]);
            code.push_int(position as i32).return_value(BasicType::Int);
        }
        code.bind(starts[cases.len()]).push_int(cases.len() as i32).return_value(BasicType::Int);
        code.bind(out_of_range).load_argument(1).push_int(starts.len() as i32);
        code.invoke(Static, "java/util/Objects", "checkIndex", "(II)I");
        code.return_value(BasicType::Int);
    })?;
    Ok(Some(Linked::Method(method)))
}

fn read_cases(site: &CallSite) -> Option<Vec<Case>> {
    let selector = descriptor::parameters(site.descriptor).next()?;
    let is_usual = site.descriptor == format!("({selector}I)I")
        && BasicType::of(selector) == BasicType::Reference
        && site.bootstrap.arguments.len() <= MOST_LABELS;
    let is_enum_switch = site.bootstrap.target()?.1 == "enumSwitch";
    let case = |label: &Constant| match *label {
        Constant::Class(class) => Some(Case::Type(class)),
        Constant::String(name) if is_enum_switch => {
            Some(Case::Constant(class_name(selector).to_owned(), name.to_utf16()))
        }
        Constant::String(text) => Some(Case::Text(text.to_utf16())),
        Constant::Integer(number) => Some(Case::Number(number)),
        described => enum_constant(site.host, described),
    };
    site.bootstrap.arguments.iter().map(case).collect::<Option<_>>().filter(|_| is_usual)
}

/// Reads a dynamic constant of the form `EnumDesc.of(ClassDesc.of(class), name)`.
fn enum_constant(host: ClassRef, label: Constant) -> Option<Case> {
    let [class, Constant::String(name)] =
        factory_arguments(host, label, "java/lang/Enum$EnumDesc")?[..]
    else {
        return None;
    };
    let [Constant::String(class)] =
        factory_arguments(host, class, "java/lang/constant/ClassDesc")?[..]
    else {
        return None;
    };
    let class = String::from_utf16(&class.to_utf16()).ok()?.replace('.', "/");
    descriptor::check_class(&class).ok()?;
    Some(Case::Constant(class, name.to_utf16()))
}

/// The arguments with which a dynamic constant calls the method `of` of a class.
fn factory_arguments(host: ClassRef, constant: Constant, class: &str) -> Option<Vec<Constant>> {
    let Constant::Dynamic(dynamic) = constant else { return None };
    let bootstrap = Bootstrap::of(host, dynamic).ok()?;
    let (&factory, arguments) = bootstrap.arguments.split_first()?;
    let is_call = bootstrap.target()? == ("java/lang/invoke/ConstantBootstraps", "invoke");
    (is_call && static_target(factory)? == (class, "of")).then(|| arguments.to_vec())
}

impl Case {
    /// Emits code that jumps to `next` unless the selector matches.
    fn test(&self, code: &mut CodeBuilder, next: Label) {
        const STRING: &str = "java/lang/String";
        const EQUALS: &str = "(Ljava/lang/Object;)Z";
        match self {
            Self::Type(class) => code.load_argument(0).instance_of(class).branch(IFEQ, next),
            Self::Text(text) => {
                code.push_string_utf16(text).load_argument(0);
                code.invoke(Virtual, STRING, "equals", EQUALS).branch(IFEQ, next)
            }
            Self::Constant(class, name) => {
                code.load_argument(0).instance_of(class).branch(IFEQ, next);
                code.push_string_utf16(name).load_argument(0);
                code.invoke(Virtual, "java/lang/Enum", "name", "()Ljava/lang/String;");
                code.invoke(Virtual, STRING, "equals", EQUALS).branch(IFEQ, next)
            }
            &Self::Number(number) => {
                let (other, compare) = (code.new_label(), code.new_label());
                code.load_argument(0).instance_of("java/lang/Number").branch(IFEQ, other);
                code.load_argument(0).invoke(Virtual, "java/lang/Number", "intValue", "()I");
                code.goto(compare).bind(other);
                code.load_argument(0).instance_of("java/lang/Character").branch(IFEQ, next);
                code.load_argument(0).unbox(BasicType::Char);
                code.bind(compare).push_int(number).branch(IF_ICMPNE, next)
            }
        };
    }
}
