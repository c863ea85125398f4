//! Attributes, which are decoded on demand. A damaged one that only informs counts as absent.

use noak::reader::{Attribute, DecodeMany};
use smallvec::SmallVec;

use crate::error::malformed;
use crate::{ClassFile, Constant, ConstantPool, FormatError, JavaText, Member, Reader};

/// The undecoded attributes of a class or member.
#[derive(Debug, Default)]
pub struct Attributes(SmallVec<[(JavaText, &'static [u8]); 2]>);

pub(crate) type RawAttributes = DecodeMany<'static, Attribute<'static>, u16>;

impl Attributes {
    pub(crate) fn read(pool: &ConstantPool, raw: RawAttributes) -> Result<Self, FormatError> {
        let mut attributes = Self::default();
        for attribute in raw {
            let attribute = attribute?;
            attributes.0.push((pool.text(attribute.name().as_u16())?, attribute.content()));
        }
        Ok(attributes)
    }

    /// Reads a count and that many attributes, as found in `Code` and `Record`.
    pub fn read_nested(pool: &ConstantPool, reader: &mut Reader) -> Result<Self, FormatError> {
        let mut attributes = Self::default();
        for _ in 0..reader.u16()? {
            let (name, length) = (pool.text(reader.u16()?)?, reader.u32()?);
            attributes.0.push((name, reader.bytes(length as usize)?));
        }
        Ok(attributes)
    }

    /// The content of the attribute, without its name and length.
    pub fn get(&self, name: &str) -> Option<&'static [u8]> {
        self.all(name).next()
    }

    /// The content of each attribute with this name.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &'static [u8]> {
        self.0.iter().filter(move |(known, _)| known.0 == name.as_bytes()).map(|entry| entry.1)
    }

    /// The pool index that is an attribute's whole content.
    fn index(&self, name: &str) -> Option<u16> {
        Reader(self.get(name)?).u16().ok()
    }
}

/// Pool indexes of a bootstrap method's handle and static arguments.
#[derive(Clone, Debug)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

impl ClassFile {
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
}
