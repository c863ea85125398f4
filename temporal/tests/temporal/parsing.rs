use temporal::{Automaton, Formula, Proposition, is_proposition_name};

use crate::{formula, numbered};

fn error(text: &str) -> String {
    Formula::parse(text).expect_err(text).show(text)
}

#[test]
fn spellings_and_precedences_are_the_usual_ones() {
    // The spans differ, and come after the symbols.
    let shape =
        |text| format!("{:?}", formula(text)).split("propositions").next().map(String::from);
    for (short, explicit) in [
        ("GF p", "G (F p)"),
        ("[]<>p", "G F p"),
        ("FG!p", "F (G (!p))"),
        ("once p since historically q", "(O p) S (H q)"),
        ("!p U q && r", "((!p) U q) && r"),
        ("G p U q", "(G p) U q"),
        ("p U q R r", "p U (q R r)"),
        ("p || q && r", "p || (q && r)"),
        ("p && q || r -> s", "((p && q) || r) -> s"),
        ("p->q->r", "p -> (q -> r)"),
        ("p <-> q -> r", "p <-> (q -> r)"),
        ("\tp\r\n&& q ", "p && q"),
    ] {
        assert_eq!(shape(short), shape(explicit), "{short}");
    }
}

#[test]
fn propositions_are_listed_by_first_use() {
    let at = |name: &str, span| Proposition { name: name.to_owned(), span };
    assert_eq!(formula("Go U (Full && Go)").propositions(), [at("Go", 0..2), at("Full", 6..10)]);
}

#[test]
fn only_identifiers_that_mean_nothing_else_are_names() {
    for name in ["p", "Go", "OFF", "in_cs0", "$x", "prête", "e\u{301}", "準備", "Until", "nextUp"]
    {
        assert!(is_proposition_name(name), "{name}");
        assert_eq!(formula(name).propositions()[0].name, name);
    }
    for name in ["", "G", "GF", "U", "X", "Y", "next", "once", "since", "true", "a b", "1a", " p"] {
        assert!(!is_proposition_name(name), "{name}");
    }
}

#[test]
fn an_error_says_what_is_wrong_and_where() {
    for (text, message, start) in [
        ("", "the formula is empty", 0),
        (" \n", "the formula is empty", 0),
        ("G(p -> ", "expected a proposition or `(`, but the formula ends", 6),
        ("G(p -> )", "expected a proposition or `(`, but found `)`", 7),
        ("U p", "expected a proposition or `(`, but found `U`", 0),
        ("G(p", "this `(` is never closed", 1),
        ("p)", "this `)` closes nothing", 1),
        ("p q", "expected an operator, but found `q`", 2),
        ("(p # q)", "expected an operator or `)`, but found `#`", 3),
        ("p & q", "`&` is no operator: write `&&`", 2),
        ("(p => q)", "`=>` is no operator: write `->`", 3),
        ("G(p -> X q)", "\"next\" is not supported: what one step is depends on", 7),
        ("next(p)", "\"next\" is not supported", 0),
        ("GX p", "\"next\" is not supported", 0),
        ("p -> Y q", "\"previous\" is not supported", 5),
    ] {
        let error = Formula::parse(text).expect_err(text);
        assert!(error.message.starts_with(message), "{text}: {}", error.message);
        assert_eq!(error.span.start, start, "{text}");
        assert!(error.show(text).contains('^'));
    }
}

#[test]
fn the_caret_is_under_the_place() {
    for (text, expected) in [
        ("p && since", "    p && since\n         ^^^^^"),
        ("p &&\n", "    p &&\n        ^"),
        ("\tp\t?", "        p    ?\n             ^"),
        ("p &&\r\n  ? ||\r\nq\r\n", "    p &&\n      ? ||\n      ^\n    q"),
        ("準備 完了", "    準備 完了\n         ^^^^"),
        ("pre\u{302}te ?", "    pre\u{302}te ?\n          ^"),
        ("p \u{1b}[2J", "    p \u{fffd}[2J\n      ^"),
    ] {
        assert_eq!(error(text).split_once('\n').unwrap().1, expected);
    }
}

#[test]
fn each_limit_has_its_error() {
    let nested = |depth| format!("{}p{}", "(".repeat(depth), ")".repeat(depth));
    formula(&nested(100));
    assert!(error(&nested(101)).starts_with("the formula nests deeper than 100 levels"));
    assert!(error(&numbered("p", 1000, " U ")).starts_with("the formula nests deeper"));
    assert!(error(&"é".repeat(5001)).starts_with("the formula is longer than 10000 bytes"));
    assert!(formula(&numbered("p#", 64, " || ")).holds_on(&[], &[1 << 63]));
    assert!(error(&numbered("p#", 65, "||")).starts_with("a formula can name at most 64"));
}

#[test]
fn long_flat_formulas_need_no_deep_stack() {
    for text in ["!".repeat(9000) + "p", "GF".repeat(4000) + " p", numbered("p&&q", 1500, "&&")] {
        let formula = formula(&text);
        assert!(formula.holds_on(&[], &[0b11]));
        assert!(!Automaton::of_violations(&formula).unwrap().accepts_for_ever(0, 0b11));
    }
}
