//! The store against naive structures, on seeded random values.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use fastrand::Rng;
use mc_core::StateId;
use mc_core::store::{Maps, Records, States};

/// Checks that values and ids correspond one to one.
struct Bijection<T> {
    ids: HashMap<T, u32>,
    values: HashMap<u32, T>,
}

impl<T: Clone + Eq + Hash> Bijection<T> {
    fn new() -> Self {
        Self { ids: HashMap::new(), values: HashMap::new() }
    }

    fn check(&mut self, value: &T, id: u32) {
        assert_eq!(*self.ids.entry(value.clone()).or_insert(id), id, "one value has two ids");
        assert!(self.values.entry(id).or_insert(value.clone()) == value, "two values share an id");
    }
}

/// Mostly zeros and small numbers, so that runs repeat and look like lists of chunk ids.
fn random_words(rng: &mut Rng, length: usize) -> Vec<u32> {
    let mut words = vec![0; length];
    for _ in 0..rng.usize(..4).min(length) {
        words[rng.usize(..length)] = rng.choice([1, 2, 3, u32::MAX]).unwrap();
    }
    words
}

#[test]
fn records_are_lossless() {
    let mut rng = Rng::with_seed(1);
    let (mut records, mut seen, mut scratch) = (Records::default(), Bijection::new(), vec![9]);
    let long = [2047, 2048, 2049, 65_536, 65_537].repeat(3);
    let lengths: Vec<_> = (0..20_000).map(|n| n % 140).chain(long).collect();
    for length in lengths {
        let words = random_words(&mut rng, length);
        seen.check(&words, records.intern(&words));
    }
    for (id, words) in seen.values {
        assert_eq!(records.get(id, &mut scratch), words);
    }
}

#[test]
fn similar_long_records_share_memory() {
    let mut records = Records::default();
    let mut words: Vec<u32> = (0..100_000).collect();
    records.intern(&words);
    let before = records.memory();
    words[54_321] = 0;
    records.intern(&words);
    assert!(records.memory() - before < 1000);
}

#[test]
fn states_are_lossless_and_dense() {
    let mut rng = Rng::with_seed(2);
    let (mut states, mut seen, mut parts) = (States::default(), Bijection::new(), vec![9]);
    for n in 0..15_000 {
        let words = random_words(&mut rng, n % 90);
        let state = states.intern(&words);
        seen.check(&words, state.0);
        // A successor differs from the loaded state in one part at most.
        states.load(state, &mut parts);
        parts.iter_mut().skip(rng.usize(..90)).take(1).for_each(|part| *part ^= 1);
        seen.check(&parts, states.intern(&parts).0);
    }
    for id in 0..seen.values.len() as u32 {
        states.get(StateId(id), &mut parts);
        assert_eq!(parts, seen.values[&id]);
    }
}

#[test]
fn a_state_of_independent_parts_costs_under_seventeen_bytes() {
    let mut states = States::default();
    for n in 0..1 << 18 {
        states.intern(&[0, 3, 6, 9, 12, 15].map(|shift| n >> shift & 7));
        assert!(n < 50_000 || states.memory() < 17 * n as usize);
    }
}

#[test]
fn maps_are_canonical_and_differences_exact() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let clusters = [0, 60, 500, 40_000, rng.u32(..1 << 31), (1 << 31) - 4, u32::MAX - 11];
        let keys: Vec<u32> =
            (0..rng.usize(1..60)).map(|_| rng.choice(clusters).unwrap() + rng.u32(..12)).collect();
        let (mut maps, mut seen) = (Maps::default(), Bijection::new());
        let mut history = vec![(Maps::EMPTY, BTreeMap::new())];
        for _ in 0..100 {
            let (id, mut content) = history[rng.usize(history.len() / 2..history.len())].clone();
            let changes: BTreeMap<_, _> = (0..rng.usize(..8))
                .map(|_| (*rng.choice(&keys).unwrap(), rng.bool().then(|| rng.u32(..3))))
                .collect();
            for (&key, &value) in &changes {
                match value {
                    Some(value) => content.insert(key, value),
                    None => content.remove(&key),
                };
            }
            let mut changes = Vec::from_iter(changes);
            rng.shuffle(&mut changes);
            let id = maps.update(id, &mut changes);
            seen.check(&content, id);
            let mut at_once = naive_difference(&BTreeMap::new(), &content);
            assert_eq!(maps.update(Maps::EMPTY, &mut at_once), id);

            let (other_id, other) = rng.choice(&history).unwrap();
            let mut difference = Vec::new();
            maps.difference(id, *other_id, &mut difference);
            assert_eq!(difference, naive_difference(&content, other));
            assert_eq!(maps.update(id, &mut difference), *other_id);
            history.push((id, content));
        }
    }
}

fn naive_difference(from: &BTreeMap<u32, u32>, to: &BTreeMap<u32, u32>) -> Vec<(u32, Option<u32>)> {
    let differing = from.keys().chain(to.keys()).filter(|key| from.get(key) != to.get(key));
    let changes: BTreeMap<_, _> = differing.map(|&key| (key, to.get(&key).copied())).collect();
    Vec::from_iter(changes)
}

#[test]
fn a_small_change_to_a_large_map_costs_little() {
    let mut maps = Maps::default();
    let mut entries: Vec<_> = (0..100_000).map(|key| (key, Some(key))).collect();
    let map = maps.update(Maps::EMPTY, &mut entries);
    let before = maps.memory();
    assert_ne!(maps.update(map, &mut [(54_321, Some(0))]), map);
    assert!(maps.memory() - before < 400);
}

/// The threads intern the same values at the same time, in orders that keep meeting, while the
/// tables grow many times.
#[test]
fn threads_agree_on_every_id() {
    const VALUES: u32 = 60_000;
    let tables = (Records::default(), Maps::default(), States::default());
    let value = |n: u32| (0..n % 11 + n % 97 / 96 * 90).map(|it| it ^ n).collect::<Vec<_>>();
    let intern_all = |(mut records, mut maps, mut states): (Records, Maps, States), flip: u32| {
        let (mut ids, mut words) = (vec![[0; 3]; VALUES as usize], Vec::new());
        for n in (0..VALUES).map(|n| n ^ flip) {
            let record = records.intern(&value(n));
            assert_eq!(records.get(record, &mut words), value(n));
            let map = maps.update(Maps::EMPTY, &mut [(n % 8, Some(record)), (8 + n, Some(n))]);
            let state = states.intern(&[map, record, n]);
            states.get(state, &mut words);
            assert_eq!(words, [map, record, n]);
            ids[n as usize] = [record, map, state.0];
        }
        ids
    };
    let results = std::thread::scope(|scope| {
        let threads = [0, 0, 1, 31].map(|flip| {
            let tables = tables.clone();
            scope.spawn(move || intern_all(tables, flip))
        });
        threads.map(|thread| thread.join().unwrap())
    });
    let afterwards = intern_all(tables, 0);
    assert!(results.iter().all(|ids| *ids == afterwards));
    assert!(afterwards.iter().all(|ids| ids[2] < VALUES + 4 * 512), "state ids are nearly dense");
}
