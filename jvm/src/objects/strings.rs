//! Strings, and the intern table.

use crate::program::{Literal, string_content};
use crate::{Outcome, Ref, Value, Vm};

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
        self.write_field(string, core.string_value, value.to_register());
        self.write_field(string, core.string_coder, coder.into());
        string
    }

    /// The interned string with this text, as a literal would give it. Making it changes no state.
    pub fn literal(&mut self, text: &str) -> Ref {
        self.literal_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn literal_utf16(&mut self, text: &[u16]) -> Ref {
        let string = self.program.literal(text, self.is_prefix);
        self.adopt(string)
    }

    /// The text of a string that is not null. A lone surrogate becomes U+FFFD.
    pub fn text(&self, string: Ref) -> String {
        String::from_utf16_lossy(&self.text_utf16(string))
    }

    pub fn text_utf16(&self, string: Ref) -> Vec<u16> {
        let core = self.program.core();
        let value = Ref::from_register(self.read_field(string, core.string_value));
        // `Unsafe.allocateInstance` makes a string without any.
        let bytes = if value.is_null() { &[] } else { self.array_bytes(value) };
        if self.read_field(string, core.string_coder) == 0 {
            bytes.iter().map(|&byte| u16::from(byte)).collect()
        } else {
            bytes.chunks_exact(2).map(|unit| u16::from_le_bytes([unit[0], unit[1]])).collect()
        }
    }

    /// `String.intern`.
    pub fn intern(&mut self, string: Ref) -> Outcome<Ref> {
        let text = self.text_utf16(string);
        let known = self.program.constants.lock().literals.get(&text[..]).copied();
        if self.is_prefix && known.is_none() {
            let literal = Literal { string, is_early: true };
            self.program.constants.lock().literals.insert(text.into(), literal);
            self.pinned.push(string);
            return Ok(string);
        }
        let is_early = known.is_some_and(|literal| literal.is_early);
        // A test shares the literals with the other tests, so only its search can keep a table.
        if !self.is_prefix && !is_early && self.stack.top().body.method.class.is_user_code {
            self.end_prefix()?;
        }
        if !self.is_searching() || is_early {
            return Ok(self.literal_utf16(&text));
        }
        // From here the table is part of the state. The JDK never asks whether its own string won,
        // so it is given the literal.
        let key = format!("interned {text:?}");
        let is_system = self.stack.top().body.method.class.is_system;
        if is_system || !self.may_intern(&text) {
            return Ok(self.literal_utf16(&text));
        }
        self.visible_step()?;
        if self.table_get(&key).is_null() {
            self.table_put(&key, string);
        }
        Ok(self.table_get(&key))
    }
}
