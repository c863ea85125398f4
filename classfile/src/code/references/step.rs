//! What each instruction needs of the types in a frame, and what it makes of them.

use smallvec::SmallVec;

use super::frame::Frame;
use super::types::{Kinship, Name, Type};
use crate::class_file::{ClassFile, Member};
use crate::code::bytecode::Bytecode;
use crate::code::{CallKind, Kind};
use crate::descriptor::{self, BasicType};
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;
use crate::pool::{Constant, MemberRef};

type Checked<T = ()> = Result<T, FormatError>;

pub(super) struct Context<'a> {
    pub class: &'a ClassFile,
    pub method: &'a Member,
    pub code: &'a Bytecode,
    pub kinship: &'a dyn Fn(&str) -> Option<Kinship>,
}

impl Context<'_> {
    /// Says whether the locals may have changed.
    pub fn step(&self, position: usize, frame: &mut Frame) -> Checked<bool> {
        match self.code.instructions[position] {
            Instruction::Store(kind, first) => {
                for slot in usize::from(first)..usize::from(first) + kind.slots() {
                    *frame.local(slot)? = frame.pop()?;
                }
            }
            Instruction::New(_) => {
                // The object of an earlier round must not pass as constructed with this one.
                let new = Type::New(position as u32);
                frame.replace(&new, &Type::Other);
                frame.push(new);
            }
            Instruction::Invoke(kind, index) => return self.invoke(kind, index, frame),
            ref other => return self.step_on_stack(other, frame).map(|()| false),
        }
        Ok(true)
    }

    pub fn require(&self, value: &Type, wanted: Name) -> Checked {
        match constructed(value)?.iter().find(|name| !name.fits(wanted, self.kinship)) {
            Some(name) => Err(unverifiable!("a value of {name} is used as one of {wanted}")),
            None => Ok(()),
        }
    }

    fn step_on_stack(&self, instruction: &Instruction, frame: &mut Frame) -> Checked {
        use Instruction::*;
        match *instruction {
            Push(Kind::Reference, _) => frame.push(Type::Null),
            Load(Kind::Reference, slot) => {
                let value = frame.local(slot.into())?.clone();
                frame.push(value);
            }
            Push(kind, _) | Load(kind, _) => frame.push_numbers(kind.slots()),
            LoadConstant { index, is_wide } => frame.push_described(self.constant(index, is_wide)?),
            Pop { slots } => frame.discard(slots.into())?,
            Dup { slots, under } => frame.duplicate(slots.into(), under.into())?,
            Swap => frame.duplicate(1, 1).and_then(|()| frame.discard(1))?,
            Binary(op) => {
                let [left, right, result] = op.kinds().map(Kind::slots);
                frame.discard(left + right)?;
                frame.push_numbers(result);
            }
            Unary(op) => {
                let [operand, result] = op.kinds().map(Kind::slots);
                frame.discard(operand)?;
                frame.push_numbers(result);
            }
            If { with_zero, .. } => frame.discard(if with_zero { 1 } else { 2 })?,
            Switch(_) | MonitorEnter | MonitorExit => frame.discard(1)?,
            Return(_) if frame.owes_construction => {
                return Err(unverifiable!("the constructor can return before it calls another"));
            }
            Return(_) => self.take(descriptor::return_type(self.method.descriptor), frame)?,
            Throw => self.require(&frame.pop()?, Name::THROWABLE)?,
            GetStatic(index) => frame.push_described(self.member(index)?.descriptor),
            PutStatic(index) => self.take(self.member(index)?.descriptor, frame)?,
            GetField(index) => {
                let field = self.member(index)?;
                self.require(&frame.pop()?, Name::of_class(field.class))?;
                frame.push_described(field.descriptor);
            }
            PutField(index) => self.put_field(self.member(index)?, frame)?,
            CheckCast(index) => {
                constructed(&frame.pop()?)?;
                frame.push(Type::Of(self.name(index)?));
            }
            InstanceOf(_) => {
                constructed(&frame.pop()?)?;
                frame.push_numbers(1);
            }
            ref other => self.step_on_array(other, frame)?,
        }
        Ok(())
    }

    fn step_on_array(&self, instruction: &Instruction, frame: &mut Frame) -> Checked {
        use Instruction::*;
        let (lengths, made) = match *instruction {
            NewPrimitiveArray(element) => (1, Name::array_of(element)),
            NewReferenceArray(index) => (1, self.name(index)?.array()),
            NewMultiArray { index, dimensions } => (dimensions, self.name(index)?),
            ArrayLoad(element) => {
                let array = self.take_array_and_index(element, frame)?;
                let components = constructed(&array)?.iter().map(|name| name.component());
                match element {
                    BasicType::Reference => frame.push(Type::one_of(components)),
                    _ => frame.push_described(element.descriptor()),
                }
                return Ok(());
            }
            ArrayStore(element) => {
                self.take(element.descriptor(), frame)?;
                return self.take_array_and_index(element, frame).map(drop);
            }
            ArrayLength => {
                if let Some(name) = constructed(&frame.pop()?)?.iter().find(|it| !it.is_array()) {
                    return Err(unverifiable!("a value of {name} is used as an array"));
                }
                frame.push_numbers(1);
                return Ok(());
            }
            // The rest touch no reference.
            _ => return Ok(()),
        };
        frame.discard(lengths.into())?;
        frame.push(Type::Of(made));
        Ok(())
    }

    fn take_array_and_index(&self, element: BasicType, frame: &mut Frame) -> Checked<Type> {
        frame.discard(1)?;
        let array = frame.pop()?;
        for &name in constructed(&array)? {
            // One instruction serves bytes and booleans.
            if element != BasicType::Byte || name != Name::array_of(BasicType::Boolean) {
                self.require(&Type::Of(name), Name::array_of(element))?;
            }
        }
        Ok(array)
    }

    fn put_field(&self, field: MemberRef, frame: &mut Frame) -> Checked {
        self.take(field.descriptor, frame)?;
        match frame.pop()? {
            Type::NewThis if field.class == self.class.name => Ok(()),
            object => self.require(&object, Name::of_class(field.class)),
        }
    }

    /// Says whether it is a constructor that is called.
    fn invoke(&self, kind: CallKind, index: u16, frame: &mut Frame) -> Checked<bool> {
        let (signature, method) = match self.class.pool.get(index)? {
            Constant::InvokeDynamic(site) => (site.descriptor, None),
            _ => self.member(index).map(|method| (method.descriptor, Some(method)))?,
        };
        let parameters: SmallVec<[_; 8]> = descriptor::parameters(signature).collect();
        parameters.into_iter().rev().try_for_each(|parameter| self.take(parameter, frame))?;
        if let Some(method) = method.filter(|_| kind != CallKind::Static) {
            let receiver = frame.pop()?;
            if method.name == "<init>" {
                return self.construct(&receiver, method.class, frame).map(|()| true);
            }
            self.require(&receiver, Name::of_class(method.class))?;
            if kind == CallKind::Special {
                self.require(&receiver, Name::plain(self.class.name))?;
            }
        }
        frame.push_described(descriptor::return_type(signature));
        Ok(false)
    }

    fn construct(&self, receiver: &Type, owner: &str, frame: &mut Frame) -> Checked {
        let made = match *receiver {
            Type::NewThis if owner == self.class.name || Some(owner) == self.class.super_name => {
                frame.owes_construction = false;
                Some(self.class.name)
            }
            Type::New(position) => match self.code.instructions[position as usize] {
                Instruction::New(index) => {
                    Some(self.class.pool.class(index)?).filter(|&name| name == owner)
                }
                _ => None,
            },
            _ => None,
        };
        let made = made.ok_or_else(|| {
            let owner = owner.replace('/', ".");
            unverifiable!("a constructor of {owner} is called on what is no new object of it")
        })?;
        frame.replace(receiver, &Type::Of(Name::plain(made)));
        Ok(())
    }

    /// Pops a value of a field or return descriptor.
    fn take(&self, text: &'static str, frame: &mut Frame) -> Checked {
        match Type::of_descriptor(text) {
            Type::Of(wanted) => self.require(&frame.pop()?, wanted),
            _ => frame.discard(BasicType::of(text).slots().into()),
        }
    }

    /// The descriptor of a constant, as far as it matters here.
    fn constant(&self, index: u16, is_wide: bool) -> Checked<&'static str> {
        Ok(match self.class.pool.get(index)? {
            Constant::String(_) => "Ljava/lang/String;",
            Constant::Class(_) => "Ljava/lang/Class;",
            Constant::MethodType(_) => "Ljava/lang/invoke/MethodType;",
            Constant::MethodHandle { .. } => "Ljava/lang/invoke/MethodHandle;",
            Constant::Dynamic(site) => site.descriptor,
            _ if is_wide => "J",
            _ => "I",
        })
    }

    fn member(&self, index: u16) -> Checked<MemberRef> {
        let member = self.class.pool.get(index)?.member();
        member.ok_or_else(|| unverifiable!("constant pool entry {index} is not a member"))
    }

    fn name(&self, index: u16) -> Checked<Name> {
        self.class.pool.class(index).map(Name::of_class)
    }
}

fn constructed(value: &Type) -> Checked<&[Name]> {
    value.names().ok_or_else(|| unverifiable!("an object can be used before it is constructed"))
}
