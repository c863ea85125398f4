//! Leads from a class that is generated for a call site back to that site.

use std::fmt;

use super::place::CodePlace;
use super::{Class, Origin};

/// A class named `Host$$Purpose$N` serves the call site whose method and offset make up `N`.
pub struct SiteName<'a> {
    pub host: &'a str,
    pub purpose: &'a str,
    pub method_slot: usize,
    pub offset: u16,
}

impl<'a> SiteName<'a> {
    /// The purpose of a class that only surrounds a call of its host's, and is none of the user's doing.
    pub const WRAPPER: &'static str = "Wrapper";

    pub fn parse(class: &'a str) -> Option<Self> {
        let (prefix, number) = class.rsplit_once('$')?;
        let ((host, purpose), number) = (prefix.rsplit_once("$$")?, number.parse::<u32>().ok()?);
        Some(Self { host, purpose, method_slot: (number >> 16) as usize, offset: number as u16 })
    }
}

impl fmt::Display for SiteName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.method_slot << 16 | usize::from(self.offset);
        write!(out, "{}$${}${number}", self.host, self.purpose)
    }
}

impl Class {
    /// A method reference such as `list::add` has no frame but a generated one.
    pub fn is_generated_for_user(&self) -> bool {
        matches!(self.origin, Origin::Generated { host, .. } if host.is_user_code)
            && SiteName::parse(self.name).is_none_or(|it| it.purpose != SiteName::WRAPPER)
    }

    pub(crate) fn call_site(&self) -> Option<CodePlace> {
        let Origin::Generated { host, .. } = self.origin else { return None };
        let SiteName { method_slot, offset, .. } = SiteName::parse(self.name)?;
        Some(CodePlace { method: host.methods().get(method_slot)?, bytecode_offset: offset })
    }
}
