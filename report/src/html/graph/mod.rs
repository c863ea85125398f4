//! Lays out a directed graph of cards for the page to draw. It knows nothing of what they stand for.
//!
//! `dagre` puts the cards in layers. `folding` offers it several orders of layers, of which the one
//! that fits the panel best is kept, and `routes` draws the arrows through the lanes that it leaves.

mod folding;
mod placing;
mod routes;
#[cfg(test)]
mod tests;

use placing::{Direction, place};
use serde::Serialize;

use crate::page::width;

/// The measures of `viewer/src/graph/draw.js`, in pixels. Its font is monospaced.
const LETTER: f64 = 7.25;
const HEAD: f64 = 24.0;
const ROW: f64 = 18.0;
const INSET: f64 = 9.0;
const LABEL_LINE: f64 = 14.0;

/// The page shortens a longer text.
const MOST_LETTERS: usize = 28;

/// A larger graph is laid out once, since each try takes long and none will fit.
const MOST_PARTS_TO_FOLD: usize = 120;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    pub cards: Vec<Card>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Card {
    pub title: String,
    pub rows: Vec<String>,
    /// Names of CSS classes.
    pub style: Vec<&'static str>,
    /// The thread whose colour it has.
    pub thread: Option<usize>,
    /// The card around it, which comes earlier.
    #[serde(skip)]
    pub parent: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// Line by line.
    pub label: Vec<String>,
    pub style: &'static str,
}

#[derive(Serialize)]
pub struct Drawing {
    cards: Vec<PlacedCard>,
    arrows: Vec<PlacedArrow>,
}

#[derive(Serialize)]
struct PlacedCard {
    #[serde(flatten)]
    card: Card,
    /// Where its text is, and the frame round that and the cards inside it, if it has any.
    body: Rectangle,
    frame: Option<Rectangle>,
}

#[derive(Serialize)]
struct PlacedArrow {
    #[serde(flatten)]
    arrow: Arrow,
    points: Vec<Point>,
    label_box: Rectangle,
}

type Point = [f64; 2];

#[derive(Clone, Copy, Default, Serialize)]
struct Rectangle {
    centre: Point,
    size: Point,
}

impl Graph {
    /// `panel` is about the width and the height that it will be shown in. `effort` grows by the
    /// cards and arrows of each try.
    pub fn draw(&self, panel: Point, effort: &mut usize) -> Drawing {
        let orders = folding::orders(self).take(match self.parts() {
            ..=MOST_PARTS_TO_FOLD => usize::MAX,
            _ => 1,
        });
        let mut best: Option<(f64, Drawing)> = None;
        'search: for levels in orders {
            for direction in [Direction::Across, Direction::Down] {
                *effort += self.parts();
                let placed = place(self, &levels, direction);
                let scale = (panel[0] / placed.size[0]).min(panel[1] / placed.size[1]).min(1.0);
                let (drawing, crossings) = routes::draw(self, &placed, direction);
                let merit = scale / (1.0 + 0.25 * crossings as f64);
                // A later order is less plain to read, so it must gain something.
                if best.as_ref().is_none_or(|best| merit > 1.05 * best.0) {
                    best = Some((merit, drawing));
                }
                if merit > 0.9 {
                    break 'search;
                }
            }
        }
        best.expect("there is an order").1
    }

    pub fn parts(&self) -> usize {
        self.cards.len() + self.arrows.len()
    }

    /// A card, and then those around it.
    fn outwards(&self, card: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(card), |&card| self.cards[card].parent)
    }

    fn has_children(&self, card: usize) -> bool {
        self.cards.iter().any(|it| it.parent == Some(card))
    }
}

impl Card {
    fn size(&self) -> Point {
        let rows = if self.rows.is_empty() { 0.0 } else { self.rows.len() as f64 * ROW + 5.0 };
        [widest(self.rows.iter().chain([&self.title])) + 2.0 * INSET, HEAD + rows]
    }
}

impl Arrow {
    fn label_size(&self) -> Point {
        [widest(&self.label) + 2.0, self.label.len().max(1) as f64 * LABEL_LINE]
    }
}

impl Rectangle {
    fn contains(&self, point: Point) -> bool {
        (0..2).all(|axis| (point[axis] - self.centre[axis]).abs() < self.size[axis] / 2.0)
    }
}

fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    let letters = lines.into_iter().map(|line| width(line).min(MOST_LETTERS)).max();
    (letters.unwrap_or(0) as f64 * LETTER).ceil()
}
