use crate::{formula, letters};

#[test]
fn each_operator_means_what_the_textbooks_say() {
    for (text, stem, cycle, expected) in [
        ("p", "p", "-", true),
        ("p", "-", "p", false),
        ("true && !false", "", "-", true),
        ("p <-> q", "", "-", true),
        ("p <-> q", "", "q", false),
        ("G p", "p p", "p", true),
        ("G p", "p", "p -", false),
        ("F p", "- -", "- p", true),
        ("F p", "-", "-", false),
        ("G F p", "", "p - -", true),
        ("G F p", "p p", "-", false),
        ("F G p", "- -", "p", true),
        ("F G p", "p", "- p", false),
        ("p U q", "p p q", "-", true),
        ("p U q", "p - q", "-", false),
        ("p U q", "", "p", false),
        ("p W q", "", "p", true),
        ("p W q", "p -", "q", false),
        ("p R q", "q pq", "-", true),
        ("p R q", "q p", "q", false),
        ("p R q", "", "q", true),
        ("G(p -> F q)", "", "q - p", true),
        ("G(p -> F q)", "q", "p", false),
        ("G(p -> O q)", "q -", "p", true),
        ("G(p -> O q)", "pq", "-", true),
        ("G(p -> O q)", "", "p q", false),
        ("G(p -> H q)", "q pq", "-", true),
        ("G(p -> H q)", "", "pq -", false),
        ("G(r -> p S q)", "q p pr", "-", true),
        ("G(r -> p S q)", "q - pr", "-", false),
        ("G(r -> p S q)", "p pr", "-", false),
        // These become true only in the second and third rounds of the cycle.
        ("F(p && O q)", "", "p q", true),
        ("F(p && O(q && O r))", "", "p q r", true),
        ("F G H F p", "", "- p", true),
    ] {
        let formula = formula(text);
        let holds = formula.holds_on(&letters(&formula, stem), &letters(&formula, cycle));
        assert_eq!(holds, expected, "{text} on {stem} ({cycle})");
    }
}

#[test]
fn a_long_lasso_is_evaluated() {
    let formula = formula("G(p -> O q) && G F p");
    let mut stem = vec![0; 100_000];
    let mut cycle = stem.clone();
    cycle[99_999] = 0b01;
    assert!(!formula.holds_on(&stem, &cycle));
    stem[5] = 0b10;
    assert!(formula.holds_on(&stem, &cycle));
}
