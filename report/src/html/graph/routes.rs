//! Turns lanes into lines. A line runs straight through each layer and bends only in the empty gaps
//! between them, so it cannot pass behind a card, as one from point to point could.

use super::placing::{Direction, LOOP, Lane, Placed};
use super::{Drawing, Graph, PlacedArrow, PlacedCard, Point, Rectangle};

/// The most room between two arrows on one side of a card.
const PORT_GAP: f64 = 14.0;
/// What stays straight of an arrow's end, for its tip.
const TIP: f64 = 6.0;
const PIECES_OF_A_BEND: u32 = 8;

struct Router<'a> {
    graph: &'a Graph,
    placed: &'a Placed,
    direction: Direction,
    /// Where each line enters a gap and where it leaves it, in the order of the layers.
    bends: Vec<[Point; 2]>,
}

/// Also says how often two arrows cross.
pub(super) fn draw(graph: &Graph, placed: &Placed, direction: Direction) -> (Drawing, usize) {
    let mut router = Router { graph, placed, direction, bends: Vec::new() };
    let arrows =
        graph.arrows.iter().zip(&placed.lanes).enumerate().map(|(number, (arrow, lane))| {
            let (points, label_box) = match lane {
                Some(lane) => (router.line(number, lane), lane.label),
                None => router.own_loop(number),
            };
            let points =
                points.into_iter().map(|it| it.map(|it| (it * 10.0).round() / 10.0)).collect();
            PlacedArrow { arrow: arrow.clone(), points, label_box }
        });
    let arrows = arrows.collect();
    let cards = graph.cards.iter().zip(&placed.bodies).zip(&placed.frames);
    let cards = cards.map(|((card, &body), &frame)| PlacedCard { card: card.clone(), body, frame });
    (Drawing { cards: cards.collect(), arrows }, router.crossings())
}

