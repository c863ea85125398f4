//! The local variables that a debugger can show.

use std::ops::Range;

use super::body::Body;
use super::{Code, Reg};
use crate::class_file::{ClassFile, Member};

/// A row of the `LocalVariableTable` (JVMS 4.7.13).
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: &'static str,
    pub descriptor: &'static str,
    /// The bytecode offsets at which it has a value.
    pub scope: Range<u32>,
    pub register: Reg,
}

impl Code {
    /// The variables of the method that this code was translated from, by slot. There are none if
    /// the class was compiled without `-g`, or its table is damaged.
    pub fn variables(&self, class: &ClassFile, method: &Member) -> Vec<Variable> {
        let mut rows = Vec::<[u16; 5]>::new();
        let _ = Body::of(method)
            .and_then(|body| body.debug_rows(class, "LocalVariableTable", |row| rows.push(row)));
        rows.sort_by_key(|&[start, .., slot]| (slot, start));
        let variable = |[start, length, name, descriptor, slot]: [u16; 5]| {
            Some(Variable {
                name: class.pool.name(name).ok()?,
                descriptor: (class.pool.name(descriptor).ok())
                    .filter(|it| crate::descriptor::check_field(it).is_ok())?,
                scope: start.into()..u32::from(start) + u32::from(length),
                register: (*self.local_registers.get(usize::from(slot))?)?,
            })
        };
        rows.into_iter().filter_map(variable).collect()
    }
}
