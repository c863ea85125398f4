//! Modified UTF-8 (JVMS 4.4.7).

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Text in modified UTF-8, which may hold lone surrogates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JavaText(pub &'static [u8]);

impl JavaText {
    pub fn to_utf16(self) -> Vec<u16> {
        let mut units = Vec::with_capacity(self.0.len());
        for byte in self.0.iter().copied().map(u16::from) {
            match (byte, units.last_mut()) {
                (0x80..0xc0, Some(unit)) => *unit = *unit << 6 | byte & 0x3f,
                (0xc0.., _) => units.push(byte & 0x1f),
                _ => units.push(byte),
            }
        }
        units
    }

    /// `None` if it has a lone surrogate: replacing that could make two names equal.
    pub(crate) fn to_name(self) -> Option<&'static str> {
        str::from_utf8(self.0).ok().or_else(|| self.decode_name())
    }

    /// A name with a NUL or a supplementary character needs a copy, which is made once.
    #[cold]
    fn decode_name(self) -> Option<&'static str> {
        static COPIES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let name = String::from_utf16(&self.to_utf16()).ok()?;
        let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = copies.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
        copies.insert(copy);
        Some(copy)
    }
}
