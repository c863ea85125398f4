//! A parsed class file.

use noak::AccessFlags;
use noak::reader::{Class, cpool};

use crate::access;
use crate::attributes::{Attributes, RawAttributes};
use crate::descriptor;
use crate::error::{FormatError, malformed};
use crate::instruction::InstructionFilter;
use crate::pool::{Constant, ConstantPool};
use crate::reader::Reader;

/// A class file whose structure, names and descriptors have been checked.
///
/// Names are in internal form (`java/lang/Object`).
#[derive(Debug)]
pub struct ClassFile {
    pub bytes: &'static [u8],
    pub major_version: u16,
    pub minor_version: u16,
    pub access: u16,
    pub name: &'static str,
    pub super_name: Option<&'static str>,
    pub interfaces: Vec<&'static str>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Attributes,
    pub pool: ConstantPool,
    pub(crate) filter: InstructionFilter,
}

/// A field or a method.
#[derive(Debug)]
pub struct Member {
    pub access: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub attributes: Attributes,
}

/// Pool indexes of a bootstrap method's handle and static arguments.
#[derive(Clone, Debug)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

impl ClassFile {
    /// Whether the version is too new is for the caller to say, who knows the JDK.
    pub fn parse(bytes: &'static [u8]) -> Result<Self, FormatError> {
        Self::parse_with_filter(bytes, |_, _| {})
    }

    /// The same, for a class whose methods pass through `filter` whenever they are decoded.
    pub fn parse_with_filter(
        bytes: &'static [u8],
        filter: InstructionFilter,
    ) -> Result<Self, FormatError> {
        if !bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) {
            return Err(malformed!("not a class file: it does not start with 0xCAFEBABE"));
        }
        let raw = Class::new(bytes)?;
        let version = raw.version();
        if version.major < 45 {
            return Err(malformed!("there is no class file version {}", version.major));
        }
        if raw.buffer_size() != bytes.len() {
            return Err(malformed!("extra bytes at the end of the class file"));
        }
        let (access, this_class, super_class) =
            (raw.access_flags().bits(), raw.this_class(), raw.super_class());
        let (interfaces, fields, methods, attributes) =
            (raw.interfaces(), raw.fields(), raw.methods(), raw.attributes());
        let pool = ConstantPool::new(raw, u16::from_be_bytes([bytes[8], bytes[9]]).into());

        let mut class = Self {
            bytes,
            major_version: version.major,
            minor_version: version.minor,
            access,
            name: declared_class(&pool, this_class)?,
            super_name: super_class.map(|index| declared_class(&pool, index)).transpose()?,
            interfaces: interfaces
                .iter()
                .map(|index| declared_class(&pool, index?))
                .collect::<Result<_, _>>()?,
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Attributes::read(&pool, attributes)?,
            pool,
            filter,
        };
        if class.super_name.is_none()
            && class.name != "java/lang/Object"
            && access & access::MODULE == 0
        {
            return Err(malformed!("class {} has no superclass", class.name));
        }
        for raw in fields {
            let raw = raw?;
            let field =
                class.member(raw.access_flags(), raw.name(), raw.descriptor(), raw.attributes())?;
            class.check_field(&field)?;
            class.fields.push(field);
        }
        for raw in methods {
            let raw = raw?;
            let mut method =
                class.member(raw.access_flags(), raw.name(), raw.descriptor(), raw.attributes())?;
            if method.name == "<clinit>" {
                // The flags of a class initialiser are ignored (JVMS 4.6).
                method.access = access::STATIC;
            }
            check_method(&method)?;
            class.methods.push(method);
        }
        Ok(class)
    }

    pub fn source_file(&self) -> Option<&'static str> {
        self.pool.name(self.attributes.index("SourceFile")?).ok()
    }

    pub fn nest_host(&self) -> Option<&'static str> {
        self.pool.class(self.attributes.index("NestHost")?).ok()
    }

    pub fn nest_members(&self) -> Vec<&'static str> {
        self.class_list("NestMembers").unwrap_or_default()
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<&'static str>> {
        self.class_list("PermittedSubclasses")
    }

    fn class_list(&self, attribute: &str) -> Option<Vec<&'static str>> {
        let indexes = Reader(self.attributes.get(attribute)?).table().ok()?;
        indexes.map(|[index]| self.pool.class(index).ok()).collect()
    }

    pub fn bootstrap_method(&self, index: u16) -> Result<BootstrapMethod, FormatError> {
        let mut reader = Reader(self.attributes.get("BootstrapMethods").unwrap_or(&[0, 0]));
        for position in 0..reader.u16()? {
            let (handle, arguments) = (reader.u16()?, reader.table::<1>()?);
            if position == index {
                return Ok(BootstrapMethod { handle, arguments: arguments.flatten().collect() });
            }
        }
        Err(malformed!("class {} has no bootstrap method {index}", self.name))
    }

    /// The `ConstantValue` of a field. That of a static field has the field's type.
    pub fn constant_value(&self, field: &Member) -> Option<Constant> {
        self.pool.get(field.attributes.index("ConstantValue")?).ok()
    }

    fn member(
        &self,
        access: AccessFlags,
        name: cpool::Index<cpool::Utf8>,
        descriptor: cpool::Index<cpool::Utf8>,
        attributes: RawAttributes,
    ) -> Result<Member, FormatError> {
        let name = self.pool.name(name.as_u16())?;
        if name.is_empty() || name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/')) {
            return Err(malformed!("illegal field or method name {name:?}"));
        }
        Ok(Member {
            access: access.bits(),
            name,
            descriptor: self.pool.name(descriptor.as_u16())?,
            attributes: Attributes::read(&self.pool, attributes)?,
        })
    }

    fn check_field(&self, field: &Member) -> Result<(), FormatError> {
        descriptor::check_field(field.descriptor)?;
        if field.access & access::STATIC == 0 || field.attributes.get("ConstantValue").is_none() {
            return Ok(());
        }
        match (self.constant_value(field), field.descriptor) {
            (Some(Constant::Integer(_)), "Z" | "B" | "C" | "S" | "I")
            | (Some(Constant::Long(_)), "J")
            | (Some(Constant::Float(_)), "F")
            | (Some(Constant::Double(_)), "D")
            | (Some(Constant::String(_)), "Ljava/lang/String;") => Ok(()),
            _ => {
                Err(malformed!("the constant value of field {} does not have its type", field.name))
            }
        }
    }
}

fn check_method(method: &Member) -> Result<(), FormatError> {
    descriptor::check_method(method.descriptor)?;
    let needs_code = method.access & (access::ABSTRACT | access::NATIVE) == 0;
    match (needs_code, method.attributes.get("Code")) {
        (true, None) => Err(malformed!("method {} has no code", method.name)),
        (false, Some(_)) => Err(malformed!("abstract or native method {} has code", method.name)),
        _ => Ok(()),
    }
}

/// The class itself or one of its supertypes.
fn declared_class(
    pool: &ConstantPool,
    index: cpool::Index<cpool::Class>,
) -> Result<&'static str, FormatError> {
    match pool.class(index.as_u16())? {
        array if array.starts_with('[') => {
            Err(malformed!("array type {array} cannot be declared or extended"))
        }
        name => Ok(name),
    }
}
