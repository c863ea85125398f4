//! Remembers how a frame came to a test that several paths lead to, as to `c` in `(a || b) && c`.

use vm::Body;

/// A thread's number and a depth in its stack.
pub(crate) type FrameKey = (u16, u32);

#[derive(Clone, Copy)]
pub(crate) struct OpenPath {
    pub frame: FrameKey,
    pub body: &'static Body,
    pub decision: u16,
    /// One bit for the number of each path so far.
    pub paths: u64,
}

/// Those of the frames that are within such a decision now.
#[derive(Clone, Default)]
pub(crate) struct OpenPaths(pub Vec<OpenPath>);

impl OpenPath {
    pub fn is_of(&self, other: &Self) -> bool {
        (self.frame, self.decision) == (other.frame, other.decision)
            && std::ptr::eq(self.body, other.body)
    }
}

impl OpenPaths {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn open(&mut self, path: OpenPath) {
        self.0.retain(|other| other.frame != path.frame);
        self.0.push(path);
    }

    /// Takes out the paths so far. If they are unknown, there are none.
    pub(crate) fn close(&mut self, path: &OpenPath) -> u64 {
        let position = self.0.iter().position(|other| other.is_of(path));
        position.map_or(0, |position| self.0.swap_remove(position).paths)
    }
}
