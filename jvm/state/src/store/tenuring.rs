//! Gives fixed addresses to a large structure that the program builds during the search.
//!
//! A canonical address stands for a path, so one new node at the head of a list would move all
//! others. When a transition leaves many new objects alive, those become *tenured*: they keep their
//! addresses and are not walked, as if they were part of the base. They also stay when they become
//! garbage, until the next such transition, which numbers all tenured objects anew.

use vm::{Ref, Vm};

use super::addresses::{Anchor, Link};
use super::{NONE, Store};

/// Fewer objects are walked fast enough, and their states may merge where tenured ones would not.
const MANY: usize = 4096;

impl Store {
    /// Whether the loaded state has any tenured objects.
    pub fn has_tenured(&self) -> bool {
        !self.objects.tenured.is_empty()
    }

    /// Whether the state that was last encoded is the first to have some of its tenured objects.
    pub fn has_just_tenured(&self) -> bool {
        self.walk.extent == super::Extent::Tenured
    }

    /// Whether many of the objects that have been allocated since the restore are alive.
    #[inline]
    pub(super) fn is_tenuring_due(&mut self, vm: &Vm) -> bool {
        vm.state.heap.unsettled().1 >= MANY && {
            let roots = self.walk.changed.clone();
            self.mark(vm, roots, |store, it| store.addresses[it].record == NONE, MANY).len() >= MANY
        }
    }

    /// Numbers the new objects that are alive and the tenured ones, and returns them in that order.
    pub(super) fn tenure(&mut self, vm: &Vm) -> Vec<Ref> {
        let changed = self.walk.changed.iter().filter(|&&it| vm.state.heap.is_base(it));
        let mut roots: Vec<Ref> = self.objects.base.iter().chain(changed).copied().collect();
        roots.sort_unstable();
        let mut tenured = self.mark(vm, roots, |_, _| true, usize::MAX);
        tenured.retain(|&it| self.addresses[it].record == NONE || self.is_tenured(it));
        for (ordinal, &object) in (0..).zip(&tenured) {
            let link = Link::tenured(ordinal);
            let destination = self.addresses.for_link(link, Anchor::Tenured, object, vm.program);
            self.give(object, destination);
        }
        tenured
    }

    #[inline(always)]
    pub(super) fn is_tenured(&self, object: Ref) -> bool {
        self.addresses[object].anchor == Anchor::Tenured
    }

    /// The young objects that `holders` and the threads reach through those that `admits` accepts,
    /// breadth first. It stops once it has `enough`.
    fn mark(
        &mut self,
        vm: &Vm,
        holders: Vec<Ref>,
        admits: impl Fn(&Self, Ref) -> bool,
        enough: usize,
    ) -> Vec<Ref> {
        let heap = &vm.state.heap;
        let (mut found, mut is_found) = (Vec::new(), vec![false; heap.address_limit()]);
        let mut reach = |object: Ref, found: &mut Vec<Ref>| {
            if !heap.is_base(object) && admits(self, object) && !is_found[object.index()] {
                is_found[object.index()] = true;
                found.push(object);
            }
        };
        let objects = vm.state.threads.iter().map(|thread| thread.status.object);
        let on_stacks = self.threads[..vm.state.threads.len()]
            .iter()
            .flat_map(|it| it.current_roots())
            .map(|it| it.object);
        let mut roots = objects.chain(on_stacks);
        let (mut holders, mut visited) = (holders.into_iter(), 0);
        while found.len() < enough {
            let next =
                holders.next().or_else(|| found.get(visited).copied().inspect(|_| visited += 1));
            if let Some(holder) = next {
                let content = heap.content(holder);
                heap.references(holder).for_each(|word| reach(Ref(content[word]), &mut found));
            } else if let Some(root) = roots.next() {
                reach(root, &mut found);
            } else {
                break;
            }
        }
        found
    }
}
