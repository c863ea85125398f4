//! The orders in which cards may follow each other from layer to layer. In the order of its arrows,
//! a ring of twelve is one long line. Turned back a few times, it fills a panel.

use std::collections::VecDeque;

use super::Graph;

/// Each gives every card a level. The first follows the arrows.
pub(super) fn orders(graph: &Graph) -> impl Iterator<Item = Vec<usize>> {
    let depths = depths(graph);
    let deepest = depths.iter().copied().max().unwrap_or(0);
    // The first cards stay out of the folds, so that a ring can close round those.
    let folds = [6, 4, 3, 2].into_iter().flat_map(|span| [(1, span), (2, span)]);
    let folds = folds.filter(move |(floor, span)| floor + span < deepest);
    std::iter::once((deepest, 1)).chain(folds).map(move |(floor, span)| {
        let fold = |depth: usize| {
            let phase = depth.saturating_sub(floor) % (2 * span);
            depth.min(floor) + phase.min(2 * span - phase)
        };
        let mut levels: Vec<_> = depths.iter().map(|&depth| fold(depth)).collect();
        // A title comes before all that is under it.
        for (card, parent) in graph.cards.iter().map(|it| it.parent).enumerate().rev() {
            if let Some(parent) = parent {
                levels[parent] = levels[parent].min(levels[card]);
            }
        }
        levels
    })
}

/// How many arrows lead to each card from one at which its part of the graph begins.
fn depths(graph: &Graph) -> Vec<usize> {
    let all = 0..graph.cards.len();
    let is_start = |&card: &usize| {
        let is_nested = graph.cards[card].parent.is_some() || graph.has_children(card);
        !is_nested && graph.arrows.iter().all(|it| it.to != card || it.from == card)
    };
    let mut depths = vec![None; graph.cards.len()];
    for start in all.clone().filter(is_start).chain(all.clone()) {
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((card, depth)) = queue.pop_front() {
            if depths[card].is_some() {
                continue;
            }
            depths[card] = Some(depth);
            // To enter a card is to enter those around it, and the first one inside it.
            let first_child = all.clone().find(|&it| graph.cards[it].parent == Some(card));
            for entered in first_child.into_iter().chain(graph.cards[card].parent) {
                queue.push_front((entered, depth));
            }
            let is_outer = graph.has_children(card);
            let onward = graph.arrows.iter().filter(|it| it.from == card).map(|it| it.to);
            // What leaves an outer card comes after what happens inside it.
            queue.extend(onward.map(|to| (to, depth + if is_outer { 2 } else { 1 })));
        }
    }
    depths.into_iter().flatten().collect()
}
