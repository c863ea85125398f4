//! The `Code` attribute of a method (JVMS 4.7.3).

use crate::attributes::Attributes;
use crate::class_file::{ClassFile, Member};
use crate::error::{FormatError, malformed};
use crate::reader::Reader;

pub(super) struct Body {
    pub max_locals: u16,
    pub bytecode: &'static [u8],
    /// At the exception table, which the attributes follow.
    rest: Reader,
}

impl Body {
    pub fn of(method: &Member) -> Result<Self, FormatError> {
        let content = method.attributes.get("Code");
        let mut rest = Reader(content.ok_or_else(|| malformed!("the method has no code"))?);
        let (_max_stack, max_locals, length) = (rest.u16()?, rest.u16()?, rest.u32()?);
        if !(1..=0xffff).contains(&length) {
            return Err(malformed!("illegal code length {length}"));
        }
        Ok(Self { max_locals, bytecode: rest.bytes(length as usize)?, rest })
    }

    /// Rows of start, end, target and the pool index of the class that is caught.
    pub fn exception_table(&self) -> Result<impl Iterator<Item = [u16; 4]>, FormatError> {
        self.rest.clone().table()
    }

    /// The name in the source of the local in `slot` at a bytecode offset.
    pub fn local_name(&self, class: &ClassFile, slot: u16, offset: u16) -> Option<&'static str> {
        let mut found = None;
        let consider = |[start, length, name, _descriptor, its_slot]: [u16; 5]| {
            if its_slot == slot && offset.checked_sub(start).is_some_and(|past| past < length) {
                found.get_or_insert(name);
            }
        };
        self.debug_rows(class, "LocalVariableTable", consider).ok()?;
        class.pool.name(found?).ok()
    }

    /// The source line of each of some bytecode offsets.
    pub fn lines(&self, class: &ClassFile, offsets: &[u16]) -> Vec<Option<u16>> {
        let mut rows = Vec::<[u16; 2]>::new();
        // A damaged table only costs the lines.
        let _ = self.debug_rows(class, "LineNumberTable", |row| rows.push(row));
        rows.sort_by_key(|row| row[0]);
        let line = |&offset: &u16| rows[..rows.partition_point(|row| row[0] <= offset)].last();
        offsets.iter().map(line).map(|row| Some(row?[1])).collect()
    }

    /// Visits the rows of a debugging table, which may be spread over several attributes.
    pub fn debug_rows<const N: usize>(
        &self,
        class: &ClassFile,
        name: &str,
        mut visit: impl FnMut([u16; N]),
    ) -> Result<(), FormatError> {
        let mut reader = self.rest;
        let _exception_table = reader.table::<4>()?;
        for content in Attributes::read_nested(&class.pool, &mut reader)?.all(name) {
            Reader(content).table()?.for_each(&mut visit);
        }
        Ok(())
    }
}

/// Every source line that a method has code for.
pub fn line_numbers(class: &ClassFile, method: &Member) -> Vec<u16> {
    let mut lines = Vec::new();
    if let Ok(body) = Body::of(method) {
        let _ = body.debug_rows(class, "LineNumberTable", |[_, line]| lines.push(line));
    }
    lines
}

/// The source line of a bytecode offset.
pub fn line_number(class: &ClassFile, method: &Member, bytecode_offset: u16) -> Option<u16> {
    let mut best: Option<[u16; 2]> = None;
    let consider = |row @ [start, _]: [u16; 2]| {
        // Of rows with one start, HotSpot takes the first if it is the offset, else the last.
        let is_better = best.is_none_or(|[known, _]| known <= start && known != bytecode_offset);
        if start <= bytecode_offset && is_better {
            best = Some(row);
        }
    };
    Body::of(method).ok()?.debug_rows(class, "LineNumberTable", consider).ok()?;
    best.map(|[_, line]| line)
}