impl Router<'_> {
    fn line(&mut self, number: usize, lane: &Lane) -> Vec<Point> {
        let (arrow, direction) = (&self.graph.arrows[number], self.direction);
        let (along, aside) = direction.axes();
        let [from, to] = [arrow.from, arrow.to].map(|card| self.placed.bodies[card]);
        let onward = (to.centre[along] - from.centre[along]).signum();
        let [start, end] = [(arrow.from, from), (arrow.to, to)]
            .map(|(card, body)| direction.point(body.centre[along], self.port(card, number)));
        let stations = [&[start], &lane.points[..], &[end]].concat();
        let face = |it: Point, depth: f64| direction.point(it[along] + onward * depth, it[aside]);

        let mut points = vec![face(start, from.size[along] / 2.0)];
        for pair in stations.windows(2) {
            let [here, next] = [pair[0], pair[1]];
            let leave = face(here, self.depth_of_layer(here[along]));
            let enter = face(next, -self.depth_of_layer(next[along]));
            self.bends.push(if onward > 0.0 { [leave, enter] } else { [enter, leave] });
            if (here[aside] - next[aside]).abs() > 0.1 {
                let enter = if next == end { face(enter, -TIP) } else { enter };
                points.extend(self.bend(leave, enter));
            }
        }
        points.push(face(end, -to.size[along] / 2.0));

        // What leads to or from the title of an outer card stops at its frame.
        for (card, other) in [(arrow.from, arrow.to), (arrow.to, arrow.from)] {
            points.reverse();
            let is_inside = self.graph.outwards(other).any(|it| it == card);
            if let Some(frame) = self.placed.frames[card].filter(|_| !is_inside) {
                stop_at(&mut points, frame);
            }
        }
        points
    }

    /// Where in its layer an arrow touches a card. Those on one side keep the order of their lanes.
    fn port(&self, card: usize, number: usize) -> f64 {
        let ((along, aside), body) = (self.direction.axes(), self.placed.bodies[card]);
        let nearest = |number: usize| {
            let (arrow, lane) = (&self.graph.arrows[number], self.placed.lanes[number].as_ref()?);
            let from = lane.points.first().filter(|_| arrow.from == card);
            from.or(lane.points.last().filter(|_| arrow.to == card)).copied()
        };
        let Some(own) = nearest(number) else { return body.centre[aside] };
        let is_after = |point: &Point| point[along] > body.centre[along];
        let all = (0..self.graph.arrows.len()).filter_map(nearest);
        let neighbours: Vec<_> = all.filter(|it| is_after(it) == is_after(&own)).collect();
        let position = neighbours.iter().filter(|it| it[aside] < own[aside]).count() as f64;
        let count = neighbours.len() as f64;
        let gap = PORT_GAP.min(body.size[aside] / count);
        body.centre[aside] + gap * (position - (count - 1.0) / 2.0)
    }

    /// How far the cards and the labels of the layer at this place reach to either side.
    fn depth_of_layer(&self, place: f64) -> f64 {
        let along = self.direction.axes().0;
        let labels = self.placed.lanes.iter().flatten().map(|lane| &lane.label);
        let all = self.placed.rooms.iter().chain(labels);
        let inside = all.filter(|it| (it.centre[along] - place).abs() < 1.0);
        inside.map(|it| it.size[along] / 2.0).fold(0.0, f64::max)
    }

    /// An S from one layer to the next.
    fn bend(&self, from: Point, to: Point) -> impl Iterator<Item = Point> + use<> {
        let (direction, (along, aside)) = (self.direction, self.direction.axes());
        (0..=PIECES_OF_A_BEND).map(move |piece| {
            let t = f64::from(piece) / f64::from(PIECES_OF_A_BEND);
            let (onward, over) = (t * (1.5 - t * (1.5 - t)), t * t * (3.0 - 2.0 * t));
            direction.point(between(from, to, onward)[along], between(from, to, over)[aside])
        })
    }

    /// An arrow from a card to itself, and its label. A second one goes round the first.
    fn own_loop(&self, number: usize) -> (Vec<Point>, Rectangle) {
        let (arrow, direction) = (&self.graph.arrows[number], self.direction);
        let ((along, aside), body) = (direction.axes(), self.placed.bodies[arrow.from]);
        let earlier = self.graph.arrows[..number].iter();
        let inner: Vec<_> = earlier.filter(|it| [it.from, it.to] == [arrow.from; 2]).collect();
        let reach = LOOP + inner.iter().map(|it| LOOP + it.label_size()[aside]).sum::<f64>();
        let (middle, side) = (body.centre[along], body.centre[aside] + body.size[aside] / 2.0);
        let (half, far) = (6.0 + 4.0 * inner.len() as f64, side + reach - 3.0);
        let half_of_it =
            [(half, side), (half, far - 5.0), (half - 1.5, far - 1.5), (half - 5.0, far)];
        let back = half_of_it.iter().rev().map(|&(off, out)| (-off, out));
        let points = half_of_it.into_iter().chain(back);
        let size = arrow.label_size();
        let centre = direction.point(middle, side + reach + size[aside] / 2.0);
        let points = points.map(|(off, out)| direction.point(middle + off, out));
        (points.collect(), Rectangle { centre, size })
    }

    fn crossings(&self) -> usize {
        let (along, aside) = self.direction.axes();
        let cross = |one: &[Point; 2], other: &[Point; 2]| {
            let apart = |end: usize| one[end][aside] - other[end][aside];
            (one[0][along] - other[0][along]).abs() < 1.0 && apart(0) * apart(1) < 0.0
        };
        let later =
            |at: usize| self.bends[at + 1..].iter().filter(move |it| cross(&self.bends[at], it));
        (0..self.bends.len()).flat_map(later).count()
    }
}

/// Ends a line where it last enters a frame.
fn stop_at(points: &mut Vec<Point>, frame: Rectangle) {
    let Some(last) = points.iter().rposition(|&it| !frame.contains(it)) else { return };
    let (mut outside, Some(&(mut inside))) = (points[last], points.get(last + 1)) else { return };
    for _ in 0..16 {
        let middle = between(outside, inside, 0.5);
        *(if frame.contains(middle) { &mut inside } else { &mut outside }) = middle;
    }
    points.truncate(last + 1);
    points.push(inside);
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
