//! How large one execution was, and where its steps went.

/// The longest sampled execution.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The execution ended.
    pub is_whole: bool,
    /// Those that ran in it, main included.
    pub threads: u32,
    pub steps: u64,
    /// Thread names with their steps, most first, at most 3.
    pub busiest: Vec<(String, u64)>,
    /// Most first, at most 3.
    pub contended: Vec<Contention>,
    pub clock_moves: u64,
    pub reads_clock: bool,
}

#[derive(Clone, Debug)]
pub struct Contention {
    /// A location such as `pkg.Class.field`, or the class of a lock.
    pub subject: String,
    pub is_lock: bool,
    /// An `int` or `long` that keeps being written: a counter.
    pub is_number: bool,
    pub steps: u64,
    pub threads: u32,
}
