//! Why a thread waits, and why it stops waiting.

use crate::class::ClassRef;
use crate::value::Ref;

/// What a thread that cannot move is waiting for.
#[derive(Clone, Copy, Debug)]
pub enum Blocker {
    Monitor {
        object: Ref,
        owner: usize,
    },
    Initialization {
        class: ClassRef,
        owner: usize,
    },
    Notification {
        object: Ref,
    },
    Join {
        thread: Ref,
    },
    Sleep,
    Park,
    /// It is a virtual thread, and others have pinned all of so many carriers.
    Carrier {
        carriers: usize,
    },
    /// An operation of a modelled library object, which `LockSupport.getBlocker` would give.
    Synchronizer {
        object: Ref,
        is_interruptible: bool,
        wakes_spuriously: bool,
    },
    /// One of these events, as `poll(2)` has them, on an object of the operating system. Unless
    /// the thread parks meanwhile, as a virtual one does, it counts as running.
    SystemCall {
        object: Ref,
        events: i32,
        parks: bool,
    },
}

/// Why a wait ends without what it was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakeup {
    TimedOut,
    Spurious,
}

impl Blocker {
    pub fn allows_spurious_wakeup(self) -> bool {
        matches!(
            self,
            Self::Notification { .. }
                | Self::Park
                | Self::Synchronizer { wakes_spuriously: true, .. }
        )
    }
}
