//! Holds the state store against a naive description of the VM, for tests.

use std::collections::HashMap;

use classfile::code::Kind;
use execution::{Execution, Move, Purpose, Semantics, Start};
use vm::{Heap, Launch, Ref, Suspension, Timer, Vm, identity_hash};

/// What an audit has seen.
#[derive(Debug)]
pub struct Audit {
    pub states: usize,
    /// The moves that led to a state which another move had reached before.
    pub matches: usize,
}

/// Makes `moves` moves, each out of a stored state picked at random. Panics unless each state is
/// restored exactly, and two states get one id exactly if their descriptions are equal.
pub fn audit(launch: Launch, library: &'static explain::Library, moves: u32) -> Audit {
    let purpose = Purpose::Check { keeps_output: true };
    let execution = Execution::boot(launch, &library.execution, Semantics::default(), purpose);
    let mut execution = execution.expect("the JDK boots");
    execution.run_prefix(&|_| None).expect("the prefix runs");
    let mut store = execution.freeze();
    execution.watch_all_reads(true);
    let mut frozen = execution.vm.state.heap.clone();

    let first = describe(&execution.vm, &mut frozen);
    let mut stored = vec![(store.save(&execution.vm), first.clone())];
    let mut ids = HashMap::from([(first, stored[0].0)]);
    let mut matches = 0;
    for round in 0..moves {
        let random = identity_hash(round) as usize;
        // Mostly go on from the newest state, so as to get deep.
        let position = if round % 8 == 0 { random % stored.len() } else { stored.len() - 1 };
        let (state, description) = &stored[position];
        store.restore(&mut execution.vm, *state);
        assert!(
            describe(&execution.vm, &mut frozen) == *description,
            "{state:?} is restored wrongly"
        );

        assert!(store.is_canonical(&execution.vm), "{state:?} has a wrong address");

        // A long transition changes many links at once.
        execution.rules.assumptions.is_reducing = round % 3 != 0;
        let thread = (random >> 16) % execution.vm.state.threads.len();
        if !execution.vm.state.threads[thread].is_alive() {
            continue;
        }
        let start = match execution.vm.state.threads[thread].status.timer {
            _ if round % 64 == 1 && execution.vm.state.clock.has_been_read => Start::Spin,
            Timer::None => Start::Run,
            Timer::ShortSleep(_) => Start::Overtake,
            _ => Start::Expire,
        };
        if let Suspension::Stopped(_) = execution.make_move(&mut store, &Move::new(thread, start)) {
            continue;
        }
        let (description, next) = (describe(&execution.vm, &mut frozen), store.save(&execution.vm));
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
    let mut numbering = Numbering { heap: &vm.state.heap, young: Vec::new() };
    let mut parts = vec![format!("{:?} {:?}", vm.state.clock, vm.state.output)];
    for (number, thread) in vm.state.threads.iter().enumerate().filter(|it| it.1.is_alive()) {
        let status = &thread.status;
        let references = status.references().map(|object| numbering.of(object));
        let wait = status.wait.map(|wait| (wait.entries, wait.progress as u8));
        let permit = (status.has_permit, status.is_permit_stray);
        let flags = (status.is_daemon, permit, status.hashes, status.shown);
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
    for object in (1..vm.state.heap.address_limit() as u32).map(Ref) {
        if frozen.has(object)
            && vm.state.heap.has(object)
            && vm.state.heap.content(object) != frozen.content(object)
        {
            parts.push(format!("{object:?} {:?}", numbering.content(object)));
        }
    }
    let mut described = 0;
    while let Some(&object) = numbering.young.get(described) {
        parts.push(format!("{} {:?}", vm.state.heap.is_shared(object), numbering.content(object)));
        described += 1;
    }
    parts.join("\n")
}
