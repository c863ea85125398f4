//! Finds the references that a garbage collector may clear. A soft reference counts as a strong one.

use rustc_hash::{FxHashMap, FxHashSet};
use vm::{ClassRef, FieldRef, Outcome, Ref, Value, Vm, header};

pub const FINAL_REFERENCE: &str = "java/lang/ref/FinalReference";

/// The most objects that [`Graph::are_near`] looks at.
const NEAR_OBJECTS: usize = 1000;

/// The heap, with its weak, final and phantom references told from all others.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    vm: &'a Vm,
    weak: ClassRef,
    finalizing: ClassRef,
    phantom: ClassRef,
    referent: FieldRef,
}

/// What a walk through the whole heap has found.
pub struct Census<'a> {
    graph: Graph<'a>,
    /// By address.
    is_reached: Vec<bool>,
    /// The references, in an order that depends on the state alone.
    references: Vec<Ref>,
    /// The objects that only those lead to, each with those of them that hold it.
    loose: FxHashMap<Ref, Vec<Ref>>,
    /// Those among them that a finalizer has yet to see, and that are therefore no phantoms.
    unfinalized: FxHashSet<Ref>,
}

impl<'a> Graph<'a> {
    pub fn of(vm: &'a Vm) -> Outcome<Self> {
        let weak = vm.jdk_class("java/lang/ref/WeakReference")?;
        let phantom = vm.jdk_class("java/lang/ref/PhantomReference")?;
        let finalizing = vm.jdk_class(FINAL_REFERENCE)?;
        let referent = weak.superclass.and_then(|it| it.field_named("referent"));
        Ok(Self { vm, weak, finalizing, phantom, referent: referent.expect("every JDK has it") })
    }

    pub fn is_clearable(self, object: Ref) -> bool {
        let class = self.vm.class_of(object);
        [self.weak, self.finalizing, self.phantom].iter().any(|it| class.is_subtype_of(it))
    }

    pub fn referent_of(self, reference: Ref) -> Ref {
        Ref::from_register(self.vm.raw_read(reference, self.referent))
    }

    /// Whether a short walk from the running thread's frames, and from the static fields of their
    /// classes, finds all of these objects. That spares most callers a census.
    pub fn are_near(self, objects: &[Ref]) -> bool {
        let mut missing = FxHashSet::from_iter(objects.iter().copied());
        let mut queue = self.running_roots();
        let classes = self.vm.frames().map(|place| place.method.class);
        queue.extend(classes.filter(|it| !it.is_platform()).filter_map(|it| it.mirror.get()));
        let mut seen = FxHashSet::from_iter([Ref::NULL]);
        queue.retain(|&object| seen.insert(object) && self.vm.state.heap.has(object));
        for position in 0..NEAR_OBJECTS + objects.len() {
            let Some(&object) = queue.get(position).filter(|_| !missing.is_empty()) else { break };
            missing.remove(&object);
            self.for_each_held(object, |held| queue.extend(seen.insert(held).then_some(held)));
        }
        missing.is_empty()
    }

    /// All that is strongly reachable, in an order that depends on the state alone.
    pub fn reachable(self) -> Vec<Ref> {
        let mut seen = FxHashSet::from_iter([Ref::NULL]);
        let (mut found, mut position) =
            (Vec::from_iter(self.roots().filter(|&it| seen.insert(it))), 0);
        while let Some(&object) = found.get(position) {
            self.for_each_held(object, |held| found.extend(seen.insert(held).then_some(held)));
            position += 1;
        }
        found
    }

    fn roots(self) -> impl Iterator<Item = Ref> {
        let heap = &self.vm.state.heap;
        // A constant's hash comes from its name, while its address differs between processes.
        let mut constants = heap.constants();
        constants.sort_unstable_by_key(|&constant| heap.word(constant, header::HASH));
        self.vm.roots().into_iter().chain(self.running_roots()).chain(constants)
    }

    /// Innermost first.
    fn running_roots(self) -> Vec<Ref> {
        let (stack, mut roots) = (&self.vm.running.stack, Vec::new());
        for depth in (0..stack.frames.len()).rev() {
            stack.for_each_reference(depth, |object| roots.push(object));
        }
        roots
    }

