//! Makes an automaton small, since each of its states can multiply those of the program.

use std::collections::BTreeMap;

use super::guards::{Guard, Guards};
use super::{Automaton, State, TooLarge, Vertex, beyond};
use crate::partition::merge_alike;

pub fn simplify(mut vertices: Vec<Vertex>, guards: &mut Guards) -> Result<Vec<Vertex>, TooLarge> {
    drop_hopeless(&mut vertices);
    mark_doomed(&mut vertices, guards)?;
    merge_alike(&vertices, |vertex, classes| blur(vertex, classes, guards)).map(drop_unreachable)
}

/// For each state, whether one or more edges lead to it from `from`.
fn after(vertices: &[Vertex], from: State) -> Vec<bool> {
    beyond(vertices.len(), [from], |state| vertices[state as usize].edges.iter().map(|edge| edge.0))
}

/// Leaves accepting only the states on cycles, and drops the edges that lead to none of those.
fn drop_hopeless(vertices: &mut [Vertex]) {
    let mut sources = vec![Vec::new(); vertices.len()];
    let mut goals = Vec::new();
    for state in 0..vertices.len() {
        vertices[state].accepting =
            vertices[state].accepting && after(vertices, state as State)[state];
        goals.extend(vertices[state].accepting.then_some(state as State));
        for &(target, _) in &vertices[state].edges {
            sources[target as usize].push(state as State);
        }
    }
    let hopeful = beyond(vertices.len(), goals, |state| sources[state as usize].iter().copied());
    for vertex in vertices {
        vertex.edges.retain(|&(target, _)| hopeful[target as usize]);
    }
}

/// Finds the states that accept every word by looping, or by going to such a state on any letter.
/// Each becomes an accepting loop, so that all of them will be merged.
fn mark_doomed(vertices: &mut [Vertex], guards: &mut Guards) -> Result<(), TooLarge> {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for state in (0..vertices.len()).rev() {
            let vertex = &vertices[state];
            let mut sure = vertex.edges.iter().filter(|&&(target, _)| {
                vertices[target as usize].doomed || target as usize == state && vertex.accepting
            });
            let letters = sure.try_fold(Guard::NONE, |all, edge| guards.either(all, edge.1))?;
            if letters == Guard::ALL && !vertex.doomed {
                let edges = vec![(state as State, Guard::ALL)];
                vertices[state] = Vertex { edges, accepting: true, doomed: true };
                changed = true;
            }
        }
    }
    Ok(())
}

/// The vertex with one edge for each class of its targets.
fn blur(vertex: &Vertex, classes: &[State], guards: &mut Guards) -> Result<Vertex, TooLarge> {
    let mut edges = BTreeMap::new();
    for &(target, guard) in &vertex.edges {
        let letters = edges.entry(classes[target as usize]).or_insert(Guard::NONE);
        *letters = guards.either(*letters, guard)?;
    }
    Ok(Vertex { edges: Vec::from_iter(edges), ..*vertex })
}

fn drop_unreachable(vertices: Vec<Vertex>) -> Vec<Vertex> {
    let mut reached = after(&vertices, Automaton::START);
    reached[Automaton::START as usize] = true;
    let kept = Vec::from_iter((0..vertices.len() as State).filter(|&s| reached[s as usize]));
    let renumber = |&(target, guard): &(State, Guard)| {
        (kept.partition_point(|&state| state < target) as State, guard)
    };
    let copy =
        |vertex: &Vertex| Vertex { edges: vertex.edges.iter().map(renumber).collect(), ..*vertex };
    kept.iter().map(|&state| copy(&vertices[state as usize])).collect()
}
