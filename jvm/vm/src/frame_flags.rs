//! The flags of a frame. A stored state has room for fifteen.

pub type FrameFlags = u16;

/// On return, the caller runs its op again.
pub const RETRY: FrameFlags = 1;
/// It is in an atomic region: a library operation that runs without a switch.
pub const ATOMIC: FrameFlags = 2;
/// No other thread can tell when it runs, so the runtime passes over what it does.
pub const UNOBSERVED: FrameFlags = 4;
/// In a call only: run the bytecode, not the native in front of it.
pub const ORIGINAL: FrameFlags = 8;
/// In a call only: the callee is no part of its caller's atomic region.
pub const APART: FrameFlags = 16;
/// It has read its thread's stopwatch, which runs until the last such frame is gone.
pub const TIMING: FrameFlags = 32;
/// It is a timed wait whose deadline has passed.
pub const EXPIRED: FrameFlags = 64;
/// Its atomic region is a framework's, which never continues one that the user's code has begun.
pub const FRAMEWORK: FrameFlags = 128;
/// The runtime has been told of the call that it is making, which has no frame yet.
pub const ANNOUNCING: FrameFlags = 256;
/// It is a call that the runtime follows. Its caller keeps the receiver meanwhile.
pub const ANNOUNCED: FrameFlags = 512;
/// It runs a task, in which its thread has learnt of an interrupt.
pub const INTERRUPTED: FrameFlags = 1024;
