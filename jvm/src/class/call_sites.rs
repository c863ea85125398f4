//! Leads from a class that is generated for a call site back to that site.

use std::fmt;

use super::{Class, Origin};
use crate::{CodePlace, Vm};

/// A class named `Host$$Purpose$N` serves the call site whose method and offset make up `N`.
pub(crate) struct SiteName<'a> {
    pub host: &'a str,
    pub purpose: &'a str,
    pub method_slot: usize,
    pub offset: u16,
}

impl<'a> SiteName<'a> {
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
    pub(crate) fn is_generated_for_user(&self) -> bool {
        matches!(self.origin, Origin::Generated { host, .. } if host.is_user_code)
    }

    fn call_site(&self) -> Option<CodePlace> {
        let Origin::Generated { host, .. } = self.origin else { return None };
        let SiteName { method_slot, offset, .. } = SiteName::parse(self.name)?;
        Some(CodePlace { method: host.methods().get(method_slot)?, bytecode_offset: offset })
    }
}

impl Vm {
    /// Where the user wrote the method reference that the running thread is in, if it has no frame
    /// of the user's for a report to point to.
    pub(crate) fn bare_method_reference(&self) -> Option<CodePlace> {
        let classes = || self.frames().map(|place| place.method.class);
        if classes().any(|class| class.is_user_code) {
            return None;
        }
        classes().find(|class| class.is_generated_for_user())?.call_site()
    }
}
