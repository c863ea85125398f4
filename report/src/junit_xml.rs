//! The result as one `testsuite` of Surefire's schema, `surefire-test-report.xsd`.

use jvm::report::ViolationKind;

use crate::findings::kind_name;
use crate::outcome::{Ending, Outcome};
use crate::styled::escape_controls;
use crate::text::explanation;

pub fn render(outcomes: &[Outcome]) -> String {
    let cases: Vec<Case> = outcomes.iter().map(Case::new).collect();
    let count = |element| {
        let troubles = cases.iter().filter_map(|case| case.trouble.as_ref());
        troubles.filter(|trouble| trouble.element == element).count()
    };
    let class = cases.first().map(|case| case.class);
    let name = class.filter(|&class| cases.iter().all(|case| case.class == class));
    let seconds: f64 = outcomes.iter().map(|outcome| outcome.seconds).sum();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"{}\" time=\"{:.3}\" \
         tests=\"{}\" errors=\"{}\" skipped=\"{}\" failures=\"{}\">\n",
        attribute(name.unwrap_or("heddle")),
        seconds.abs(),
        cases.len(),
        count("error"),
        count("skipped"),
        count("failure"),
    );
    xml.extend(cases.iter().map(Case::render));
    xml + "</testsuite>\n"
}

struct Case<'a> {
    class: &'a str,
    name: &'a str,
    trouble: Option<Trouble<'a>>,
    outcome: &'a Outcome,
}

/// Why a test has not passed.
struct Trouble<'a> {
    element: &'static str,
    /// The schema gives `skipped` no type.
    kind: Option<&'a str>,
    message: String,
}

impl<'a> Case<'a> {
    fn new(outcome: &'a Outcome) -> Self {
        let (class, name) = outcome.target.split_once('#').unwrap_or((&outcome.target, "main"));
        Self { class, name, trouble: Trouble::of(outcome), outcome }
    }

    fn render(&self) -> String {
        let mut explanation = explanation(self.outcome).map(|it| text(&it));
        let mut children = String::new();
        if let Some(Trouble { element, kind, message }) = &self.trouble {
            let body = kind.and_then(|_| explanation.take()).unwrap_or_default();
            let kind = kind.map(|it| format!(" type=\"{}\"", attribute(it))).unwrap_or_default();
            let message = attribute(message);
            children += &format!("    <{element} message=\"{message}\"{kind}>{body}</{element}>\n");
        }
        children.extend(explanation.map(|it| format!("    <system-out>{it}</system-out>\n")));
        let (name, class) = (attribute(self.name), attribute(self.class));
        let seconds = self.outcome.seconds;
        let start =
            format!("  <testcase name=\"{name}\" classname=\"{class}\" time=\"{seconds:.3}\"");
        if children.is_empty() {
            start + "/>\n"
        } else {
            format!("{start}>\n{children}  </testcase>\n")
        }
    }
}

impl<'a> Trouble<'a> {
    fn of(outcome: &'a Outcome) -> Option<Self> {
        if let Some(violation) = outcome.violations.first().map(|found| &found.violation) {
            let class =
                violation.throwables.first().and_then(|it| it.description.split(':').next());
            let is_error = violation.kind == ViolationKind::Exception;
            return Some(Self {
                element: if is_error { "error" } else { "failure" },
                kind: class.or(Some(kind_name(violation.kind))),
                message: format!("{}: {}", kind_name(violation.kind), violation.message),
            });
        }
        let skipped = |message| Some(Self { element: "skipped", kind: None, message });
        match (&outcome.ending, outcome.accepted.violations.first()) {
            (Ending::Unsupported(reason), _) => Some(Self {
                element: "error",
                kind: Some("unsupported"),
                message: format!("unsupported: {}", reason.lines().next().unwrap_or_default()),
            }),
            (Ending::Incomplete(reason), _) => skipped(format!("incomplete: {reason}")),
            (Ending::Skipped, _) => skipped("disabled, or an assumption fails".to_owned()),
            (Ending::Complete, Some((found, reason))) => {
                skipped(format!("accepted {}: {reason}", kind_name(found.violation.kind)))
            }
            (Ending::Complete, None) => None,
        }
    }
}

/// XML has no way to write most control characters, so they are spelt as in Java.
fn text(raw: &str) -> String {
    let replacements = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('\u{fffe}', "\\ufffe"),
        ('\u{ffff}', "\\uffff"),
    ];
    replacements.iter().fold(escape_controls(raw), |text, (from, to)| text.replace(*from, to))
}

fn attribute(raw: &str) -> String {
    text(raw).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}
