//! A constant pool under construction.

use std::collections::HashMap;

use super::put;
use crate::tag;

/// Each method returns the index of an entry, which it adds if need be.
#[derive(Default)]
pub(super) struct Pool {
    bytes: Vec<u8>,
    last_index: u16,
    indexes: HashMap<Vec<u8>, u16>,
}

impl Pool {
    pub fn utf8(&mut self, text: &str) -> u16 {
        self.utf16(text.encode_utf16())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(name);
        self.pointing_to(tag::CLASS, &[name])
    }

    pub fn string(&mut self, units: &[u16]) -> u16 {
        let text = self.utf16(units.iter().copied());
        self.pointing_to(tag::STRING, &[text])
    }

    pub fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let name_and_type = [self.utf8(name), self.utf8(descriptor)];
        let member = [self.class(class), self.pointing_to(tag::NAME_AND_TYPE, &name_and_type)];
        self.pointing_to(tag, &member)
    }

    pub fn integer(&mut self, value: i32) -> u16 {
        self.intern([&[tag::INTEGER][..], &value.to_be_bytes()].concat())
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        put(out, &[self.last_index + 1]);
        out.extend(&self.bytes);
    }

    fn utf16(&mut self, units: impl Iterator<Item = u16>) -> u16 {
        let mut entry = vec![tag::UTF8, 0, 0];
        for unit in units {
            let low_six = |bits: u16| 0x80 | (bits & 0x3f) as u8;
            match unit {
                1..0x80 => entry.push(unit as u8),
                0 | 0x80..0x800 => entry.extend([0xc0 | (unit >> 6) as u8, low_six(unit)]),
                _ => entry.extend([0xe0 | (unit >> 12) as u8, low_six(unit >> 6), low_six(unit)]),
            }
        }
        let length = u16::try_from(entry.len() - 3).expect("a name fits a pool entry");
        entry[1..3].copy_from_slice(&length.to_be_bytes());
        self.intern(entry)
    }

    fn pointing_to(&mut self, tag: u8, indexes: &[u16]) -> u16 {
        let mut entry = vec![tag];
        put(&mut entry, indexes);
        self.intern(entry)
    }

    fn intern(&mut self, entry: Vec<u8>) -> u16 {
        *self.indexes.entry(entry).or_insert_with_key(|entry| {
            assert!(self.last_index < u16::MAX - 2, "the constant pool is full");
            self.last_index += 1;
            self.bytes.extend(entry);
            self.last_index
        })
    }
}
