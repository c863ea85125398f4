//! Reads the collections of the JDK without running their code.

use classfile::descriptor::BasicType;
use rustc_hash::FxHashSet;

use super::views::{Content, MAX_ELEMENTS, Slot, Viewer};
use crate::{Ref, Value};

/// How a class keeps its elements, by the names of its fields.
#[derive(Clone, Copy)]
enum Shape {
    /// An array, and how much of it is used if not all.
    Array(&'static str, Option<&'static str>),
    /// `ArrayDeque`.
    HeadAndTail,
    /// `ArrayBlockingQueue`.
    Ring,
    /// Nodes from this one on. Unless it is the `first`, those without an `item` do not count.
    Chain(&'static str),
    /// Chains of entries, whose value has this name.
    Table(&'static str),
    InsertionOrder,
    Tree,
    SkipList,
    /// The keys of a map, or the elements of another collection.
    Inside(&'static str),
    /// The entries of another map.
    Delegate(&'static str),
}

/// By their names after `java/util/`. The nearest superclass counts.
const SHAPES: [(&str, Shape); 25] = [
    ("ArrayList", Shape::Array("elementData", Some("size"))),
    ("Vector", Shape::Array("elementData", Some("elementCount"))),
    ("PriorityQueue", Shape::Array("queue", Some("size"))),
    ("Arrays$ArrayList", Shape::Array("a", None)),
    ("ArrayDeque", Shape::HeadAndTail),
    ("LinkedList", Shape::Chain("first")),
    ("HashMap", Shape::Table("value")),
    ("Hashtable", Shape::Table("value")),
    ("LinkedHashMap", Shape::InsertionOrder),
    ("Properties", Shape::Delegate("map")),
    ("TreeMap", Shape::Tree),
    ("HashSet", Shape::Inside("map")),
    ("TreeSet", Shape::Inside("m")),
    ("concurrent/CopyOnWriteArrayList", Shape::Array("array", None)),
    ("concurrent/CopyOnWriteArraySet", Shape::Inside("al")),
    ("concurrent/PriorityBlockingQueue", Shape::Array("queue", Some("size"))),
    ("concurrent/DelayQueue", Shape::Inside("q")),
    ("concurrent/ArrayBlockingQueue", Shape::Ring),
    ("concurrent/LinkedBlockingDeque", Shape::Chain("first")),
    ("concurrent/LinkedBlockingQueue", Shape::Chain("head")),
    ("concurrent/ConcurrentLinkedQueue", Shape::Chain("head")),
    ("concurrent/ConcurrentHashMap", Shape::Table("val")),
    ("concurrent/ConcurrentHashMap$KeySetView", Shape::Inside("map")),
    ("concurrent/ConcurrentSkipListMap", Shape::SkipList),
    ("concurrent/ConcurrentSkipListSet", Shape::Inside("m")),
];

/// One more than is shown tells that there are more. It also ends a walk round a ruined chain.
const ENOUGH: usize = MAX_ELEMENTS + 1;

/// An element, or a key with its value.
type Item = (Ref, Option<Ref>);

impl Viewer<'_> {
    pub(super) fn collection(&mut self, collection: Ref) {
        let Some(items) = self.items(collection) else { return };
        if items.len() < ENOUGH {
            self.add_count("size", items.len());
        }
        for (index, &(element, value)) in items.iter().take(MAX_ELEMENTS).enumerate() {
            let slot = if value.is_some() { Slot::Entry(element) } else { Slot::Index(index) };
            let bits = value.unwrap_or(element).to_register();
            self.view.slots.push((slot, Content::Register(BasicType::Reference, bits)));
        }
        if items.len() >= ENOUGH {
            self.note_cut();
        }
    }

    fn items(&mut self, whole: Ref) -> Option<Vec<Item>> {
        let classes = self.vm.class_of(whole.non_null().ok()?).lineage().filter(|it| it.is_system);
        let mut names = classes.filter_map(|class| class.name.strip_prefix("java/util/"));
        let &(_, shape) = names.find_map(|name| SHAPES.iter().find(|it| it.0 == name))?;
        Some(match shape {
            Shape::Array(array, used) => {
                let used = used.map_or(usize::MAX, |used| self.count(whole, used));
                self.ring(whole, array, 0, |_| used)
            }
            Shape::HeadAndTail => {
                let (head, tail) = (self.count(whole, "head"), self.count(whole, "tail"));
                self.ring(whole, "elements", head, |length| {
                    (length + tail - head % length) % length
                })
            }
            Shape::Ring => {
                let (start, used) = (self.count(whole, "takeIndex"), self.count(whole, "count"));
                self.ring(whole, "items", start, |_| used)
            }
            Shape::Chain(start) => {
                let nodes = self.chain(whole, start, "next").into_iter();
                let items = nodes.map(|node| self.reference(node, "item"));
                items.filter(|it| start == "first" || !it.is_null()).map(|it| (it, None)).collect()
            }
            Shape::Table(value) => {
                let nodes = self.table(whole);
                self.entries(nodes, value)
            }
            Shape::InsertionOrder => {
                let nodes = self.chain(whole, "head", "after");
                self.entries(nodes, "value")
            }
            Shape::Tree => {
                let nodes = self.tree(whole);
                self.entries(nodes, "value")
            }
            Shape::SkipList => {
                let index = self.reference(whole, "head");
                let nodes = self.chain(index, "node", "next");
                self.entries(nodes, "val")
            }
            Shape::Delegate(field) => {
                let inner = self.reference(whole, field);
                self.items(inner)?
            }
            Shape::Inside(field) => {
                let inner = self.reference(whole, field);
                self.items(inner)?.into_iter().map(|(key, _)| (key, None)).collect()
            }
        })
    }

    /// `used` is told the array's length, which is not zero.
    fn ring(
        &mut self,
        whole: Ref,
        field: &str,
        start: usize,
        used: impl FnOnce(usize) -> usize,
    ) -> Vec<Item> {
        let array = self.reference(whole, field);
        let length = self.length(array);
        let count = if length == 0 { 0 } else { used(length).min(length).min(ENOUGH) };
        (start..start + count).map(|it| (self.vm.element(array, it % length), None)).collect()
    }

    fn chain(&mut self, holder: Ref, first: &str, link: &str) -> Vec<Ref> {
        let first = self.reference(holder, first);
        let mut nodes = Vec::new();
        self.extend_chain(&mut nodes, first, link);
        nodes
    }

    fn extend_chain(&mut self, nodes: &mut Vec<Ref>, mut node: Ref, link: &str) {
        // A node that has left a concurrent queue links to itself.
        while !node.is_null() && nodes.len() <= ENOUGH && nodes.last() != Some(&node) {
            nodes.push(node);
            node = self.reference(node, link);
        }
    }

    /// While a `ConcurrentHashMap` grows, some of its entries are only in the next table.
    fn table(&mut self, map: Ref) -> Vec<Ref> {
        let mut nodes = Vec::new();
        for field in ["table", "nextTable"] {
            let table = self.reference(map, field);
            for position in 0..self.length(table) {
                let bin: Ref = self.vm.element(table, position);
                if !bin.is_null() {
                    let first = self.reference(bin, "first");
                    self.extend_chain(
                        &mut nodes,
                        if first.is_null() { bin } else { first },
                        "next",
                    );
                }
                if nodes.len() > ENOUGH {
                    break;
                }
            }
        }
        nodes
    }

    fn tree(&mut self, map: Ref) -> Vec<Ref> {
        let (mut nodes, mut above, mut node) =
            (Vec::new(), Vec::new(), self.reference(map, "root"));
        while nodes.len() < ENOUGH && above.len() < ENOUGH {
            if !node.is_null() {
                above.push(node);
                node = self.reference(node, "left");
            } else if let Some(next) = above.pop() {
                nodes.push(next);
                node = self.reference(next, "right");
            } else {
                break;
            }
        }
        nodes
    }

    /// In the concurrent maps, whose values are called `val`, a node without one is no entry.
    fn entries(&mut self, nodes: Vec<Ref>, value_field: &str) -> Vec<Item> {
        let mut keys = FxHashSet::default();
        let entry = |node| {
            let (key, value) = (self.reference(node, "key"), self.reference(node, value_field));
            let is_entry = value_field != "val" || !key.is_null() && !value.is_null();
            (is_entry && keys.insert(key)).then_some((key, Some(value)))
        };
        nodes.into_iter().filter_map(entry).collect()
    }
}
