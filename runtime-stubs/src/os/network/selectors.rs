//! `epoll(7)`, on which selectors and asynchronous channels rest, and the signal that wakes it.

use execution::checking;
use vm::{Context, Natives, Outcome, Ref, Vm};

use super::descriptors::{self, numbered};
use super::endpoint::{Endpoint, INTERESTS, KIND, Kind, MEMBERS, SIZE, WATCHERS};
use super::waits::{IN, events, poll, timeout_of};
use super::{choose, step};
use crate::os::buffers::Buffers;

// The operations of `epoll_ctl`, and its errors.
const ADD: i32 = 1;
const DELETE: i32 = 2;
const ENOENT: i32 = 2;
const EBADF: i32 = 9;
const EEXIST: i32 = 17;

/// After one event, the interest rests until it is set again.
const ONE_SHOT: i32 = 1 << 30;

/// An entry of the result has the events, and then the descriptor.
const ENTRY_BYTES: i32 = 8;

#[derive(Clone, Copy)]
pub struct Interest {
    pub member: Endpoint,
    number: i32,
    /// None while it rests.
    pub events: i32,
}

pub fn interests(vm: &Vm, selector: Endpoint) -> Vec<Interest> {
    let words = selector.get(vm, INTERESTS);
    let members = selector.list(vm, MEMBERS).into_iter().enumerate();
    let word = |position| vm.raw_element(words, position);
    members
        .map(|(at, member)| Interest { member, number: word(2 * at), events: word(2 * at + 1) })
        .collect()
}

/// The members that have events, each with those.
pub fn ready(vm: &Vm, selector: Endpoint) -> Vec<Interest> {
    let awake = interests(vm, selector).into_iter().filter(|it| it.events != 0);
    let current = awake.map(|it| Interest { events: events(vm, it.member, it.events), ..it });
    current.filter(|it| it.events != 0).collect()
}

/// Takes an endpoint that is being closed out of every selector, and its members out of it.
pub fn forget(vm: &mut Vm, endpoint: Endpoint) {
    for selector in endpoint.list(vm, WATCHERS) {
        remove(vm, selector, endpoint);
    }
    if endpoint.get(vm, KIND) == Kind::Selector {
        endpoint.list(vm, MEMBERS).into_iter().for_each(|member| remove(vm, endpoint, member));
    }
}

fn remove(vm: &mut Vm, selector: Endpoint, member: Endpoint) {
    change_interests(vm, selector, |all| all.retain(|it| it.member != member));
    member.change_list(vm, WATCHERS, |all| all.retain(|&it| it != selector));
}

fn change_interests(vm: &mut Vm, selector: Endpoint, change: impl FnOnce(&mut Vec<Interest>)) {
    let mut all = interests(vm, selector);
    change(&mut all);
    // The order of registering would only split states.
    all.sort_by_key(|it| it.number);
    let words = Vec::from_iter(all.iter().flat_map(|it| [it.number, it.events]));
    let words = if words.is_empty() { Ref::NULL } else { vm.new_array_from(&words) };
    selector.set(vm, INTERESTS, words);
    selector.change_list(vm, MEMBERS, |list| *list = all.iter().map(|it| it.member).collect());
}

/// Returns an `errno`.
fn control(cx: &mut Context, selector: i32, action: i32, number: i32, events: i32) -> Outcome<i32> {
    step(cx)?;
    let open = |number| numbered(cx, number).ok();
    let (Some(selector), Some(member)) = (open(selector), open(number)) else { return Ok(EBADF) };
    match (action, member.list(cx, WATCHERS).contains(&selector)) {
        (ADD, true) => return Ok(EEXIST),
        (ADD, false) => {}
        (_, true) => remove(cx, selector, member),
        (_, false) => return Ok(ENOENT),
    }
    if action != DELETE {
        change_interests(cx, selector, |all| all.push(Interest { member, number, events }));
        member.change_list(cx, WATCHERS, |all| all.push(selector));
    }
    selector.announce_change(cx).map(|()| 0)
}

fn wait(cx: &mut Context, selector: i32, address: i64, most: i32, millis: i32) -> Outcome<i32> {
    let selector = numbered(cx, selector)?;
    poll(cx, selector, IN, timeout_of(millis.into()))?;
    let (signals, mut found): (Vec<_>, Vec<_>) =
        ready(cx, selector).into_iter().partition(|it| it.member.get(cx, KIND) == Kind::Signal);
    let (into, count) =
        (Buffers::at(cx, address, most * ENTRY_BYTES)?, signals.len() + found.len());
    let count = count.min(most as usize);
    into.announce_filling(cx, count * ENTRY_BYTES as usize)?;
    // Any channel may come first.
    let first = choose(cx, found.len())?;
    found.rotate_left(first);
    found.splice(..0, signals);
    found.truncate(count);

    let words = found.iter().flat_map(|it| [it.events, it.number]);
    into.fill(cx, &Vec::from_iter(words.flat_map(i32::to_le_bytes)));
    found.iter().for_each(|it| checking(cx).learn_from(it.member.0));
    let is_spent =
        |it: &Interest| it.events & ONE_SHOT != 0 && found.iter().any(|to| to.member == it.member);
    if interests(cx, selector).iter().any(is_spent) {
        change_interests(cx, selector, |all| {
            all.iter_mut().filter(|it| is_spent(it)).for_each(|it| it.events = 0)
        });
        selector.announce_change(cx)?;
    }
    Ok(count as i32)
}

/// Returns whether the signal was set.
pub fn set_signal(cx: &mut Context, signal: Endpoint, is_set: bool) -> Outcome<bool> {
    step(cx)?;
    let was_set = signal.get(cx, SIZE) != 0;
    signal.set(cx, SIZE, is_set.into());
    signal.announce_change(cx).map(|()| was_set)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/EPoll")
        .add("eventSize", "()I", |_: &mut Context| Ok(ENTRY_BYTES))
        .ignore("eventsOffset", "()I")
        .add("dataOffset", "()I", |_: &mut Context| Ok(ENTRY_BYTES / 2))
        .add("create", "()I", |cx: &mut Context| descriptors::create(cx, Kind::Selector))
        .add("ctl", "(IIII)I", control)
        .add("wait", "(IJII)I", wait);
    natives
        .class("sun/nio/ch/EventFD")
        .add("eventfd0", "()I", |cx: &mut Context| descriptors::create(cx, Kind::Signal))
        .add("set0", "(I)I", |cx: &mut Context, number: i32| {
            set_signal(cx, numbered(cx, number)?, true).map(|_| size_of::<u64>() as i32)
        });
}
