//! Strings, and the intern table.

use super::Vm;
use crate::program::{Literal, string_content};
use crate::value::{Ref, Value};

impl Vm {
    pub fn new_string(&mut self, text: &str) -> Ref {
        self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// A `String[]`.
    pub fn new_strings(&mut self, texts: &[String]) -> Ref {
        let strings: Vec<Ref> = texts.iter().map(|text| self.new_string(text)).collect();
        self.new_reference_array(self.program.core().string, &strings)
    }

    pub fn new_string_utf16(&mut self, text: &[u16]) -> Ref {
        let core = self.program.core();
        let (bytes, coder) = string_content(text);
        let (value, string) = (self.new_byte_array(&bytes), self.allocate(core.string));
        self.raw_write(string, core.string_value, value.to_register());
        self.raw_write(string, core.string_coder, coder.into());
        string
    }

    /// The interned string with this text, as a literal would give it. Making it changes no state.
    pub fn literal(&mut self, text: &str) -> Ref {
        self.literal_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn literal_utf16(&mut self, text: &[u16]) -> Ref {
        let string = self.program.literal(text, !self.has_branched());
        self.adopt(string)
    }

    /// The text of a string that is not null. A lone surrogate becomes U+FFFD.
    pub fn text(&self, string: Ref) -> String {
        String::from_utf16_lossy(&self.text_utf16(string))
    }

    pub fn text_utf16(&self, string: Ref) -> Vec<u16> {
        self.text_utf16_up_to(string, usize::MAX)
    }

    /// At most so many units from its start.
    pub fn text_utf16_up_to(&self, string: Ref, units: usize) -> Vec<u16> {
        let core = self.program.core();
        let value = Ref::from_register(self.raw_read(string, core.string_value));
        // `Unsafe.allocateInstance` makes a string without any.
        let bytes = if value.is_null() { &[] } else { self.raw_bytes(value) };
        if self.raw_read(string, core.string_coder) == 0 {
            bytes.iter().take(units).map(|&byte| u16::from(byte)).collect()
        } else {
            bytes
                .chunks_exact(2)
                .take(units)
                .map(|unit| u16::from_le_bytes([unit[0], unit[1]]))
                .collect()
        }
    }

    /// `String.intern`, if its result is the same in every execution: the text was interned before
    /// they branched.
    pub fn intern_early(&mut self, string: Ref) -> Option<Ref> {
        let text = self.text_utf16(string);
        let known = self.program.constants.lock().literals.get(&text[..]).copied();
        if !self.has_branched() && known.is_none() {
            let literal = Literal { string, is_early: true };
            self.program.constants.lock().literals.insert(text.into(), literal);
            self.state.base.pinned.push(string);
            return Some(string);
        }
        let is_early = !self.has_branched() || known.is_some_and(|literal| literal.is_early);
        is_early.then(|| self.literal_utf16(&text))
    }
}