    /// Visits what an object holds strongly, nulls included.
    fn for_each_held(self, object: Ref, mut visit: impl FnMut(Ref)) {
        let heap = &self.vm.state.heap;
        let weak_word = self.is_clearable(object).then_some(self.referent.word as usize);
        let content = heap.content(object);
        heap.references(object).for_each(|word| {
            if Some(word) != weak_word {
                visit(Ref::from_register(content[word].into()));
            }
        });
    }
}

impl<'a> Census<'a> {
    pub fn take(graph: Graph<'a>) -> Self {
        let heap = &graph.vm.state.heap;
        let is_reached = vec![false; heap.address_limit()];
        let mut census = Self {
            graph,
            is_reached,
            references: Vec::new(),
            loose: FxHashMap::default(),
            unfinalized: FxHashSet::default(),
        };
        census.is_reached[Ref::NULL.index()] = true;
        graph.roots().for_each(|root| census.reach(root, false));

        let mut position = 0;
        while let Some(&reference) = census.references.get(position) {
            census.reach(graph.referent_of(reference), true);
            position += 1;
        }
        census.find_unfinalized();
        census
    }

    /// Whether only weak, final and phantom references lead to the object.
    pub fn is_loose(&self, object: Ref) -> bool {
        self.loose.contains_key(&object)
    }

    /// The references that a full collection clears.
    pub fn all_dead(&self) -> Vec<Ref> {
        self.cleared_with(self.loose.keys().copied())
    }

    /// The referents of those that are registered with a queue.
    pub fn dead_referents_for(&self, queue: Ref) -> Vec<Ref> {
        let mut dead = self.all_dead();
        dead.retain(|&reference| self.graph.vm.raw_get::<Ref>(reference, "queue") == queue);
        dead.into_iter().map(|reference| self.graph.referent_of(reference)).collect()
    }

    /// The references that must be cleared to collect as many of these objects as can be. Whatever
    /// holds one of them goes too, or the program could get it back.
    pub fn cleared_with(&self, objects: impl IntoIterator<Item = Ref>) -> Vec<Ref> {
        let (mut pending, mut gone) = (Vec::from_iter(objects), FxHashSet::default());
        while let Some(object) = pending.pop() {
            if let Some(holders) = self.loose.get(&object)
                && gone.insert(object)
            {
                pending.extend(holders);
            }
        }
        let Graph { vm, weak, phantom, .. } = self.graph;
        let is_cleared = |&reference: &Ref| {
            let referent = self.graph.referent_of(reference);
            gone.contains(&referent)
                && (!gone.contains(&reference) || self.unfinalized.contains(&reference))
                && (vm.is_instance(reference, weak)
                    || vm.is_instance(reference, phantom) && !self.unfinalized.contains(&referent))
        };
        self.references.iter().copied().filter(is_cleared).collect()
    }

    fn find_unfinalized(&mut self) {
        let graph = self.graph;
        let links =
            self.references.iter().filter(|&&it| graph.vm.is_instance(it, graph.finalizing));
        let mut pending = Vec::from_iter(links.map(|&link| graph.referent_of(link)));
        while let Some(object) = pending.pop() {
            if self.is_loose(object) && self.unfinalized.insert(object) {
                graph.for_each_held(object, |held| pending.push(held));
            }
        }
    }

    fn reach(&mut self, root: Ref, is_loose: bool) {
        let (graph, mut pending) = (self.graph, vec![(root, None)]);
        while let Some((object, holder)) = pending.pop() {
            if !std::mem::replace(&mut self.is_reached[object.index()], true) {
                self.references.extend(graph.is_clearable(object).then_some(object));
                self.loose.extend(is_loose.then(|| (object, Vec::new())));
                graph.for_each_held(object, |held| {
                    if is_loose || !self.is_reached[held.index()] {
                        pending.push((held, Some(object)));
                    }
                });
            }
            if is_loose && let Some(holders) = self.loose.get_mut(&object) {
                holders.extend(holder);
            }
        }
    }
}
