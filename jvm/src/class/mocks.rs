//! The subclasses that Mockito makes. On HotSpot it would rewrite the mocked class instead, so here
//! they may extend a final class and override final methods.

use classfile::access;

use super::{Class, Origin};
use crate::{Launch, MethodRef, Vm};

/// Whether a class of this name is a mock, or helps one.
pub(crate) fn is_mock_name(name: &str) -> bool {
    name.contains("$MockitoMock$")
}

pub(crate) fn may_have_mocks(launch: &Launch) -> bool {
    matches!(launch.class_path.find_class("org/mockito/Mockito"), Ok(Some(_)))
}

impl Class {
    pub fn is_mock(&self) -> bool {
        matches!(self.origin, Origin::Defined) && is_mock_name(self.name)
    }
}

impl Vm {
    /// Whether a virtual call of the method runs that very method, whatever its receiver.
    pub fn is_never_overridden(&self, method: MethodRef) -> bool {
        let is_final = (method.access | method.class.access) & access::FINAL != 0;
        let core = self.program.core();
        let is_never_mocked =
            !self.program.may_have_mocks || [core.object, core.string].contains(&method.class);
        method.is_private() || is_final && is_never_mocked
    }
}
