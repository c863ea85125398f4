//! The table of a `ConcurrentHashMap`.
//!
//! Its length decides the order of a traversal. Threads that meet while it is made or replaced
//! leave that work to one another, so a race can leave the table shorter.

use vm::{Context, Native, Trap};

use super::callbacks::is_programs_map;
use super::classes::HASH_MAP;
use crate::table::atomicity::Rule::Custom;
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation;
use crate::table::invalidation::Invalidation::Hazard;
use crate::table::methods::of;
use crate::table::{Model, UnderTest, receiver};

pub static MODEL: Model =
    Model::new("hash-map-table", "No `ConcurrentHashMap` grows while other threads can use it.")
        .rules(&[Custom(
            of(HASH_MAP, "helpTransfer initTable tryPresize"),
            replace_table,
            "as part of the update; without the assumption, apart from it",
        )])
        .invalidated_by(&[RESIZING])
        .under_test(UnderTest::Dropped);

pub const RESIZING: Invalidation = Hazard(
    of(HASH_MAP, "transfer"),
    is_in_others_reach,
    "threads share the map, and another is alive",
);

fn is_in_others_reach(cx: &mut Context, arguments: &[u64]) -> bool {
    cx.is_shared(receiver(arguments)) && cx.live_threads().len() > 1 && is_programs_map(cx)
}

fn replace_table() -> Native {
    Box::new(|cx, _| {
        let is_apart = !MODEL.holds(cx) && is_programs_map(cx);
        Err(if is_apart { original_apart(false) } else { Trap::original() })
    })
}
