//! What a descriptor of the network stands for. `Endpoint.java` says what the fields mean.

use std::marker::PhantomData;

use classfile::descriptor::BasicType;
use execution::checking;
use vm::{Context, Outcome, Ref, Value, Vm};

use super::address::Address;
use super::error::Error;
use super::network;

pub const CLASS: &str = "jdk/internal/heddle/Endpoint";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Endpoint(pub Ref);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A TCP socket that has no connection, and is not waiting for one.
    Unconnected,
    Listener,
    /// It waits for room in a listener's backlog.
    Connecting,
    Connection,
    Datagrams,
    PipeSource,
    PipeSink,
    Selector,
    /// An `eventfd`, which wakes a selector.
    Signal,
}

/// The name and the type of a field.
pub struct Field<T>(&'static str, PhantomData<T>);

/// A field that holds an array of endpoints, or null for none.
#[derive(Clone, Copy)]
pub struct List(&'static str);

const fn field<T>(name: &'static str) -> Field<T> {
    Field(name, PhantomData)
}

pub const KIND: Field<Kind> = field("kind");
pub const IS_NON_BLOCKING: Field<bool> = field("isNonBlocking");
pub const IS_CLOSED: Field<bool> = field("isClosed");
pub const OPTIONS: Field<Ref> = field("options");
pub const LOCAL: Field<Address> = field("local");
pub const REMOTE: Field<Address> = field("remote");
pub const HAS_CHOSEN_PORT: Field<bool> = field("hasChosenPort");
pub const WILL_LINGER: Field<bool> = field("willLinger");
pub const PEER: Field<Ref> = field("peer");
pub const IS_INPUT_SHUT: Field<bool> = field("isInputShut");
pub const IS_OUTPUT_SHUT: Field<bool> = field("isOutputShut");
pub const IS_FINISHED: Field<bool> = field("isFinished");
const ERROR: Field<i32> = field("error");
pub const FIRST: Field<Ref> = field("first");
pub const LAST: Field<Ref> = field("last");
pub const TAKEN: Field<i32> = field("taken");
pub const SIZE: Field<i32> = field("size");
pub const PROMISED: Field<i32> = field("promised");
pub const WRITTEN: Field<i32> = field("written");
pub const SEGMENT: Field<i32> = field("segment");
pub const FIT: Field<i32> = field("fit");
pub const HAS_BEEN_CUT: Field<bool> = field("hasBeenCut");
pub const BACKLOG: Field<i32> = field("backlog");
pub const INTERESTS: Field<Ref> = field("interests");
pub const MEMBERS: List = List("members");
pub const CALLERS: List = List("callers");
pub const WATCHERS: List = List("watchers");

impl Endpoint {
    pub fn new(vm: &mut Vm, kind: Kind) -> Outcome<Self> {
        let endpoint = Self(vm.allocate(vm.jdk_class(CLASS)?));
        endpoint.set(vm, KIND, kind);
        Ok(endpoint)
    }

    pub fn get<T: Value>(self, vm: &Vm, field: Field<T>) -> T {
        vm.raw_get(self.0, field.0)
    }

    /// Only a step may do this, and it must call [`Endpoint::announce_change`] too.
    pub fn set<T: Value>(self, vm: &mut Vm, field: Field<T>, value: T) {
        vm.raw_set(self.0, field.0, value);
    }

    pub fn list(self, vm: &Vm, list: List) -> Vec<Self> {
        match vm.raw_get(self.0, list.0) {
            Ref::NULL => Vec::new(),
            array => vm.raw_elements(array).into_iter().map(Self).collect(),
        }
    }

    pub fn change_list<R>(
        self,
        vm: &mut Vm,
        list: List,
        change: impl FnOnce(&mut Vec<Self>) -> R,
    ) -> R {
        let mut endpoints = self.list(vm, list);
        let result = change(&mut endpoints);
        let objects = Vec::from_iter(endpoints.iter().map(|it| it.0));
        let array = if objects.is_empty() { Ref::NULL } else { vm.new_array_from(&objects) };
        vm.raw_set(self.0, list.0, array);
        result
    }

    pub fn peer(self, vm: &Vm) -> Option<Self> {
        Some(self.get(vm, PEER)).filter(|it| !it.is_null()).map(Self)
    }

    pub fn pair_with(self, vm: &mut Vm, other: Self) {
        self.set(vm, PEER, other.0);
        other.set(vm, PEER, self.0);
    }

    pub fn error(self, vm: &Vm) -> Option<Error> {
        Error::PENDING.into_iter().find(|&it| it as i32 == self.get(vm, ERROR))
    }

    pub fn set_error(self, vm: &mut Vm, error: Error) {
        self.set(vm, ERROR, error as i32);
    }

    /// An error is reported once.
    pub fn take_error(self, vm: &mut Vm) -> Option<Error> {
        self.error(vm).inspect(|_| self.set(vm, ERROR, 0))
    }

    /// Makes the running step happen before those that later use this endpoint or its peer.
    pub fn announce_change(self, cx: &mut Context) -> Outcome<()> {
        let network = network(cx)?;
        // To a sampler, a thread that never writes is spinning.
        cx.running.shared_writes += 1;
        checking(cx).alert_waiters_of(network);
        for endpoint in [Some(self), self.peer(cx)].into_iter().flatten() {
            checking(cx).act_on(endpoint.0);
            for selector in endpoint.list(cx, WATCHERS) {
                checking(cx).alert_waiters_of(selector.0);
            }
        }
        Ok(())
    }
}

impl Value for Kind {
    const TYPE: BasicType = BasicType::Int;

    fn from_register(bits: u64) -> Self {
        [
            Self::Unconnected,
            Self::Listener,
            Self::Connecting,
            Self::Connection,
            Self::Datagrams,
            Self::PipeSource,
            Self::PipeSink,
            Self::Selector,
            Self::Signal,
        ][bits as usize]
    }

    fn to_register(self) -> u64 {
        self as u64
    }
}
