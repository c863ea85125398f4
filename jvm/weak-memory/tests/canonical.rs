//! A search tidies, renames and stores its views at every state, and a replay seldom does. Both must
//! offer each read the same choices in the same order.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use weak_memory::{Access, Address, Flow, Global, Holder, Order, Part, Role, Views};

const THREADS: u16 = 3;
/// Each is an object of its own.
const VARIABLES: u32 = 2;

#[derive(Clone, Copy, Debug)]
enum Action {
    Access {
        variable: u32,
        order: Order,
        kind: Kind,
        pick: usize,
    },
    Fence {
        acquires: bool,
        releases: bool,
        overtakes: bool,
    },
    Lock(u32),
    Unlock(u32),
    /// It ends, and the first thread joins it.
    End,
    /// The first thread starts it again, if it has ended.
    Start,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Read,
    Write(u64),
    Increment,
    /// A compare-and-set, with the expected value and the new one.
    Swap(u64, u64),
}

/// The values that a read may see, and which of them lasts.
type Offer = (Vec<u64>, usize);

/// Drives the views as the rules of an execution do.
#[derive(Clone, Debug)]
struct Machine {
    views: Views,
    memory: [u64; VARIABLES as usize],
    addresses: [Address; VARIABLES as usize],
    living: Vec<u16>,
    has_fences: bool,
    keeps_reads_in_order: bool,
    overtakes: bool,
}

impl Machine {
    fn act(&mut self, thread: u16, action: Action) -> Option<Offer> {
        let (own, first) = (Holder::thread(thread), Holder::thread(0));
        let monitor =
            |variable: u32| Holder::Object(self.addresses[variable as usize], Part::Monitor);
        match action {
            Action::Start if !self.living.contains(&thread) => {
                for role in Role::ALL {
                    self.views.apply(Flow::Clear(Holder::Thread(thread, role)));
                }
                self.views.apply(Flow::Pass(first, own));
                self.living.push(thread);
            }
            _ if !self.living.contains(&thread) => {}
            Action::End if thread != 0 => {
                self.views.apply(Flow::Pass(own, first));
                self.living.retain(|&it| it != thread);
            }
            Action::Lock(variable) => self.views.apply(Flow::Pass(monitor(variable), own)),
            Action::Unlock(variable) => self.views.apply(Flow::Pass(own, monitor(variable))),
            Action::Fence { acquires, releases, overtakes } if self.has_fences => {
                let can_overtake = acquires && releases && self.views.can_fence_overtake(thread);
                self.fence(thread, acquires, releases, can_overtake && overtakes);
                return Some((Vec::new(), can_overtake.into()));
            }
            Action::Access { variable, order, kind, pick } => {
                return self.access(thread, variable as usize, order, kind, pick);
            }
            _ => {}
        }
        None
    }

    fn fence(&mut self, thread: u16, acquires: bool, releases: bool, overtakes: bool) {
        let own = Holder::thread(thread);
        let [pending, fenced] = [Role::Pending, Role::Fenced].map(|it| Holder::Thread(thread, it));
        if acquires {
            self.views.apply(Flow::Pass(pending, own));
            self.views.apply(Flow::Clear(pending));
        }
        if acquires && releases {
            self.views.pass_fence(thread, overtakes);
            self.views.apply(Flow::Pass(own, Holder::Global(Global::Fences)));
        }
        if releases {
            self.views.apply(Flow::Pass(own, fenced));
        }
        self.views.refresh(thread);
    }

