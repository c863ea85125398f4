//! Has `dagre` place the cards, and a lane for each arrow.

use dagre::graph::GraphOptions;
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, GraphLabel, LayoutOptions, NodeLabel, RankDir};

use super::{Graph, Point, Rectangle};

/// How far an arrow from a card to itself stands out.
pub(super) const LOOP: f64 = 18.0;
/// The least room for each arrow on one side of a card.
const PORT: f64 = 11.0;

/// The way in which the layers follow each other, as the axis of a [`Point`].
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Across = 0,
    Down = 1,
}

pub(super) struct Placed {
    pub size: Point,
    /// By card. Its room takes in the arrows to itself, which lie after its body in its layer.
    pub bodies: Vec<Rectangle>,
    pub rooms: Vec<Rectangle>,
    pub frames: Vec<Option<Rectangle>>,
    /// By arrow. One to its own card has none.
    pub lanes: Vec<Option<Lane>>,
}

pub(super) struct Lane {
    /// A point in each layer between its ends.
    pub points: Vec<Point>,
    pub label: Rectangle,
}

/// An arrow to a card with others inside it leads to its title, since `dagre` has none to a cluster.
pub(super) fn place(graph: &Graph, levels: &[usize], direction: Direction) -> Placed {
    let options = GraphOptions { directed: true, multigraph: true, compound: true };
    let mut layered = dagre::graph::Graph::with_options(options);
    let (body, frame) = (|card| format!("card {card}"), |card| format!("frame {card}"));
    let order = |card: usize| (levels[card], card);
    let ends = |from, to| if order(from) < order(to) { [from, to] } else { [to, from] };
    let between = || graph.arrows.iter().enumerate().filter(|(_, it)| it.from != it.to);
    let (along, aside) = direction.axes();
    let size_of = |card: usize| {
        let ports =
            |end: usize| between().filter(|(_, it)| ends(it.from, it.to)[end] == card).count();
        let size = graph.cards[card].size();
        direction.point(size[along], size[aside].max(PORT * ports(0).max(ports(1)) as f64))
    };
    for (card, parent) in graph.cards.iter().map(|it| it.parent).enumerate() {
        let [width, height] = room_for(graph, card, size_of(card), direction);
        layered.set_node(body(card), Some(NodeLabel { width, height, ..NodeLabel::default() }));
        let mut outermost = body(card);
        if graph.has_children(card) {
            outermost = frame(card);
            layered.set_node(&outermost, Some(NodeLabel::default()));
            layered.set_parent(&body(card), Some(&outermost));
        }
        if let Some(parent) = parent {
            layered.set_parent(&outermost, Some(&frame(parent)));
        }
    }

    let mut join = |[first, second]: [usize; 2], [width, height]: Point, name: String| {
        let edge = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        layered.set_edge(body(first), body(second), Some(edge), Some(&name));
    };
    for (number, arrow) in between() {
        join(ends(arrow.from, arrow.to), arrow.label_size(), number.to_string());
    }
    // Unseen edges keep each title before the cards under it.
    for (card, parent) in graph.cards.iter().enumerate().filter_map(|it| Some((it.0, it.1.parent?)))
    {
        let follows = between().map(|(_, it)| ends(it.from, it.to)).any(|[first, second]| {
            second == card && graph.outwards(first).any(|around| around == parent)
        });
        if !follows {
            join([parent, card], [0.0; 2], "title".to_owned());
        }
    }

    // Cards are wide, so going down an arrow has further to bend.
    let (rankdir, ranksep) = [(RankDir::LR, 40.0), (RankDir::TB, 54.0)][direction as usize];
    let (nodesep, edgesep) = (14.0, 10.0);
    let options = LayoutOptions { rankdir, nodesep, edgesep, ranksep, ..LayoutOptions::default() };
    dagre::layout(&mut layered, Some(options));

    let rectangle = |id: String| {
        let node = layered.node(&id)?;
        Some(Rectangle { centre: [node.x?, node.y?], size: [node.width, node.height] })
    };
    let lanes = graph.arrows.iter().enumerate().map(|(number, arrow)| {
        let [first, second] = ends(arrow.from, arrow.to);
        let edge = layered.edge(&body(first), &body(second), Some(&number.to_string()))?;
        let inner = edge.points.get(1..edge.points.len().checked_sub(1)?)?;
        let mut points: Vec<_> = inner.iter().map(|it| [it.x, it.y]).collect();
        if first != arrow.from {
            points.reverse();
        }
        Some(Lane {
            points,
            label: Rectangle { centre: [edge.x?, edge.y?], size: arrow.label_size() },
        })
    });
    let cards = 0..graph.cards.len();
    let rooms: Vec<_> = cards.clone().map(|it| rectangle(body(it)).unwrap_or_default()).collect();
    let bodies = rooms.iter().enumerate().map(|(card, room)| {
        let size = size_of(card);
        let shift = (room.size[aside] - size[aside]) / 2.0;
        Rectangle { centre: direction.point(room.centre[along], room.centre[aside] - shift), size }
    });
    Placed {
        size: layered.graph_label::<GraphLabel>().map_or([0.0; 2], |it| [it.width, it.height]),
        bodies: bodies.collect(),
        rooms,
        frames: cards.map(|card| rectangle(frame(card))).collect(),
        lanes: lanes.collect(),
    }
}

fn room_for(graph: &Graph, card: usize, mut size: Point, direction: Direction) -> Point {
    let (along, aside) = direction.axes();
    for arrow in graph.arrows.iter().filter(|it| it.from == card && it.to == card) {
        size[along] = size[along].max(arrow.label_size()[along]);
        size[aside] += LOOP + arrow.label_size()[aside];
    }
    size
}

impl Direction {
    /// The axis from layer to layer, and that within a layer.
    pub fn axes(self) -> (usize, usize) {
        (self as usize, 1 - self as usize)
    }

    pub fn point(self, along: f64, aside: f64) -> Point {
        match self {
            Self::Across => [along, aside],
            Self::Down => [aside, along],
        }
    }
}
