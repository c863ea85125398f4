//! Encodes and restores the views of weak memory, which most states do not have.

use vm::{Ref, Vm};
use weak_memory::{Variable, Views};

use super::Store;
use super::walk::Extent;

#[derive(Clone, Default)]
pub(super) struct LoadedViews {
    loaded: Views,
    loaded_words: Vec<u32>,
    /// Those of the state being encoded.
    new: Views,
    pub words: Vec<u32>,
}

impl LoadedViews {
    #[inline]
    pub fn have_changed(&self) -> bool {
        self.words != self.loaded_words
    }

    pub fn load(&mut self, words: &[u32]) {
        if words != self.loaded_words {
            words.clone_into(&mut self.loaded_words);
            self.loaded = Views::decode(words);
        }
    }

    #[inline]
    pub fn restore(&self, views: &mut Views) {
        if !(views.is_empty() && self.loaded.is_empty()) && *views != self.loaded {
            views.clone_from(&self.loaded);
        }
    }

    /// Each with its variable, in the order of that variable's writes.
    pub fn earlier_values(&self) -> Vec<(Variable, Ref)> {
        let values = self.new.references();
        values.flat_map(|(variable, all)| all.map(move |it| (variable, Ref(it)))).collect()
    }
}

impl Store {
    /// Takes over the VM's views. Says which addresses may change because of them.
    #[inline]
    pub(super) fn collect_views(&mut self, vm: &Vm, views: &Views) -> Extent {
        let LoadedViews { loaded, new, .. } = &mut self.views;
        if views.is_empty() && loaded.is_empty() && new.is_empty() {
            return Extent::Nothing;
        }
        new.clone_from(views);
        new.tidy(&Vec::from_iter(vm.living_numbers()));
        let mut values = loaded.references().chain(new.references()).flat_map(|it| it.1);
        match values.any(|it| !vm.state.heap.is_base(Ref(it))) {
            true => Extent::Loose,
            false => Extent::Nothing,
        }
    }

    /// To be called once the objects have their addresses.
    #[inline]
    pub(super) fn encode_views(&mut self, vm: &Vm) {
        self.views.words.clear();
        if !self.views.new.is_empty() {
            let mut views = std::mem::take(&mut self.views.new);
            views.rename(|object| self.new_address(vm, Ref(object)).map(|it| it.0));
            views.encode(&mut self.views.words);
            self.work += self.views.words.len() as u64 / 4;
        }
    }
}
