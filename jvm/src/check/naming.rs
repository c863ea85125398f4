//! Names objects and waits in the user's terms.

use classfile::descriptor::BasicType;

use crate::{ClassRef, MethodRef, Ref, Value, Vm};

/// The objects that threads park on: a prefix of the class's name after `java/util/concurrent/`,
/// what the user knows it as, and the wait.
const SYNCHRONIZERS: [(&str, &str, &str); 12] = [
    ("locks/ReentrantLock$", "ReentrantLock", "waits for {}"),
    ("locks/ReentrantReadWriteLock$", "ReentrantReadWriteLock", "waits for {}, which readers hold"),
    ("locks/StampedLock", "StampedLock", "waits for {}"),
    ("locks/AbstractQueuedSynchronizer$ConditionObject", "Condition", "waits for a signal on {}"),
    (
        "locks/AbstractQueuedLongSynchronizer$ConditionObject",
        "Condition",
        "waits for a signal on {}",
    ),
    ("CountDownLatch$", "CountDownLatch", "waits for {} to reach zero"),
    ("Semaphore$", "Semaphore", "waits for a permit of {}"),
    ("Phaser", "Phaser", "waits for the other parties of {}"),
    ("Exchanger", "Exchanger", "waits for a partner at {}"),
    ("FutureTask", "Future", "waits for {} that no thread will complete"),
    ("CompletableFuture$", "CompletableFuture", "waits for {} that no thread will complete"),
    ("ForkJoinPool", "ForkJoinPool", "waits for work in {}"),
];

/// A wait that a method on the stack explains better than the object parked on: the end of the
/// class's name, the start of the method's, what the user knows the object as, and the wait.
type Operation = (&'static str, &'static str, &'static str, &'static str);

/// The outermost on the stack wins.
const OPERATIONS: [Operation; 14] = [
    (
        "ThreadPoolExecutor",
        "getTask",
        "pool",
        "is an idle worker of {} that has not been shut down",
    ),
    ("Executor", "awaitTermination", "pool", "waits for {} to terminate"),
    ("ForkJoinPool", "awaitTermination", "pool", "waits for {} to terminate"),
    ("ForkJoinPool", "close", "pool", "waits for {} to terminate"),
    ("CyclicBarrier", "await", "CyclicBarrier", "waits for the other parties of {}"),
    ("ForkJoinTask", "awaitDone", "ForkJoinTask", "waits for {} that no thread will complete"),
    ("CompletionService", "take", "Future", "waits for {} that no thread will complete"),
    ("SynchronousQueue", "put", "queue", "waits for a thread to take from {}"),
    ("Queue", "transfer", "queue", "waits for a thread to take from {}"),
    ("Queue", "take", "empty queue", "waits to take from {}"),
    ("Queue", "put", "full queue", "waits to put into {}"),
    ("Deque", "take", "empty deque", "waits to take from {}"),
    ("Deque", "put", "full deque", "waits to put into {}"),
    ("SubmissionPublisher", "submit", "publisher", "waits for a subscriber of {} to make room"),
];

const CONCURRENT: &str = "java/util/concurrent/";

/// The name and the wait of a JDK class that threads park on.
pub(super) fn synchronizer_kind(class: ClassRef) -> Option<(&'static str, &'static str)> {
    class.lineage().find_map(|class| {
        let name = class.name.strip_prefix(CONCURRENT)?;
        SYNCHRONIZERS.iter().find(|kind| name.starts_with(kind.0)).map(|kind| (kind.1, kind.2))
    })
}

/// The name of what a parked thread waits for and the wait, if its frames (the innermost first) tell.
pub(super) fn library_wait(frames: &[MethodRef]) -> Option<(&'static str, &'static str)> {
    let library = frames.iter().take_while(|method| method.class.is_system);
    let waits = library.filter(|it| it.class.name.starts_with(CONCURRENT)).filter_map(|method| {
        let is_it =
            |it: &&Operation| method.class.name.ends_with(it.0) && method.name.starts_with(it.1);
        OPERATIONS.iter().find(is_it).map(|operation| (operation.2, operation.3))
    });
    waits.last()
}

