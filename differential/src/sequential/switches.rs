//! Switches of every kind, as statements and as expressions.

use super::generate::Generator;
use super::types::Type::{self, Boolean, Byte, Char, Int, Object, Short, Text};
use super::types::{INTS, TEXTS};

const FIRST_WITH_PATTERNS: u16 = 21;

impl Generator {
    pub fn switch_statement(&mut self, depth: u32) -> String {
        let (selector, labels, may_fall_through) = self.selector_and_labels();
        let has_arrows = !may_fall_through || self.one_in(3);
        let cases = labels.into_iter().map(|label| match (self.block(depth), has_arrows) {
            (block, true) => format!("{label} -> {{\n{block}}}\n"),
            (block, false) => format!("{label}:\n{block}{}", self.pick(&["", "break;\n"])),
        });
        format!("switch ({selector}) {{\n{}}}\n", cases.collect::<String>())
    }

    pub fn switch_expression(&mut self, of: Type, depth: u32) -> String {
        let (selector, labels, _) = self.selector_and_labels();
        self.scoped(|it| {
            // No other jump may leave it.
            it.scope.jumps = vec![("yield".to_owned(), Some(of))];
            let cases = labels.into_iter().map(|label| {
                let value = it.expression(of, depth - 1);
                match it.one_in(3) {
                    true => {
                        format!("{label} -> {{\n{}yield {value};\n}}\n", it.statement(depth - 1))
                    }
                    false => format!("{label} -> {value};\n"),
                }
            });
            format!("(({of}) (switch ({selector}) {{\n{}}}))", cases.collect::<String>())
        })
    }

    /// Also says whether one case may fall through to the next.
    fn selector_and_labels(&mut self) -> (String, Vec<String>, bool) {
        let words = |all: &str| all.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let (selector, mut constants) = match self.random.u8(..8) {
            0 => (self.expression(Text, 1), words(TEXTS)[..4].to_vec()),
            1 => (self.colour(1), words("RED GREEN BLUE GREY")),
            2 => (self.any_of(&[Byte, Char, Short], 1), words("0 1 2 127")),
            3 => ("iBox".to_owned(), words(INTS)),
            4 => (self.expression(Int, 1), words(INTS)),
            5 if self.release >= FIRST_WITH_PATTERNS => return self.patterns(),
            _ => {
                // Close together, so that javac makes a table.
                let first = self.pick(&[0, -2, i32::MIN, i32::MAX - 3]);
                let selector = format!("{} % 5 + {first}", self.expression(Int, 1));
                (selector, (first..=first + 3).map(|it| it.to_string()).collect())
            }
        };
        self.random.shuffle(&mut constants);
        constants.truncate(self.random.usize(2..5));
        let together = self.random.usize(1..3);
        let mut labels: Vec<_> =
            constants.chunks(together).map(|some| format!("case {}", some.join(", "))).collect();
        labels.insert(self.random.usize(..=labels.len()), "default".to_owned());
        (selector, labels, true)
    }

    /// No label dominates a later one.
    fn patterns(&mut self) -> (String, Vec<String>, bool) {
        let selector = self.expression(Object, 2);
        let [a, b, c] = [(); 3].map(|()| self.fresh("bound"));
        let mut labels = vec![
            "case null".to_owned(),
            format!("case Integer {a} when {a} > 0 == {}", Boolean.letter()),
            format!("case Number {a}"),
            format!("case String {a} when {a}.isEmpty()"),
            format!("case Pair(long {a}, float {b}, String {c}) when {a} < {b}"),
            format!("case Colour {a}"),
            format!("case {} {a}", self.type_name()),
        ];
        labels.retain(|_| self.one_in(2));
        labels.push("default".to_owned());
        (selector, labels, false)
    }
}
