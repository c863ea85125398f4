//! Attributes, which are decoded on demand. A damaged one that only informs counts as absent.

use noak::reader::{Attribute, DecodeMany};
use smallvec::SmallVec;

use crate::error::FormatError;
use crate::pool::ConstantPool;
use crate::reader::Reader;
use crate::text::JavaText;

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
    pub(crate) fn index(&self, name: &str) -> Option<u16> {
        Reader(self.get(name)?).u16().ok()
    }
}
