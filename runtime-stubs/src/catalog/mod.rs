//! The table of library models, and what is derived from all of it.

pub mod reference;

use std::sync::LazyLock;

use classfile::{ClassFile, Member};
use execution::Assumption;
use rustc_hash::FxHashMap;
use vm::{ClassRef, Context, Natives, Outcome, Role, Roles};

use crate::integrations::{assertj, jpf, log_stamps, log4j, mock_calls};
use crate::jdk::lang::clock;
use crate::jdk::threads::{thread, totals};
use crate::models::{
    attempts, collections, completable, condition, counters, fork_join, future_task, hash_table,
    interrupts, latch, ownership, permits, program, queued, reentrant_lock, shutdown, spinning,
    synchronizer, thread_pool, withdrawal,
};
use crate::os::{file_operations, files, network, print_stream};
use crate::table::Model;
use crate::table::methods::Methods;

/// Every model. A call that invalidates several does so in this order.
pub static MODELS: &[&Model] = &[
    &reentrant_lock::MODEL,
    &reentrant_lock::UNTESTED,
    &condition::PROMPT_RETURN,
    &latch::MODEL,
    &future_task::MODEL,
    &future_task::COMPLETION,
    &future_task::UNCANCELLED,
    &queued::LOCKS,
    &queued::SEMAPHORE,
    &queued::STAMPED_LOCK,
    &queued::PHASER,
    &queued::EXCHANGER,
    &synchronizer::MODEL,
    &attempts::PROMPT,
    &interrupts::UNINTERRUPTED,
    &permits::UNPARKED,
    &permits::STRAY,
    &collections::LINKED_BLOCKING_QUEUE,
    &collections::SYNCHRONOUS_QUEUE,
    &collections::TRANSFER_QUEUE,
    &collections::LINKED_QUEUE,
    &collections::LINKED_DEQUE,
    &collections::HASH_MAP,
    &collections::SKIP_LIST,
    &hash_table::MODEL,
    &counters::HASH_MAP_SIZE,
    &counters::SKIP_LIST_SIZE,
    &counters::PASSED_ON,
    &counters::ADDER,
    &counters::COUNTING,
    &counters::CELLS,
    &completable::MODEL,
    &thread_pool::HELPERS,
    &thread_pool::UNWATCHED,
    &shutdown::ORDERLY,
    &shutdown::UNSTOPPED,
    &fork_join::MODEL,
    &program::UNOBSERVED_THREAD_STATES,
    &program::UNOBSERVED_THREAD_ENDS,
    &totals::UNREAD,
    &program::NO_INTERRUPTS,
    &program::ATOMIC_COPIES,
    &program::FIXED_SETTINGS,
    &print_stream::UNLOCKED,
    &files::UNCHANGED,
    &files::UNCHANGED_HOST,
    &file_operations::MODEL,
    &file_operations::CLOSED_WHEN_IDLE,
    &network::time_wait::REUSED_ADDRESSES,
    &mock_calls::STUBBED_ALONE,
    &mock_calls::GENERATED_CLASSES,
    &log_stamps::UNREAD_STAMPS,
    &log4j::STOPPED_ALONE,
    &jpf::counters::UNREAD,
    &jpf::counters::GROWING,
];

/// The roles that natives ask for whatever is assumed.
const OTHER_ROLES: [&[(Role, Methods)]; 7] = [
    ownership::ROLES,
    assertj::ROLES,
    clock::ROLES,
    spinning::ROLES,
    thread::ROLES,
    thread_pool::ROLES,
    withdrawal::ROLES,
];

/// Adds the natives that the table describes. All others must have been added.
pub fn register(natives: &mut Natives) {
    MODELS.iter().for_each(|model| model.add_rules(natives));
    // The guard that is added last runs first.
    MODELS.iter().rev().for_each(|model| model.add_invalidations(natives));
}

/// Turns off the models that would hide the code of a class whose linearizability is checked. It
/// invalidates them all before it returns the trap, so that one restart is enough.
pub fn insist_on_real_code(cx: &mut Context, tested: ClassRef) -> Outcome<()> {
    let outcomes: Vec<_> = MODELS.iter().map(|model| model.drop_for_test(cx, tested)).collect();
    outcomes.into_iter().collect()
}

/// The roles of each method of a class, or none at all. See [`vm::Support::roles`].
pub fn roles(class: &ClassFile) -> Vec<Roles> {
    static INDEX: LazyLock<RoleIndex> = LazyLock::new(RoleIndex::new);
    let exact = INDEX.by_class.get(class.name).into_iter().flatten();
    let wide = INDEX.of_many_classes.iter().filter(|it| it.1.includes_class(class.name));
    let candidates: Vec<_> = exact.chain(wide).collect();
    let of_method = |method: &Member| {
        let fitting =
            candidates.iter().filter(|it| it.1.includes_method(method.name, method.descriptor));
        fitting.map(|it| it.0).collect()
    };
    if candidates.is_empty() { Vec::new() } else { class.methods.iter().map(of_method).collect() }
}

/// The assumption of the model with this name.
pub fn assumption_named(name: &str) -> Assumption {
    MODELS.iter().find(|model| model.name() == name).expect("a label names a model").assumption()
}

/// All that the table names, for a test that it exists.
pub fn named_methods() -> impl Iterator<Item = Methods> {
    let rules = MODELS.iter().flat_map(|model| model.rules).map(|it| it.methods());
    let invalidations = MODELS.iter().flat_map(|model| model.invalidations);
    rules.chain(invalidations.filter_map(|it| it.methods())).chain(all_roles().map(|it| it.1))
}

fn all_roles() -> impl Iterator<Item = (Role, Methods)> {
    MODELS.iter().map(|model| model.roles).chain(OTHER_ROLES).flatten().copied()
}

/// Every linked class is looked up, and nearly all have no role.
#[derive(Default)]
struct RoleIndex {
    by_class: FxHashMap<&'static str, Vec<(Role, Methods)>>,
    of_many_classes: Vec<(Role, Methods)>,
}

impl RoleIndex {
    fn new() -> Self {
        let mut index = Self::default();
        for (role, methods) in all_roles() {
            match methods.is_of_many_classes() {
                true => index.of_many_classes.push((role, methods)),
                false => index.by_class.entry(methods.class).or_default().push((role, methods)),
            }
        }
        index
    }
}
