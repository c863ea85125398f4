//! Takes out the probes that JaCoCo's instrumentation has put in.
//!
//! They are writes without a lock to one array for each class. So they would be races, and would
//! tell states apart by the code that has run on the way there.

use classfile::code::Instruction::{self, *};
use classfile::code::Kind::Reference;
use classfile::{Constant, ConstantPool};

/// The longest way to fetch the array, which is that of an interface's initialiser.
const MAX_PROLOGUE: usize = 7;

/// A method begins by fetching the array into a local of its own, and uses that only for probes.
pub fn remove_probes(pool: &ConstantPool, code: &mut [Instruction]) {
    let mut prologue = code.iter().take(MAX_PROLOGUE).enumerate();
    let first_store = prologue.find_map(|(position, instruction)| match instruction {
        Store(Reference, local) => Some((position, *local)),
        _ => None,
    });
    let Some((end, probes)) = first_store else { return };
    if !code[..end].iter().any(|instruction| fetches_probes(pool, instruction)) {
        return;
    }
    code[..=end].fill(Nop);
    for start in end..code.len() {
        if let [Load(Reference, local), Push(..) | LoadConstant { .. }, Push(..), ArrayStore(_), ..] =
            code[start..]
            && local == probes
        {
            code[start..start + 4].fill(Nop);
        }
    }
}

fn fetches_probes(pool: &ConstantPool, instruction: &Instruction) -> bool {
    let (&LoadConstant { index, .. } | &Invoke(_, index)) = instruction else { return false };
    match pool.get(index) {
        Ok(Constant::Dynamic(constant)) => constant.name == "$jacocoData",
        Ok(Constant::Method(method) | Constant::InterfaceMethod(method)) => {
            method.name == "$jacocoInit"
                || method.name == "getProbes" && method.class.starts_with("org/jacoco/agent/rt/")
        }
        _ => false,
    }
}
