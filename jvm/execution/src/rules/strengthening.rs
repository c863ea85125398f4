//! Gives the accesses to a [`crate::Strengthened`] location the order of a volatile field.

use vm::{Access, LocationId, Order, Vm, Watch};

use super::trust::Trust;
use super::{Checking, Rules};
use crate::assumptions::Refinement;

impl Checking<'_> {
    /// The access as the rules are to see it. No repair reaches into the JDK's thread-safe classes.
    #[inline(always)]
    pub(super) fn strengthened(&mut self, mut access: Access) -> Access {
        if self.rules.strengthened.contains(self.vm.program, access.location)
            && self.trust(access) == Trust::None
        {
            access.order = Order::Volatile;
        }
        access
    }
}

impl Rules {
    /// Puts the pending refinements in force, and returns the classes to initialise early. The VM
    /// takes a strengthened location for a plain one, so it is told to spare none of its accesses.
    pub(crate) fn apply_refinements(&mut self, vm: &mut Vm) -> Vec<vm::ClassRef> {
        let written = self.assumptions.pending.iter().filter_map(|it| match *it {
            Refinement::Written(location) => Some(location),
            _ => None,
        });
        let volatile: Vec<LocationId> =
            written.filter(|&it| self.strengthened.contains(vm.program, it)).collect();
        let late_classes = self.assumptions.apply_refinements(vm);
        volatile.into_iter().for_each(|it| vm.running.watched_reads.insert(it, Watch::All));
        late_classes
    }
}
