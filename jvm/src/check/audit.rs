//! Holds the state store against a naive description of the VM, for tests.

use std::collections::HashMap;

use classfile::code::Kind;

use super::transition::{Move, run_turn};
use crate::heap::{Heap, identity_hash};
use crate::interpreter::Suspension;
use crate::schedule::Start;
use crate::thread::Timer;
use crate::vm::Purpose;
use crate::{Launch, Library, Ref, Semantics, Vm};

/// What an audit has seen.
#[derive(Debug)]
pub struct Audit {
    pub states: usize,
    /// The moves that led to a state which another move had reached before.
    pub matches: usize,
}

/// Makes `moves` moves, each out of a stored state picked at random. Panics unless each state is
/// restored exactly, and two states get one id exactly if their descriptions are equal.
pub fn audit(launch: Launch, library: Library, moves: u32) -> Audit {
    let purpose = Purpose::Check { keeps_output: true };
    let mut vm = Vm::boot(launch, library, Semantics::default(), purpose).expect("the JDK boots");
    vm.run_prefix(&|_| None).expect("the prefix runs");
    let mut store = vm.freeze();
    vm.knowledge.watches_all_reads = true;
    let mut frozen = vm.heap.clone();

    let first = describe(&vm, &mut frozen);
    let mut stored = vec![(store.save(&vm), first.clone())];
    let mut ids = HashMap::from([(first, stored[0].0)]);
    let mut matches = 0;
    for round in 0..moves {
        let random = identity_hash(round) as usize;
        // Mostly go on from the newest state, so as to get deep.
        let position = if round % 8 == 0 { random % stored.len() } else { stored.len() - 1 };
        let (state, description) = &stored[position];
        store.restore(&mut vm, *state);
        assert!(describe(&vm, &mut frozen) == *description, "{state:?} is restored wrongly");

        let thread = (random >> 16) % vm.threads.len();
        if !vm.threads[thread].is_alive() {
            continue;
        }
        let start = match vm.threads[thread].status.timer {
            _ if round % 64 == 1 && vm.clock.has_been_read => Start::Spin,
            Timer::None => Start::Run,
            Timer::ShortSleep(_) => Start::Overtake,
            _ => Start::Expire,
        };
        if vm.begin_move(&Move::new(thread, start))
            && matches!(run_turn(&mut vm, &mut store, thread), Suspension::Stopped(_))
        {
            continue;
        }
        let (description, next) = (describe(&vm, &mut frozen), store.save(&vm));
        match ids.insert(description.clone(), next) {
            Some(known) => {
                assert_eq!(known, next, "equal states have two ids");
                matches += usize::from(next != *state);
            }
            None => {
                assert_eq!(next.0 as usize, stored.len(), "different states have one id");
                stored.push((next, description));
            }
        }
    }
    Audit { states: stored.len(), matches }
}

/// Numbers the young objects in the order in which they are first mentioned.
struct Numbering<'a> {
    heap: &'a Heap,
    young: Vec<Ref>,
}

impl Numbering<'_> {
    fn of(&mut self, object: Ref) -> u64 {
        if self.heap.is_base(object) {
            return object.0.into();
        }
        let position = self.young.iter().position(|&known| known == object).unwrap_or_else(|| {
            self.young.push(object);
            self.young.len() - 1
        });
        1 << 32 | position as u64
    }

    fn content(&mut self, object: Ref) -> Vec<u64> {
        let mut words: Vec<u64> = self.heap.content(object).iter().map(|&it| it.into()).collect();
        self.heap
            .references(object)
            .for_each(|word| words[word] = self.of(Ref(words[word] as u32)));
        words
    }
}

/// All that the rest of an execution can depend on, found by looking at everything.
fn describe(vm: &Vm, frozen: &mut Heap) -> String {
    frozen.adopt_constants();
    let mut numbering = Numbering { heap: &vm.heap, young: Vec::new() };
    let mut parts = vec![format!("{:?} {:?}", vm.clock, vm.output)];
    for (number, thread) in vm.threads.iter().enumerate().filter(|it| it.1.is_alive()) {
        let status = &thread.status;
        let references = status.references().map(|object| numbering.of(object));
        let wait = status.wait.map(|wait| (wait.entries, wait.progress as u8));
        let flags = (status.is_daemon, status.has_permit, status.hashes, status.shown);
        let times = (status.timer, status.stopwatch);
        parts.push(format!("{number} {references:?} {wait:?} {flags:?} {times:?}"));
        for (depth, frame) in thread.stack.frames.iter().enumerate() {
            let live = thread.stack.live_registers(depth).iter().map(|&(register, kind)| {
                let bits = thread.stack.registers[frame.base as usize + usize::from(register)];
                if kind == Kind::Reference { numbering.of(Ref(bits as u32)) } else { bits }
            });
            let place = (frame.body.method.id, frame.pc, frame.result, frame.flags);
            parts.push(format!("{place:?} {:?}", live.collect::<Vec<_>>()));
        }
    }
    for object in (1..vm.heap.address_limit() as u32).map(Ref) {
        if frozen.has(object)
            && vm.heap.has(object)
            && vm.heap.content(object) != frozen.content(object)
        {
            parts.push(format!("{object:?} {:?}", numbering.content(object)));
        }
    }
    let mut described = 0;
    while let Some(&object) = numbering.young.get(described) {
        parts.push(format!("{} {:?}", vm.heap.is_shared(object), numbering.content(object)));
        described += 1;
    }
    parts.join("\n")
}
