//! How large an execution of a program is, and what makes it so.

/// That of the longest sampled execution.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The execution ended.
    pub is_whole: bool,
    /// Those that ran in it, the main thread included.
    pub threads: u32,
    pub steps: u64,
    /// Thread names with their steps, most first.
    pub busiest: Vec<(String, u64)>,
    /// Most steps first.
    pub contended: Vec<Contention>,
    pub clock_moves: u64,
    pub reads_clock: bool,
}

/// Something that several threads keep coming to.
#[derive(Clone, Debug)]
pub struct Contention {
    /// A location such as `pkg.Class.field`, or the class of a lock.
    pub subject: String,
    pub is_lock: bool,
    /// An `int` or a `long` that keeps being written: a counter.
    pub is_number: bool,
    pub steps: u64,
    pub threads: u32,
}
