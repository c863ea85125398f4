//! How the workers of one sweep pass states to each other, and find out that none are left.
//!
//! Each works on a frontier of its own, without a lock. One that runs dry says so, and the next
//! worker to finish an expansion leaves half of its frontier here. A breadth-first sweep also
//! leaves the next level here, which is handed out once every worker is done with this one.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::explorer::Node;
use crate::model::StateId;
use crate::sync::{Apart, lock};

/// The next level is kept in batches of this many states.
const BATCH: usize = 256;

/// A worker that waits still has to look at the budgets now and then.
const LONGEST_WAIT: Duration = Duration::from_millis(1);

/// One worker's part in a pool.
pub(super) struct Share {
    pool: Arc<Pool>,
    /// A worker counts from its first visit, so nobody waits for one that never starts.
    has_come: bool,
    is_busy: bool,
    /// The lull in which it has found nothing more to do.
    idle_in: Option<u64>,
    next_level: Vec<Node>,
}

#[derive(Default)]
struct Pool {
    is_hungry: Apart<AtomicBool>,
    batches: Apart<AtomicUsize>,
    stock: Mutex<Stock>,
    has_changed: Condvar,
}

#[derive(Default)]
struct Stock {
    ready: Vec<Batch>,
    next_level: Vec<Batch>,
    workers: usize,
    busy: usize,
    /// Changes whenever a worker takes up work.
    lull: u64,
    /// The workers that have found nothing more to do in this lull.
    idle: usize,
}

pub(super) enum Batch {
    Nodes(Vec<Node>),
    /// States to expand although they have been.
    Reopened(Vec<StateId>),
}

pub(super) enum Supply {
    Work(Batch),
    /// Others are busy, and may have some later.
    Wait,
    /// No worker has any, and none will.
    Exhausted,
}

impl Share {
    /// For the worker that has the whole frontier so far.
    pub fn first() -> Self {
        let stock = Mutex::new(Stock { workers: 1, busy: 1, ..Stock::default() });
        let pool = Arc::new(Pool { stock, ..Pool::default() });
        Self { pool, has_come: true, is_busy: true, idle_in: None, next_level: Vec::new() }
    }

    pub fn another(&self) -> Self {
        let pool = Arc::clone(&self.pool);
        Self { pool, has_come: false, is_busy: false, idle_in: None, next_level: Vec::new() }
    }

    /// Whether some worker lacks work.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.pool.is_hungry.load(Relaxed)
    }

    pub fn give(&self, batch: Batch) {
        let mut stock = lock(&self.pool.stock);
        stock.ready.push(batch);
        self.pool.announce(&stock);
        drop(stock);
        self.pool.has_changed.notify_one();
    }

    /// Keeps a state back until no worker has any other.
    pub fn defer(&mut self, node: Node) {
        self.next_level.push(node);
        if self.next_level.len() == BATCH {
            let batch = std::mem::replace(&mut self.next_level, Vec::with_capacity(BATCH));
            let mut stock = lock(&self.pool.stock);
            stock.next_level.push(Batch::Nodes(batch));
            self.pool.announce(&stock);
        }
    }

    /// For a worker whose frontier is empty. When all are, each is asked once to `find_more`.
    pub fn refill(&mut self, find_more: impl FnOnce() -> Option<Batch>) -> Supply {
        let mut guard = lock(&self.pool.stock);
        let stock = &mut *guard;
        stock.workers += usize::from(!std::mem::replace(&mut self.has_come, true));
        stock.busy -= usize::from(self.is_busy);
        if !self.next_level.is_empty() {
            stock.next_level.push(Batch::Nodes(std::mem::take(&mut self.next_level)));
        }
        if stock.is_lull() {
            std::mem::swap(&mut stock.ready, &mut stock.next_level);
            if stock.ready.len() > 1 {
                self.pool.has_changed.notify_all();
            }
        }
        let mut supply = stock.ready.pop().map(Supply::Work);
        if supply.is_none() && stock.is_lull() && self.idle_in != Some(stock.lull) {
            supply = find_more().map(Supply::Work);
            (self.idle_in, stock.idle) = (Some(stock.lull), stock.idle + 1);
            self.pool.has_changed.notify_all();
        }
        self.is_busy = supply.is_some();
        if self.is_busy {
            (stock.busy, stock.lull, stock.idle) = (stock.busy + 1, stock.lull + 1, 0);
        }
        self.pool.announce(stock);
        supply.unwrap_or(if stock.idle == stock.workers { Supply::Exhausted } else { Supply::Wait })
    }

    /// Sleeps a little, unless another [`Share::refill`] is worth it now.
    pub fn wait(&self) {
        let stock = lock(&self.pool.stock);
        let has_news = !stock.ready.is_empty()
            || stock.is_lull() && (self.idle_in != Some(stock.lull) || stock.idle == stock.workers);
        if !has_news {
            drop(self.pool.has_changed.wait_timeout(stock, LONGEST_WAIT));
        }
    }

    /// That of the whole pool.
    pub fn memory(&self) -> usize {
        self.pool.batches.load(Relaxed) * (size_of::<[Node; BATCH]>() + 2 * size_of::<Batch>())
    }
}

impl Pool {
    fn announce(&self, stock: &Stock) {
        let is_hungry = stock.ready.len() < stock.workers - stock.busy;
        if self.is_hungry.load(Relaxed) != is_hungry {
            self.is_hungry.store(is_hungry, Relaxed);
        }
        self.batches.store(stock.ready.len() + stock.next_level.len(), Relaxed);
    }
}

impl Stock {
    fn is_lull(&self) -> bool {
        self.busy == 0 && self.ready.is_empty()
    }
}
