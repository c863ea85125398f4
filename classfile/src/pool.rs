//! The constant pool. An entry is checked when it is asked for.

use noak::reader::cpool::{Index, Item, MethodKind, TryFromItem};
use noak::reader::{Class, cpool};

use crate::descriptor;
use crate::error::{FormatError, malformed};
use crate::text::JavaText;

#[derive(Debug)]
pub struct ConstantPool {
    /// noak lends its pool only through the class.
    class: Class<'static>,
    size: usize,
}

/// A constant pool entry, with the entries that it points to filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Utf8(JavaText),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    String(JavaText),
    /// An internal name, or the descriptor of an array.
    Class(&'static str),
    Field(MemberRef),
    Method(MemberRef),
    InterfaceMethod(MemberRef),
    NameAndType(&'static str, &'static str),
    /// `kind` is a reference kind of JVMS 5.4.3.5, and `index` is where `member` is in the pool.
    MethodHandle {
        kind: u8,
        index: u16,
        member: MemberRef,
        is_interface: bool,
    },
    MethodType(&'static str),
    Dynamic(DynamicRef),
    InvokeDynamic(DynamicRef),
}

impl Constant {
    /// What a reference to a field or a method names.
    pub fn member(self) -> Option<MemberRef> {
        match self {
            Self::Field(member) | Self::Method(member) | Self::InterfaceMethod(member) => {
                Some(member)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef {
    pub class_index: u16,
    pub class: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef {
    /// An index into the class's bootstrap methods.
    pub bootstrap: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
}

impl ConstantPool {
    pub(crate) fn new(class: Class<'static>, size: usize) -> Self {
        Self { class, size }
    }

    /// One more than the highest index.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn get(&self, index: u16) -> Result<Constant, FormatError> {
        Ok(match self.entry::<Item>(index, "a constant")? {
            Item::Utf8(text) => Constant::Utf8(JavaText(text.content.as_bytes())),
            Item::Integer(number) => Constant::Integer(number.value),
            Item::Float(number) => Constant::Float(number.value),
            Item::Long(number) => Constant::Long(number.value),
            Item::Double(number) => Constant::Double(number.value),
            Item::String(string) => Constant::String(self.text(string.string.as_u16())?),
            Item::Class(_) => Constant::Class(self.class(index)?),
            Item::FieldRef(field) => Constant::Field(self.member(
                field.class,
                field.name_and_type,
                descriptor::check_field,
            )?),
            Item::MethodRef(method) => Constant::Method(self.member(
                method.class,
                method.name_and_type,
                descriptor::check_method,
            )?),
            Item::InterfaceMethodRef(method) => Constant::InterfaceMethod(self.member(
                method.class,
                method.name_and_type,
                descriptor::check_method,
            )?),
            Item::NameAndType(_) => {
                let (name, descriptor) =
                    self.name_and_type(index, |text| match text.starts_with('(') {
                        true => descriptor::check_method(text),
                        false => descriptor::check_field(text),
                    })?;
                Constant::NameAndType(name, descriptor)
            }
            Item::MethodHandle(handle) => self.method_handle(handle)?,
            Item::MethodType(method_type) => {
                let text = self.name(method_type.descriptor.as_u16())?;
                descriptor::check_method(text)?;
                Constant::MethodType(text)
            }
            Item::Dynamic(site) => {
                let (name, descriptor) =
                    self.name_and_type(site.name_and_type.as_u16(), descriptor::check_field)?;
                Constant::Dynamic(DynamicRef {
                    bootstrap: site.bootstrap_method_attr,
                    name,
                    descriptor,
                })
            }
            Item::InvokeDynamic(site) => {
                let (name, descriptor) =
                    self.name_and_type(site.name_and_type.as_u16(), descriptor::check_method)?;
                Constant::InvokeDynamic(DynamicRef {
                    bootstrap: site.bootstrap_method_attr,
                    name,
                    descriptor,
                })
            }
            Item::Module(_) | Item::Package(_) => return Err(not_a(index, "a constant")),
        })
    }

    /// A `Utf8` entry.
    pub fn text(&self, index: u16) -> Result<JavaText, FormatError> {
        Ok(JavaText(self.entry::<cpool::Utf8>(index, "text")?.content.as_bytes()))
    }

    /// A `Utf8` entry that holds a name or a descriptor.
    pub fn name(&self, index: u16) -> Result<&'static str, FormatError> {
        let name = self.text(index)?.to_name();
        name.ok_or_else(|| {
            malformed!("the name at constant pool index {index} has a lone surrogate")
        })
    }

    /// A `Class` entry: an internal name, or the descriptor of an array.
    pub fn class(&self, index: u16) -> Result<&'static str, FormatError> {
        let name = self.name(self.entry::<cpool::Class>(index, "a class")?.name.as_u16())?;
        descriptor::check_class(name)?;
        Ok(name)
    }

    fn member(
        &self,
        class: Index<cpool::Class>,
        name_and_type: Index<cpool::NameAndType>,
        check: DescriptorCheck,
    ) -> Result<MemberRef, FormatError> {
        let class_index = class.as_u16();
        let (name, descriptor) = self.name_and_type(name_and_type.as_u16(), check)?;
        Ok(MemberRef { class_index, class: self.class(class_index)?, name, descriptor })
    }

    fn name_and_type(
        &self,
        index: u16,
        check: DescriptorCheck,
    ) -> Result<(&'static str, &'static str), FormatError> {
        let pair = self.entry::<cpool::NameAndType>(index, "a name and type")?;
        let descriptor = self.name(pair.descriptor.as_u16())?;
        check(descriptor)?;
        Ok((self.name(pair.name.as_u16())?, descriptor))
    }

    fn method_handle(&self, handle: &cpool::MethodHandle) -> Result<Constant, FormatError> {
        use MethodKind::*;
        let index = handle.reference.as_u16();
        // The tag is checked first, or a handle that points to itself would recurse.
        let fits = matches!(
            (handle.kind, self.entry::<Item>(index, "a member")?),
            (GetField | GetStatic | PutField | PutStatic, Item::FieldRef(_))
                | (
                    InvokeVirtual | InvokeStatic | InvokeSpecial | NewInvokeSpecial,
                    Item::MethodRef(_)
                )
                | (InvokeStatic | InvokeSpecial | InvokeInterface, Item::InterfaceMethodRef(_))
        );
        let (member, is_interface) = match fits.then(|| self.get(index)).transpose()? {
            Some(Constant::Field(member) | Constant::Method(member)) => (member, false),
            Some(Constant::InterfaceMethod(member)) => (member, true),
            _ => return Err(not_a(index, "a member that suits its method handle")),
        };
        Ok(Constant::MethodHandle { kind: handle.kind as u8 + 1, index, member, is_interface })
    }

    fn entry<T: TryFromItem<'static>>(
        &self,
        index: u16,
        expected: &str,
    ) -> Result<&T, FormatError> {
        Index::new(index)
            .and_then(|at| self.class.pool().get(at))
            .map_err(|_| not_a(index, expected))
    }
}

type DescriptorCheck = fn(&str) -> Result<(), FormatError>;

#[cold]
fn not_a(index: u16, expected: &str) -> FormatError {
    malformed!("constant pool index {index} does not hold {expected}")
}