/// A class's name without its package and its outer classes.
pub(crate) fn simple_name(class: ClassRef) -> String {
    let name = class.type_name();
    let unqualified = name.rsplit('.').next().unwrap_or(&name);
    // A local class has a number before its name, and an anonymous one has only that.
    let inner = unqualified.rsplit_once('$').map(|it| it.1.trim_start_matches(char::is_numeric));
    inner.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or(unqualified).to_owned()
}

impl Vm {
    /// A name for an object in a report. It stays the same throughout one replay.
    pub fn name_object(&mut self, object: Ref) -> String {
        let class = self.class_of(object);
        if class == self.program.core().class {
            return format!("the class {:?}", self.mirrored_class(object));
        }
        if class.is_subtype_of(self.program.core().thread) {
            return self.name_of_thread(object);
        }
        let names = self.observer.as_ref().map(|observer| &observer.names);
        if let Some((_, known)) = names.and_then(|all| all.iter().find(|it| it.0 == object)) {
            return known.clone();
        }
        let wrapped = synchronizer_kind(class).map(|kind| kind.0.to_owned());
        let is_wrapped = wrapped.is_some();
        let kind = wrapped.unwrap_or_else(|| simple_name(class));
        let plain = self.name_as(&kind, object, is_wrapped);
        let Some(observer) = &mut self.observer else { return plain };
        let namesakes = observer.names.iter().filter(|it| it.1.starts_with(&plain)).count();
        let name = if namesakes == 0 { plain } else { format!("{plain} (#{})", namesakes + 1) };
        observer.names.push((object, name.clone()));
        name
    }

    /// "The `kind` in" the field that holds the object, or else "a `kind`".
    pub(super) fn name_as(&self, kind: &str, object: Ref, is_wrapped: bool) -> String {
        match self.field_holding(object, is_wrapped).filter(|_| !object.is_null()) {
            Some(field) => format!("the {kind} in `{field}`"),
            None if kind.starts_with(['A', 'E', 'I', 'O', 'U', 'e', 'i']) => format!("an {kind}"),
            None => format!("a {kind}"),
        }
    }

    /// Whether `part` is what threads park on for an object of `java.util.concurrent`.
    fn wraps(&self, whole: Ref, part: Ref) -> bool {
        let library = self.class_of(whole).lineage().filter(|it| it.name.starts_with(CONCURRENT));
        let mut fields = library.flat_map(|class| class.fields());
        fields.any(|field| {
            !field.is_static()
                && field.basic_type == BasicType::Reference
                && field.access & classfile::access::SYNTHETIC == 0
                && self.read_field(whole, field) == part.to_register()
        })
    }

    /// The first field of the user's that holds the object, or a library object that wraps it.
    fn field_holding(&self, object: Ref, is_wrapped: bool) -> Option<String> {
        let holds = |value: Ref| {
            value == object || is_wrapped && !value.is_null() && self.wraps(value, object)
        };
        let is_live = self.heap.reach(self.all_roots());
        let live = (1..is_live.len()).filter(|&address| is_live[address]);
        let holding = live.map(|address| Ref(address as u32)).flat_map(|holder| {
            let is_mirror = self.class_of(holder) == self.program.core().class;
            let class = if is_mirror { self.mirrored_class(holder) } else { self.class_of(holder) };
            let classes = class.lineage().take(if is_mirror { 1 } else { usize::MAX });
            classes.filter(|class| class.is_user_code).flat_map(|class| class.fields()).filter(
                move |field| {
                    field.is_static() == is_mirror
                        && field.basic_type == BasicType::Reference
                        && field.access & classfile::access::SYNTHETIC == 0
                        && holds(Ref::from_register(self.read_field(holder, field)))
                },
            )
        });
        // Addresses differ between processes, so the choice goes by name.
        let named =
            holding.map(|it| (!it.is_static(), format!("{}.{}", simple_name(it.class), it.name)));
        named.min().map(|least| least.1)
    }

    /// The roots of a frozen heap too, where the stack of a running thread is not in its place.
    fn all_roots(&self) -> Vec<Ref> {
        let mut roots = self.roots();
        for depth in 0..self.stack.frames.len() {
            self.stack.for_each_reference(depth, |object| roots.push(object));
        }
        let mirrors = self.program.classes.iter().filter(|(_, class)| class.is_user_code);
        roots.extend(
            mirrors.filter_map(|(_, class)| class.mirror.get()).filter(|&&it| self.heap.has(it)),
        );
        roots
    }
}
