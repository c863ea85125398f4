//! HotSpot's message for a `NullPointerException` that an instruction threw (JEP 358).

use super::body::Body;
use super::bytecode::Bytecode;
use super::origins::{self, Origins};
use super::{CallKind, Kind};
use crate::access;
use crate::class_file::{ClassFile, Member};
use crate::descriptor::{self, BasicType};
use crate::instruction::Instruction;
use crate::opcode::SIPUSH;
use crate::pool::MemberRef;

/// How many fields and array elements of an expression are spelled out.
const MAX_DEREFERENCES: u8 = 5;

/// HotSpot has no such limit; it keeps `a[b[c[...]]]` from overflowing our stack.
const MAX_INDEX_NESTING: u8 = 64;

/// Says what the instruction could not do and what was null, as in
/// `Cannot invoke "String.length()" because "name" is null`.
///
/// `None` if the instruction cannot meet a null, which includes every call of a constructor.
pub fn describe_null(class: &ClassFile, method: &Member, bytecode_offset: u16) -> Option<String> {
    let body = Body::of(method).ok()?;
    let code = Bytecode::decode(class, &body).ok()?;
    let position = code.offsets.binary_search(&bytecode_offset).ok()?;
    let origins = origins::trace(&class.pool, &code, position);
    let describer = Describer { class, method, body, code, origins };
    Some(describer.failed_action(position)? + &describer.cause(position).unwrap_or_default())
}

struct Describer<'a> {
    class: &'a ClassFile,
    method: &'a Member,
    body: Body,
    code: Bytecode,
    origins: Vec<Option<Origins>>,
}

impl Describer<'_> {
    fn failed_action(&self, position: usize) -> Option<String> {
        use Instruction::*;
        let array = |element: BasicType| match element {
            BasicType::Byte => "byte/boolean",
            BasicType::Reference => "object",
            _ => element.keyword(),
        };
        Some(match self.code.instructions[position] {
            ArrayLoad(element) => format!("Cannot load from {} array", array(element)),
            ArrayStore(element) => format!("Cannot store to {} array", array(element)),
            ArrayLength => "Cannot read the array length".into(),
            Throw => "Cannot throw exception".into(),
            MonitorEnter => "Cannot enter synchronized block".into(),
            MonitorExit => "Cannot exit synchronized block".into(),
            GetField(index) => format!("Cannot read field \"{}\"", self.member(index)?.name),
            PutField(index) => format!("Cannot assign field \"{}\"", self.member(index)?.name),
            Invoke(CallKind::Virtual | CallKind::Special | CallKind::Interface, index) => {
                let method = self.member(index).filter(|method| method.name != "<init>")?;
                format!("Cannot invoke \"{}\"", method_name(method))
            }
            _ => return None,
        })
    }

    fn cause(&self, position: usize) -> Option<String> {
        // The reference is always the deepest operand.
        let (popped, _) =
            origins::stack_effect(&self.class.pool, &self.code.instructions[position])?;
        let origin = self.origins[position].as_ref()?.below_top(popped - 1)?;
        let expression = self.expression(position, popped - 1, MAX_DEREFERENCES, 0)?;
        Some(match self.code.instructions[origin] {
            Instruction::Invoke(..) => {
                format!(" because the return value of \"{expression}\" is null")
            }
            _ => format!(" because \"{expression}\" is null"),
        })
    }

    /// The source of the value `slots` below the top of the stack before `position`.
    fn expression(&self, position: usize, slots: usize, detail: u8, nesting: u8) -> Option<String> {
        let inner_detail = detail.checked_sub(1).filter(|_| nesting <= MAX_INDEX_NESTING)?;
        let origins = self.origins[position].as_ref()?;
        let origin = origins.below_top(slots)?;
        let offset = self.code.offsets[origin];
        Some(match self.code.instructions[origin] {
            Instruction::Load(_, slot) => self.local(slot, offset, origins.is_written(slot)),
            Instruction::Push(Kind::Reference, _) => "null".into(),
            // HotSpot prints this operand without its sign.
            Instruction::Push(_, bits) if self.body.bytecode[usize::from(offset)] == SIPUSH => {
                (bits as u16).to_string()
            }
            Instruction::Push(_, bits) => (bits as i32).to_string(),
            Instruction::ArrayLoad(BasicType::Int | BasicType::Reference) => {
                let array = self
                    .expression(origin, 1, inner_detail, nesting)
                    .unwrap_or_else(|| "<array>".into());
                let index =
                    self.expression(origin, 0, detail, nesting + 1).unwrap_or_else(|| "...".into());
                format!("{array}[{index}]")
            }
            Instruction::GetStatic(index) => {
                let field = self.member(index)?;
                format!("{}.{}", class_name(field.class), field.name)
            }
            Instruction::GetField(index) => {
                let name = self.member(index)?.name;
                match self.expression(origin, 0, inner_detail, nesting) {
                    Some(object) => format!("{object}.{name}"),
                    None => name.into(),
                }
            }
            Instruction::Invoke(_, index) => method_name(self.member(index)?),
            _ => return None,
        })
    }

    fn local(&self, slot: u16, offset: u16, is_written: bool) -> String {
        if let Some(name) = self.body.local_name(self.class, slot, offset) {
            return name.into();
        }
        let mut next_slot = u16::from(self.method.access & access::STATIC == 0);
        if !is_written {
            if slot < next_slot {
                return "this".into();
            }
            for (number, parameter) in (1..).zip(descriptor::parameters(self.method.descriptor)) {
                next_slot += BasicType::of(parameter).slots();
                if slot < next_slot {
                    return format!("<parameter{number}>");
                }
            }
        }
        format!("<local{slot}>")
    }

    fn member(&self, index: u16) -> Option<MemberRef> {
        self.class.pool.get(index).ok()?.member()
    }
}

fn method_name(method: MemberRef) -> String {
    let parameters: Vec<_> =
        descriptor::parameters(method.descriptor).map(parameter_name).collect();
    format!("{}.{}({})", class_name(method.class), method.name, parameters.join(", "))
}

fn class_name(internal_name: &str) -> String {
    match internal_name {
        "java/lang/Object" => "Object".into(),
        "java/lang/String" => "String".into(),
        _ => internal_name.replace('/', "."),
    }
}

fn parameter_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match BasicType::of(element) {
        BasicType::Reference => descriptor::class_name(element),
        primitive => primitive.keyword(),
    };
    // HotSpot goes by the prefix here, so `StringBuilder` loses its package too.
    let is_short = |simple: &&str| simple.starts_with("Object") || simple.starts_with("String");
    let name = name.strip_prefix("java/lang/").filter(is_short).unwrap_or(name);
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}
