//! How a report describes a thread that waits in a modelled class.

pub struct WaitEntry {
    pub place: WaitPlace,
    /// What the user knows the object as.
    pub kind: &'static str,
    /// What follows the thread's name. The object takes the place of `{}`.
    pub phrase: &'static str,
}

pub enum WaitPlace {
    /// The thread is parked on an object. This begins its class's name after
    /// `java/util/concurrent/`.
    Object(&'static str),
    /// A method on the stack explains the wait better than that object: the end of its class's
    /// name, and the start of its own.
    Operation(&'static str, &'static str),
}

pub const fn parked_on(class: &'static str, kind: &'static str, phrase: &'static str) -> WaitEntry {
    WaitEntry { place: WaitPlace::Object(class), kind, phrase }
}

pub const fn inside(
    class: &'static str,
    method: &'static str,
    kind: &'static str,
    phrase: &'static str,
) -> WaitEntry {
    WaitEntry { place: WaitPlace::Operation(class, method), kind, phrase }
}
