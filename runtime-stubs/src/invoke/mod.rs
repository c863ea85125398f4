//! Call sites, method handles and variable handles.

pub fn register(_natives: &mut jvm::Natives) {}
use jvm::*;
pub fn link_call_site(_: &mut Vm, _: MethodRef, _: u16) -> Outcome<Linked> {
    Err(Trap::unsupported("invokedynamic"))
}
pub fn link_polymorphic(_: &mut Vm, _: ClassRef, _: MethodRef, _: &'static str) -> Outcome<Linked> {
    Err(Trap::unsupported("handles"))
}
pub fn load_constant(_: &mut Vm, _: ClassRef, _: u16) -> Outcome<u64> {
    Err(Trap::unsupported("handles"))
}
