//! The objects whose `finalize` has yet to run. They lie in a chain of `FinalReference`s.

use execution::checking;
use vm::{Context, Operation, Outcome, Ref, Vm};

use super::census::{Census, FINAL_REFERENCE};

/// The key of the newest link.
const UNFINALIZED: &str = "unfinalized";

/// See [`vm::Library::register_finalizer`].
pub fn register_finalizer(cx: &mut Context, object: Ref) -> Outcome<()> {
    if checking(cx).may_collect_explicitly() {
        let class = cx.jdk_class(FINAL_REFERENCE)?;
        cx.synchronize(Operation::Visible)?;
        let link = cx.allocate(class);
        cx.raw_set(link, "referent", object);
        push(cx, link);
    }
    Ok(())
}

/// The links whose objects can be finalized, the oldest first.
pub(super) fn due(vm: &Vm, census: &Census) -> Vec<Ref> {
    let mut links = links(vm);
    links.retain(|&link| census.is_loose(vm.raw_get(link, "referent")));
    links
}

/// Takes links out of the chain, and returns their objects.
pub(super) fn take(vm: &mut Vm, due: &[Ref]) -> Vec<Ref> {
    if !due.is_empty() {
        let (links, mut due) = (links(vm), due.iter().peekable());
        vm.table_put(UNFINALIZED, Ref::NULL);
        links.into_iter().filter(|it| due.next_if_eq(&it).is_none()).for_each(|it| push(vm, it));
    }
    due.iter().map(|&link| vm.raw_get(link, "referent")).collect()
}

/// The oldest first.
fn links(vm: &Vm) -> Vec<Ref> {
    let non_null = |link: Ref| Some(link).filter(|it| !it.is_null());
    let older = |&link: &Ref| non_null(vm.raw_get(link, "next"));
    let mut links =
        Vec::from_iter(std::iter::successors(non_null(vm.table_get(UNFINALIZED)), older));
    links.reverse();
    links
}

fn push(vm: &mut Vm, link: Ref) {
    vm.raw_set(link, "next", vm.table_get(UNFINALIZED));
    vm.table_put(UNFINALIZED, link);
}
