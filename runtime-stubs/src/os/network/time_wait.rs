//! The end of a connection that is closed first keeps its port for a minute.
//!
//! That stops only a socket which binds the port without `SO_REUSEADDR`, or after one without it.

use execution::checking;
use vm::{Context, Outcome, SECOND, Value, Vm};

use super::address::Address;
use super::endpoint::{Endpoint, HAS_CHOSEN_PORT, LOCAL, REMOTE, WILL_LINGER};
use super::options::REUSE_ADDRESS;
use crate::table::Model;
use crate::table::invalidation::Invalidation::Event;

pub static REUSED_ADDRESSES: Model = Model::always(
    "reused-addresses",
    "Each TCP socket that asks for a certain port has `SO_REUSEADDR`, so it does not matter which \
     end of a connection was closed first.",
)
.invalidated_by(&[Event("a socket without that option asks for a port")]);

const DURATION: u64 = 60 * SECOND;

/// The key of the connections, each as the four numbers of a [`Lingering`].
const LINGERING: &str = "lingering connections";

struct Lingering {
    local: Address,
    remote: Address,
    since: u64,
    is_reusable: bool,
}

/// For the end that is the first to end its output. A program can hardly know any other port than
/// one that it has chosen.
pub fn note_first_end(cx: &mut Context, socket: Endpoint) {
    let matters = socket.get(cx, HAS_CHOSEN_PORT)
        && (socket.option(cx, REUSE_ADDRESS) == 0 || !REUSED_ADDRESSES.holds(cx));
    socket.set(cx, WILL_LINGER, matters);
}

/// For a socket that is being closed in good order.
pub fn begin(cx: &mut Context, socket: Endpoint) -> Outcome<()> {
    if socket.get(cx, WILL_LINGER) {
        let (local, remote) = (socket.get(cx, LOCAL), socket.get(cx, REMOTE));
        let is_reusable = socket.option(cx, REUSE_ADDRESS) != 0;
        let new = Lingering { local, remote, is_reusable, since: checking(cx).stamp_time()? };
        change(cx, |all| all.push(new));
    }
    Ok(())
}

/// A reset from this socket ends the wait of its other end, which is closed.
pub fn end_for_peer_of(vm: &mut Vm, socket: Endpoint) {
    let ends = (socket.get(vm, REMOTE), socket.get(vm, LOCAL));
    change(vm, |all| all.retain(|it| (it.local, it.remote) != ends));
}

/// Whether such a connection keeps a TCP socket from an address.
pub fn is_taken(cx: &mut Context, socket: Endpoint, address: Address) -> Outcome<bool> {
    let reuses = socket.option(cx, REUSE_ADDRESS) != 0;
    if !reuses {
        REUSED_ADDRESSES.report_event(cx)?;
    }
    let conflicts = |it: &Lingering| it.local.overlaps(address) && !(reuses && it.is_reusable);
    let Some(since) = all(cx).into_iter().filter(conflicts).map(|it| it.since).max() else {
        return Ok(false);
    };
    checking(cx).read_time_stamps()?;
    Ok(checking(cx).read_clock()? < since + DURATION)
}

fn all(vm: &Vm) -> Vec<Lingering> {
    let words = vm.table_list::<i64>(LINGERING);
    let decode = |words: &[i64; 4]| {
        let [local, remote, since, is_reusable] = words.map(|it| it as u64);
        let [local, remote] = [local, remote].map(Address::from_register);
        Lingering { local, remote, since, is_reusable: is_reusable != 0 }
    };
    words.as_chunks().0.iter().map(decode).collect()
}

fn change(vm: &mut Vm, change: impl FnOnce(&mut Vec<Lingering>)) {
    let mut all = all(vm);
    change(&mut all);
    let encode = |it: &Lingering| {
        [it.local.to_register(), it.remote.to_register(), it.since, it.is_reusable.into()]
    };
    let words = Vec::from_iter(all.iter().flat_map(encode).map(|it| it as i64));
    vm.table_put_list(LINGERING, &words);
}
