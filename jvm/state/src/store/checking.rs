//! Holds the addresses that the walks have kept up step by step against a naive whole walk.

use std::collections::{BTreeSet, VecDeque};

use vm::{Ref, Vm};

use super::Store;
use super::addresses::Link;

impl Store {
    /// For tests, just after a restore: whether the anchored objects are exactly those that a whole
    /// walk reaches, each at the address of its first path.
    pub fn is_canonical(&self, vm: &Vm) -> bool {
        let threads = vm.state.threads.iter().enumerate();
        let mut links = VecDeque::from_iter(
            threads.map(|(number, it)| (Some(Link::thread_object(number)), it.status.object)),
        );
        let fixed = BTreeSet::from_iter(self.objects.base.iter().chain(&self.objects.tenured));
        links.extend(fixed.into_iter().map(|&it| (None, it)));

        let mut reached = BTreeSet::new();
        while let Some((link, object)) = links.pop_front() {
            if let Some(link) = link {
                if self.is_fixed(vm, object) || !reached.insert(object) {
                    continue;
                } else if self.addresses[object].link != link {
                    return false;
                }
            }
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| {
                links.push_back((Some(Link::word(object, word)), Ref(content[word])));
            });
        }
        reached == self.objects.young[self.objects.loose..].iter().copied().collect()
    }
}
