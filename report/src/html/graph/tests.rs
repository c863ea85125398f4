use super::routes::between;
use super::*;

/// Cards of many sizes, some inside others, with arrows at random: cycles, twins and loops.
fn tangle(seed: u64) -> Graph {
    let mut draws = 0u64..;
    let mut below = |limit: usize| {
        let draw = [seed, draws.next().unwrap()].map(u64::to_le_bytes).concat();
        xxhash_rust::xxh3::xxh3_64(&draw) as usize % limit
    };
    let count = 1 + below(12);
    let cards = (0..count).map(|card| Card {
        title: "x".repeat(below(20)),
        rows: vec!["row".to_owned(); below(3)],
        parent: (seed % 2 == 1 && card > 0 && below(2) == 0).then(|| below(card)),
        ..Card::default()
    });
    let cards = cards.collect();
    let arrows = (0..below(2 * count)).map(|_| Arrow {
        from: below(count),
        to: below(count),
        label: vec!["y".repeat(below(12)); 1 + below(2)],
        style: "",
    });
    Graph { cards, arrows: arrows.collect() }
}

fn grown(rectangle: Rectangle, margin: f64) -> Rectangle {
    Rectangle { size: rectangle.size.map(|it| it + 2.0 * margin), ..rectangle }
}

#[test]
fn each_arrow_joins_its_cards_and_passes_behind_none() {
    for seed in 0..80 {
        let Drawing { cards, arrows } = tangle(seed).draw([500.0, 250.0], &mut 0);
        for PlacedArrow { arrow, points, .. } in &arrows {
            for (card, end) in [(arrow.from, points[0]), (arrow.to, points[points.len() - 1])] {
                let mut outlines = cards[card].frame.into_iter().chain([cards[card].body]);
                let touches = |it| grown(it, 1.0).contains(end) && !grown(it, -1.0).contains(end);
                assert!(outlines.any(touches), "seed {seed}");
            }
            let along = |pair: &[Point]| {
                let (from, to) = (pair[0], pair[1]);
                (0..50).map(move |it| between(from, to, f64::from(it) / 50.0))
            };
            for point in points.windows(2).flat_map(along) {
                assert!(
                    !cards.iter().any(|it| grown(it.body, -1.0).contains(point)),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_frame_holds_the_cards_under_it_and_no_others() {
    for seed in (1..80).step_by(2) {
        let graph = tangle(seed);
        let Drawing { cards, .. } = graph.draw([500.0, 250.0], &mut 0);
        for (outer, frame) in cards.iter().enumerate().filter_map(|it| Some((it.0, it.1.frame?))) {
            for (inner, card) in cards.iter().enumerate() {
                let is_under = graph.outwards(inner).any(|it| it == outer);
                assert_eq!(frame.contains(card.body.centre), is_under, "seed {seed}");
            }
        }
    }
}