    fn access(
        &mut self,
        thread: u16,
        variable: usize,
        order: Order,
        kind: Kind,
        pick: usize,
    ) -> Option<Offer> {
        let written = |old: u64| match kind {
            Kind::Read => None,
            Kind::Write(value) => Some(value),
            Kind::Increment => Some(old + 1),
            Kind::Swap(expected, value) => (old == expected).then_some(value),
        };
        let order = match (kind, order) {
            (Kind::Read, Order::Release) | (Kind::Write(_), Order::Acquire) => Order::Plain,
            (Kind::Increment | Kind::Swap(..), Order::Plain) => Order::Opaque,
            _ => order,
        };
        let mut access = Access {
            object: self.addresses[variable],
            start: 0,
            end: 4,
            is_element: false,
            reads: !matches!(kind, Kind::Write(_)),
            writes: !matches!(kind, Kind::Read),
            order,
            is_trusted: false,
            is_stale: false,
            may_be_overtaken: self.overtakes,
            location: 0,
            label: 0,
            is_users: true,
            value: None,
        };
        let Self { views, has_fences, .. } = self;
        let replaces = |old| written(old).is_some();
        let may_choose = access.reads || access.may_be_overtaken;
        let choices = may_choose.then(|| views.choices(thread, &access, replaces, *has_fences));
        let mut choices = choices.flatten();
        if let Some(choices) = &mut choices
            && order == Order::Plain
            && self.keeps_reads_in_order
        {
            choices.keep_coherent();
        }
        choices.take_if(|it| it.all.len() < 2);
        let latest = self.memory[variable];
        let offer: Offer = choices.as_ref().map_or((vec![latest], 0), |choices| {
            (choices.all.iter().map(|it| it.value).collect(), choices.lasting)
        });
        let pick = pick % offer.0.len();
        let written = written(offer.0[pick]);
        access.writes = written.is_some();
        if access.writes {
            views.begin_history(&access, latest, false);
        }
        let chosen = choices.as_ref().map(|it| (it, pick));
        let source = match access.reads {
            true => views.read(thread, &access, chosen, *has_fences),
            false => chosen.filter(|_| pick != 0).map(|it| it.0.all[pick]),
        };
        if let Some(value) = written {
            views.write(thread, &access, (value, source), &self.living);
        }
        self.memory[variable] = views.latest(access.variable()).unwrap_or(latest);
        Some(offer).filter(|it| access.reads || it.0.len() > 1)
    }

    /// Does what a search does between two transitions. The objects swap their order.
    fn store(&mut self) -> Vec<u32> {
        let moved = |old: Address| VARIABLES + 1 - old;
        self.views.tidy(&self.living);
        self.views.rename(|old| Some(moved(old)));
        self.addresses = self.addresses.map(moved);
        let mut words = Vec::new();
        self.views.encode(&mut words);
        words
    }
}

fn machines() -> impl Strategy<Value = Machine> {
    any::<[bool; 3]>().prop_map(|[has_fences, keeps_reads_in_order, overtakes]| Machine {
        views: Views::default(),
        memory: [0; _],
        addresses: std::array::from_fn(|it| it as Address + 1),
        living: (0..THREADS).collect(),
        has_fences,
        keeps_reads_in_order,
        overtakes,
    })
}

fn executions() -> impl Strategy<Value = Vec<(u16, Action)>> {
    use Order::*;
    let order = prop::sample::select(&[Plain, Opaque, Acquire, Release, Volatile]);
    let kind = prop_oneof![
        4 => Just(Kind::Read),
        3 => (0..4_u64).prop_map(Kind::Write),
        1 => Just(Kind::Increment),
        1 => (0..4_u64, 0..4_u64).prop_map(|(expected, value)| Kind::Swap(expected, value)),
    ];
    let action = prop_oneof![
        16 => (0..VARIABLES, order, kind, 0..8_usize)
            .prop_map(|(variable, order, kind, pick)| Action::Access { variable, order, kind, pick }),
        2 => (1..4_u8, any::<bool>()).prop_map(|(it, overtakes)| {
            Action::Fence { acquires: it & 1 != 0, releases: it > 1, overtakes }
        }),
        1 => (0..VARIABLES).prop_map(Action::Lock),
        1 => (0..VARIABLES).prop_map(Action::Unlock),
        1 => Just(Action::End),
        1 => Just(Action::Start),
    ];
    vec((0..THREADS, action), 0..80)
}

proptest! {
    #![proptest_config(Config {
        cases: 10_000,
        max_shrink_iters: 50_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn storing_a_state_changes_no_choice(mut replay in machines(), execution in executions()) {
        let mut search = replay.clone();
        for (thread, action) in execution {
            prop_assert_eq!(search.act(thread, action), replay.act(thread, action));
            prop_assert_eq!(search.memory, replay.memory);
            search.views = Views::decode(&search.store());
        }
    }

    #[test]
    fn decoding_restores_what_was_encoded(mut machine in machines(), execution in executions()) {
        for (thread, action) in execution {
            machine.act(thread, action);
            let decoded = Views::decode(&machine.store());
            prop_assert_eq!(&decoded, &machine.views);
        }
    }
}
