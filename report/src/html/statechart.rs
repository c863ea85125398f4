//! A state machine as a graph.

use super::graph::{Arrow, Card, Drawing, Graph};
use crate::machines::Machine;

/// About the room that it has in a small window.
const PANEL: [f64; 2] = [840.0, 560.0];
/// A larger chart takes long to lay out, and its table is easier to read.
const MOST_PARTS: usize = 300;
const MOST_EVENTS_OF_AN_ARROW: usize = 4;

pub fn draw(Machine { states, transitions, .. }: &Machine<'_>) -> Option<Drawing> {
    let position = |name: &str| states.iter().position(|it| it.name == name);
    let cards = states.iter().map(|state| {
        let parent = state.parent.and_then(position);
        let is_initial = state.reach.events.as_ref().is_some_and(Vec::is_empty);
        let is_region = parent.is_some_and(|it| states[it].concurrent);
        let marks = [is_initial.then_some("initial"), is_region.then_some("region")];
        let style = ["state", state.reach.status].into_iter().chain(marks.into_iter().flatten());
        Card { title: state.name.to_owned(), style: style.collect(), parent, ..Card::default() }
    });
    let mut graph = Graph { cards: cards.collect(), arrows: Vec::new() };
    // Transitions that differ only in their events share an arrow.
    for transition in transitions {
        let (from, to) = (position(transition.from)?, position(transition.to)?);
        let (style, event) = (transition.reach.status, transition.event.to_owned());
        match graph.arrows.iter_mut().find(|it| (it.from, it.to, it.style) == (from, to, style)) {
            Some(arrow) => arrow.label.push(event),
            None => graph.arrows.push(Arrow { from, to, label: vec![event], style }),
        }
        if graph.parts() > MOST_PARTS {
            return None;
        }
    }
    for Arrow { label, .. } in &mut graph.arrows {
        if label.len() > MOST_EVENTS_OF_AN_ARROW {
            let others = label.split_off(MOST_EVENTS_OF_AN_ARROW - 1).len();
            label.push(format!("and {others} more"));
        }
    }
    (graph.parts() <= MOST_PARTS).then(|| graph.draw(PANEL, &mut 0))
}
