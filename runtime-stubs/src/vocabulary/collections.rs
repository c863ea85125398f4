//! Reads the collections of the JDK without running their code.

use explain::{MAX_ELEMENTS, Viewer};
use rustc_hash::FxHashSet;
use vm::Ref;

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

/// `None` unless it is a collection of a known shape.
pub fn items(viewer: &mut Viewer, whole: Ref) -> Option<Vec<Item>> {
    let classes = viewer.vm.class_of(whole.non_null().ok()?).lineage().filter(|it| it.is_system);
    let mut names = classes.filter_map(|class| class.name.strip_prefix("java/util/"));
    let &(_, shape) = names.find_map(|name| SHAPES.iter().find(|it| it.0 == name))?;
    Some(match shape {
        Shape::Array(array, used) => {
            let used = used.map_or(usize::MAX, |used| viewer.count(whole, used));
            ring(viewer, whole, array, 0, |_| used)
        }
        Shape::HeadAndTail => {
            let (head, tail) = (viewer.count(whole, "head"), viewer.count(whole, "tail"));
            ring(viewer, whole, "elements", head, |length| (length + tail - head % length) % length)
        }
        Shape::Ring => {
            let (start, used) = (viewer.count(whole, "takeIndex"), viewer.count(whole, "count"));
            ring(viewer, whole, "items", start, |_| used)
        }
        Shape::Chain(start) => {
            let nodes = chain(viewer, whole, start, "next").into_iter();
            let items = nodes.map(|node| viewer.reference(node, "item"));
            items.filter(|it| start == "first" || !it.is_null()).map(|it| (it, None)).collect()
        }
        Shape::Table(value) => {
            let nodes = table(viewer, whole);
            entries(viewer, nodes, value)
        }
        Shape::InsertionOrder => {
            let nodes = chain(viewer, whole, "head", "after");
            entries(viewer, nodes, "value")
        }
        Shape::Tree => {
            let nodes = tree(viewer, whole);
            entries(viewer, nodes, "value")
        }
        Shape::SkipList => {
            let index = viewer.reference(whole, "head");
            let nodes = chain(viewer, index, "node", "next");
            entries(viewer, nodes, "val")
        }
        Shape::Delegate(field) => {
            let inner = viewer.reference(whole, field);
            items(viewer, inner)?
        }
        Shape::Inside(field) => {
            let inner = viewer.reference(whole, field);
            items(viewer, inner)?.into_iter().map(|(key, _)| (key, None)).collect()
        }
    })
}

/// `used` is told the array's length, which is not zero.
fn ring(
    viewer: &mut Viewer,
    whole: Ref,
    field: &str,
    start: usize,
    used: impl FnOnce(usize) -> usize,
) -> Vec<Item> {
    let array = viewer.reference(whole, field);
    let length = viewer.length(array);
    let count = if length == 0 { 0 } else { used(length).min(length).min(ENOUGH) };
    (start..start + count).map(|it| (viewer.vm.raw_element(array, it % length), None)).collect()
}

fn chain(viewer: &mut Viewer, holder: Ref, first: &str, link: &str) -> Vec<Ref> {
    let first = viewer.reference(holder, first);
    let mut nodes = Vec::new();
    extend_chain(viewer, &mut nodes, first, link);
    nodes
}

fn extend_chain(viewer: &mut Viewer, nodes: &mut Vec<Ref>, mut node: Ref, link: &str) {
    // A node that has left a concurrent queue links to itself.
    while !node.is_null() && nodes.len() <= ENOUGH && nodes.last() != Some(&node) {
        nodes.push(node);
        node = viewer.reference(node, link);
    }
}

/// While a `ConcurrentHashMap` grows, some of its entries are only in the next table.
fn table(viewer: &mut Viewer, map: Ref) -> Vec<Ref> {
    let mut nodes = Vec::new();
    for field in ["table", "nextTable"] {
        let table = viewer.reference(map, field);
        for position in 0..viewer.length(table) {
            let bin: Ref = viewer.vm.raw_element(table, position);
            if !bin.is_null() {
                let first = viewer.reference(bin, "first");
                extend_chain(viewer, &mut nodes, if first.is_null() { bin } else { first }, "next");
            }
            if nodes.len() > ENOUGH {
                break;
            }
        }
    }
    nodes
}

fn tree(viewer: &mut Viewer, map: Ref) -> Vec<Ref> {
    let (mut nodes, mut above, mut node) = (Vec::new(), Vec::new(), viewer.reference(map, "root"));
    while nodes.len() < ENOUGH && above.len() < ENOUGH {
        if !node.is_null() {
            above.push(node);
            node = viewer.reference(node, "left");
        } else if let Some(next) = above.pop() {
            nodes.push(next);
            node = viewer.reference(next, "right");
        } else {
            break;
        }
    }
    nodes
}

/// In the concurrent maps, whose values are called `val`, a node without one is no entry.
fn entries(viewer: &mut Viewer, nodes: Vec<Ref>, value_field: &str) -> Vec<Item> {
    let mut keys = FxHashSet::default();
    let entry = |node| {
        let (key, value) = (viewer.reference(node, "key"), viewer.reference(node, value_field));
        let is_entry = value_field != "val" || !key.is_null() && !value.is_null();
        (is_entry && keys.insert(key)).then_some((key, Some(value)))
    };
    nodes.into_iter().filter_map(entry).collect()
}
