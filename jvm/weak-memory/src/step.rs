//! What a thread does to the order of memory.

use smallvec::SmallVec;

/// That of an object. Zero is none.
pub type Address = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    pub object: Address,
    pub offset: u32,
}

/// The access modes of `VarHandle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Order {
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
}

/// Anything that can know of an access, in the sense that the access happens before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holder {
    Thread(u16, Role),
    Global(Global),
    Object(Address, Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// What the thread knows now.
    Current,
    /// What it knew at its last release fence, which each later write passes on.
    Fenced,
    /// What its reads have met, which its next acquire fence makes it know.
    Pending,
    /// The writes that its plain reads may go on seeing for ever.
    Cached,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Global {
    /// The full fences so far.
    Fences,
    /// The writes that the volatile accesses so far have made or seen.
    Volatiles,
    /// The threads that have ended.
    Ends,
    /// The system calls, and the harnesses that stand between threads.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Monitor,
    /// All that the model of a library class keeps in the object.
    Model,
    Permit,
    End,
    Initializer,
    /// The end of its constructor, which only a read of a final field learns of.
    Finals,
    /// The latest write to the variable at this offset.
    Latest(u32),
    /// All volatile writes to it.
    Volatile(u32),
    /// The volatile reads of it, which come before its next write but need not happen before that.
    Readers(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flow {
    /// The second comes to know what the first does.
    Pass(Holder, Holder),
    /// The same from every part of an object.
    Gather(Address, Holder),
    Clear(Holder),
    /// Every thread comes to know of the accesses to an object.
    Settle(Address),
}

/// An access to the bytes `start..end` of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub object: Address,
    pub start: u32,
    pub end: u32,
    pub is_element: bool,
    pub reads: bool,
    pub writes: bool,
    pub order: Order,
    /// It is taken to be ordered with all others, so it is no part of a race.
    pub is_trusted: bool,
    /// It has read an earlier write than the latest.
    pub is_stale: bool,
    /// A volatile access that runs later may come before its write.
    pub may_be_overtaken: bool,
    /// The family of variables that it belongs to. Races are sought for one at a time.
    pub location: u32,
    /// Races that differ in these two are told apart.
    pub label: u32,
    pub is_users: bool,
    /// What it writes, if that is wanted and means the same in every state.
    pub value: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Flow(Flow),
    Access(Access),
    Rename(Renaming),
}

/// What has another name from now on, each as the old and the new.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Renaming {
    /// An object that is gone gets zero.
    pub objects: Vec<(Address, Address)>,
    pub threads: Vec<(u16, u16)>,
}

impl Order {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::Volatile)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::Volatile)
    }

    /// Whether it is atomic, and promises less order than a volatile access.
    #[inline]
    pub fn is_weak(self) -> bool {
        !matches!(self, Self::Plain | Self::Volatile)
    }
}

impl Holder {
    pub const fn thread(thread: u16) -> Self {
        Self::Thread(thread, Role::Current)
    }

    pub(crate) fn latest(variable: Variable) -> Self {
        Self::Object(variable.object, Part::Latest(variable.offset))
    }

    pub(crate) fn readers(variable: Variable) -> Self {
        Self::Object(variable.object, Part::Readers(variable.offset))
    }

    pub(crate) fn is_part_of(self, object: Address) -> bool {
        matches!(self, Self::Object(it, _) if it == object)
    }
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Current, Self::Fenced, Self::Pending, Self::Cached];
}

impl Access {
    pub fn variable(&self) -> Variable {
        Variable { object: self.object, offset: self.start }
    }

    /// Those of its read, if that sees the latest write.
    pub(crate) fn inflow(&self, thread: u16) -> Option<Flow> {
        let role = if self.order.acquires() { Role::Current } else { Role::Pending };
        let flow = Flow::Pass(Holder::latest(self.variable()), Holder::Thread(thread, role));
        self.reads.then_some(flow)
    }

    /// Those of its write. An update and a volatile write keep what earlier writes have passed on.
    pub(crate) fn outflows(&self, thread: u16) -> SmallVec<[Flow; 2]> {
        let latest = Holder::latest(self.variable());
        let role = if self.order.releases() { Role::Current } else { Role::Fenced };
        let replaces = !self.reads && self.order != Order::Volatile;
        let flows = [
            replaces.then_some(Flow::Clear(latest)),
            Some(Flow::Pass(Holder::Thread(thread, role), latest)),
        ];
        flows.into_iter().flatten().filter(|_| self.writes).collect()
    }

    /// Whether the two are a data race unless happens-before orders them.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.overlaps(other)
            && (self.writes || other.writes)
            && (self.order == Order::Plain || other.order == Order::Plain)
            && !self.is_trusted
            && !other.is_trusted
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.object == other.object && self.start < other.end && other.start < self.end
    }
}

impl Renaming {
    pub(crate) fn object(&self, old: Address) -> Option<Address> {
        let new = self.objects.iter().find(|it| it.0 == old).map_or(old, |it| it.1);
        (new != 0).then_some(new)
    }

    pub(crate) fn thread(&self, old: u16) -> u16 {
        self.threads.iter().find(|it| it.0 == old).map_or(old, |it| it.1)
    }

    pub(crate) fn holder(&self, old: Holder) -> Option<Holder> {
        Some(match old {
            Holder::Thread(thread, role) => Holder::Thread(self.thread(thread), role),
            Holder::Global(_) => old,
            Holder::Object(object, part) => Holder::Object(self.object(object)?, part),
        })
    }
}
