//! Java source in which each piece that can go is marked, with what then stands in for it.

use std::cmp::Reverse;
use std::ops::Range;

// A piece is OPEN, the stand-in, DIVIDER, the code and CLOSE. The code itself is ASCII.
const OPEN: char = '«';
const DIVIDER: char = '¦';
const CLOSE: char = '»';

pub struct Draft(pub String);

/// A place in a draft.
pub type Piece = Range<usize>;

pub fn replaceable(code: &str, stand_in: &str) -> String {
    format!("{OPEN}{stand_in}{DIVIDER}{code}{CLOSE}")
}

pub fn optional(code: &str) -> String {
    replaceable(code, "")
}

impl Draft {
    /// The largest comes first, and so each before those inside it.
    pub fn pieces(&self) -> Vec<Piece> {
        let (mut pieces, mut open) = (Vec::new(), Vec::new());
        for (position, character) in self.0.char_indices() {
            match character {
                OPEN => open.push(position),
                CLOSE => pieces.extend(open.pop().map(|start| start..position + CLOSE.len_utf8())),
                _ => {}
            }
        }
        pieces.sort_by_key(|piece| Reverse(piece.len()));
        pieces
    }

    /// The source, indented, with the stand-ins of the `dropped` pieces.
    pub fn without(&self, dropped: &[Piece]) -> String {
        let (mut source, mut position) = (String::new(), 0);
        while let Some(length) = self.0[position..].find([OPEN, CLOSE]) {
            source += &self.0[position..][..length];
            position += length;
            let Some(inside) = self.0[position..].strip_prefix(OPEN) else {
                position += CLOSE.len_utf8();
                continue;
            };
            let (stand_in, code) = inside.split_once(DIVIDER).expect("a piece has both parts");
            position = match dropped.iter().find(|piece| piece.start == position) {
                Some(piece) => {
                    source += stand_in;
                    piece.end
                }
                None => self.0.len() - code.len(),
            };
        }
        indented(&(source + &self.0[position..]))
    }
}

fn indented(source: &str) -> String {
    let mut depth = 1;
    let lines = source.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| {
        depth -= usize::from(line.starts_with('}'));
        let indent = "    ".repeat(depth);
        depth += usize::from(line.ends_with('{'));
        format!("{indent}{line}\n")
    });
    lines.collect()
}
