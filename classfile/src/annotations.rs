//! Annotations that are visible at run time (JVMS 4.7.16).

use crate::attributes::Attributes;
use crate::class_file::{ClassFile, Member};
use crate::error::FormatError;
use crate::pool::Constant;
use crate::reader::Reader;

pub struct Annotation {
    pub descriptor: &'static str,
    /// The elements that are given as a primitive, a string or a class. The last two are a
    /// `Constant::Utf8`, which for a class is its descriptor.
    pub constants: Vec<(&'static str, Constant)>,
}

impl ClassFile {
    /// Those among the attributes of this class, or of one of its members, whatever their retention.
    pub fn annotations(&self, attributes: &Attributes) -> Vec<Annotation> {
        let names = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"];
        let read = |bytes| {
            let mut reader = Reader(bytes);
            let count = reader.u16().unwrap_or(0);
            (0..count).map_while(move |_| self.read_annotation(&mut reader).ok())
        };
        names.into_iter().filter_map(|name| attributes.get(name)).flat_map(read).collect()
    }

    pub fn has_annotation(&self, member: &Member, descriptor: &str) -> bool {
        self.annotations(&member.attributes).iter().any(|it| it.descriptor == descriptor)
    }

    fn read_annotation(&self, reader: &mut Reader) -> Result<Annotation, FormatError> {
        let descriptor = self.pool.name(reader.u16()?)?;
        let mut constants = Vec::new();
        for _ in 0..reader.u16()? {
            let name = self.pool.name(reader.u16()?)?;
            if reader.0.first().is_some_and(|tag| b"BCDFIJSZsc".contains(tag)) {
                reader.u8()?;
                constants.push((name, self.pool.get(reader.u16()?)?));
            } else {
                skip_value(reader)?;
            }
        }
        Ok(Annotation { descriptor, constants })
    }
}

/// Without recursion, as values nest at will.
fn skip_value(reader: &mut Reader) -> Result<(), FormatError> {
    // For each open annotation or array: the values left, and whether they have names.
    let mut open = vec![(1, false)];
    while let Some((left, are_named)) = open.pop() {
        if left == 0 {
            continue;
        }
        open.push((left - 1, are_named));
        if are_named {
            reader.u16()?;
        }
        match (reader.u8()?, reader.u16()?) {
            (b'[', length) => open.push((length, false)),
            (b'@', _) => open.push((reader.u16()?, true)),
            (b'e', _) => _ = reader.u16()?,
            _ => {}
        }
    }
    Ok(())
}
