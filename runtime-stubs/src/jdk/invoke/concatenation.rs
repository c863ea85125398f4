//! String concatenation: what `StringConcatFactory` would link.

use std::io::Write;
use std::sync::Arc;

use classfile::Constant;
use classfile::assemble::CodeBuilder;
use classfile::code::CallKind;
use classfile::descriptor::{self, BasicType};
use vm::{ClassRef, Context, FieldRef, Linked, Outcome, Ref, Touches, Trap, Value, Vm};

use super::call_site::{CallSite, jdk_field};

/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT_TAG: u16 = 1;
const CONSTANT_TAG: u16 = 2;

/// Longer strings are left to Java code, which knows when to throw `OutOfMemoryError`.
const LONGEST_JOINED: usize = 1 << 24;

pub enum Part {
    Text(Vec<u16>),
    /// The position of an argument, and its type.
    Argument(usize, BasicType),
}

pub fn link(cx: &mut Context, site: &CallSite) -> Outcome<Option<Linked>> {
    let Some(parts) = read_recipe(site) else { return Ok(None) };
    let in_java = site.generate(cx, "Concatenation", |code| {
        concatenate(code, &parts, |code, position| _ = code.load_argument(position));
    })?;
    let joiner = Arc::new(Joiner::new(cx, parts)?);
    let same = Arc::clone(&joiner);
    let reach = move |touches: &mut Touches, arguments: &[u64]| same.reach(touches, arguments);
    let join = move |cx: &mut Context, arguments: &[u64]| match joiner.join(cx, arguments) {
        Some(string) => Ok(string.to_register()),
        None => Err(Trap::tail_call(in_java, arguments)),
    };
    Ok(Some(Linked::Private(Box::new(join), Box::new(reach))))
}

/// Emits code that returns the parts as one string. `load` pushes the argument at a position.
pub fn concatenate(code: &mut CodeBuilder, parts: &[Part], load: impl Fn(&mut CodeBuilder, usize)) {
    const BUILDER: &str = "java/lang/StringBuilder";
    code.new_object(BUILDER).dup().invoke(CallKind::Special, BUILDER, "<init>", "()V");
    for part in parts {
        let appended = match *part {
            Part::Text(ref text) => {
                code.push_string_utf16(text);
                "Ljava/lang/String;"
            }
            Part::Argument(position, basic_type) => {
                load(code, position);
                match basic_type {
                    BasicType::Byte | BasicType::Short => "I",
                    other => other.descriptor(),
                }
            }
        };
        code.invoke(CallKind::Virtual, BUILDER, "append", &format!("({appended})L{BUILDER};"));
    }
    code.invoke(CallKind::Virtual, BUILDER, "toString", "()Ljava/lang/String;");
    code.return_value(BasicType::Reference);
}

fn read_recipe(site: &CallSite) -> Option<Vec<Part>> {
    let types = descriptor::parameters(site.descriptor).map(BasicType::of);
    let mut arguments = types.enumerate().map(|(position, it)| Part::Argument(position, it));
    if descriptor::return_type(site.descriptor) != "Ljava/lang/String;" {
        return None;
    }
    if site.bootstrap.target()?.1 == "makeConcat" {
        return Some(arguments.collect());
    }
    let mut texts = site.bootstrap.arguments.iter().map(|constant| match constant {
        Constant::String(text) => Some(text.to_utf16()),
        _ => None,
    });
    let mut parts = Vec::new();
    for unit in texts.next()?? {
        match (unit, parts.last_mut()) {
            (ARGUMENT_TAG, _) => parts.push(arguments.next()?),
            (CONSTANT_TAG, _) => parts.push(Part::Text(texts.next()??)),
            (_, Some(Part::Text(text))) => text.push(unit),
            _ => parts.push(Part::Text(vec![unit])),
        }
    }
    (arguments.next().is_none() && texts.next().is_none()).then_some(parts)
}

/// Concatenates without running Java code, in the common case: Latin-1 text and integers.
struct Joiner {
    parts: Vec<Part>,
    string: ClassRef,
    value: FieldRef,
    coder: FieldRef,
    /// The `value` fields of `Integer` and `Long`.
    boxed: [FieldRef; 2],
}

impl Joiner {
    fn new(vm: &Vm, parts: Vec<Part>) -> Outcome<Self> {
        let field = |class, name| jdk_field(vm, class, name);
        let value = field("java/lang/String", "value")?;
        Ok(Self {
            parts,
            string: value.class,
            value,
            coder: field("java/lang/String", "coder")?,
            boxed: [field("java/lang/Integer", "value")?, field("java/lang/Long", "value")?],
        })
    }

    fn join(&self, vm: &mut Vm, arguments: &[u64]) -> Option<Ref> {
        let mut latin1 = Vec::with_capacity(64);
        for part in &self.parts {
            match *part {
                Part::Text(ref text) => {
                    for &unit in text {
                        latin1.push(unit.try_into().ok()?);
                    }
                }
                Part::Argument(position, of) => {
                    self.append(vm, &mut latin1, of, arguments[position])?
                }
            }
        }
        let (value, string) = (vm.new_byte_array(&latin1), vm.allocate(self.string));
        vm.raw_write(string, self.value, value.to_register());
        Some(string)
    }

    fn reach(&self, touches: &mut Touches, arguments: &[u64]) -> Option<()> {
        for part in &self.parts {
            let Part::Argument(position, BasicType::Reference) = *part else { continue };
            let object = Ref::from_register(arguments[position]);
            match touches.class(object) {
                Some(class) if class == self.string => touches.read_string(object)?,
                Some(class) if self.boxed.iter().any(|it| it.class == class) => {
                    touches.read(object)?
                }
                _ => {}
            }
        }
        Some(())
    }

    fn append(&self, vm: &Vm, latin1: &mut Vec<u8>, of: BasicType, register: u64) -> Option<()> {
        use BasicType::*;
        match of {
            Boolean => write!(latin1, "{}", bool::from_register(register)).ok(),
            Byte | Short | Int => write!(latin1, "{}", i32::from_register(register)).ok(),
            Long => write!(latin1, "{}", i64::from_register(register)).ok(),
            Char => u16::from_register(register).try_into().ok().map(|byte| latin1.push(byte)),
            Reference => self.append_object(vm, latin1, Ref::from_register(register)),
            Float | Double | Void => None,
        }
    }

    fn append_object(&self, vm: &Vm, latin1: &mut Vec<u8>, object: Ref) -> Option<()> {
        if object.is_null() {
            return latin1.write_all(b"null").ok();
        }
        let class = vm.class_of(object);
        if class != self.string {
            let field = self.boxed.into_iter().find(|field| field.class == class)?;
            return self.append(vm, latin1, field.basic_type, vm.raw_read(object, field));
        }
        let bytes = vm.raw_bytes(Ref::from_register(vm.raw_read(object, self.value)));
        let is_latin1 = vm.raw_read(object, self.coder) == 0;
        (is_latin1 && bytes.len() <= LONGEST_JOINED).then(|| latin1.extend_from_slice(bytes))
    }
}
