//! The result as one `testsuite` of Surefire's schema, `surefire-test-report.xsd`.

use std::io;

use explain::ViolationKind;
use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::findings::kind_name;
use crate::outcome::{Ending, Outcome};
use crate::page::count;
use crate::styled::escape_controls;
use crate::text::{explanation, incomplete};

type Writer = quick_xml::Writer<Vec<u8>>;

pub fn render(outcomes: &[Outcome]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write_suite(&mut xml, outcomes).expect("a vector takes any bytes");
    String::from_utf8(xml.into_inner()).expect("only text is written") + "\n"
}

fn write_suite(xml: &mut Writer, outcomes: &[Outcome]) -> io::Result<()> {
    let cases: Vec<Case> = outcomes.iter().map(Case::new).collect();
    let count = |element| {
        let troubles = cases.iter().filter_map(|case| case.trouble.as_ref());
        troubles.filter(|trouble| trouble.element == element).count().to_string()
    };
    let class = cases.first().map(|case| case.class);
    let name = class.filter(|&class| cases.iter().all(|case| case.class == class));
    let seconds: f64 = outcomes.iter().map(|outcome| outcome.seconds).sum();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite")
        .with_attributes([
            ("name", &*printable(name.unwrap_or("heddle"))),
            ("time", &format!("{:.3}", seconds.abs())),
            ("tests", &cases.len().to_string()),
            ("errors", &count("error")),
            ("skipped", &count("skipped")),
            ("failures", &count("failure")),
        ])
        .write_inner_content(|xml| cases.iter().try_for_each(|case| case.write(xml)))
        .map(drop)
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
        let (class, name) = outcome.class_and_method();
        Self { class, name, trouble: Trouble::of(outcome), outcome }
    }

    fn write(&self, xml: &mut Writer) -> io::Result<()> {
        let mut explanation = explanation(self.outcome);
        let case = xml.create_element("testcase").with_attributes([
            ("name", &*printable(self.name)),
            ("classname", &printable(self.class)),
            ("time", &format!("{:.3}", self.outcome.seconds)),
        ]);
        if self.trouble.is_none() && explanation.is_none() {
            return case.write_empty().map(drop);
        }
        let write_children = |xml: &mut Writer| {
            if let Some(Trouble { element, kind, message }) = &self.trouble {
                let body = kind.and_then(|_| explanation.take()).unwrap_or_default();
                xml.create_element(*element)
                    .with_attribute(("message", &*printable(message)))
                    .with_attributes(kind.map(printable).as_deref().map(|kind| ("type", kind)))
                    .write_text_content(text(&body))?;
            }
            if let Some(explanation) = explanation {
                xml.create_element("system-out").write_text_content(text(&explanation))?;
            }
            Ok(())
        };
        case.write_inner_content(write_children).map(drop)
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
            (Ending::Incomplete(_), _) if outcome.is_allowed() => None,
            (Ending::Incomplete(reason), _) => {
                let passed = match outcome.stats.executions {
                    0 => String::new(),
                    executions => format!("; {} passed", count(executions, "whole execution")),
                };
                skipped(format!("incomplete: {}{passed}", incomplete::headline(outcome, reason)))
            }
            (Ending::Skipped, _) => skipped("disabled, or an assumption fails".to_owned()),
            (Ending::Complete, Some((found, reason))) => {
                skipped(format!("accepted {}: {reason}", kind_name(found.violation.kind)))
            }
            (Ending::Complete, None) => None,
        }
    }
}

fn text(raw: &str) -> BytesText<'static> {
    BytesText::from_escaped(partial_escape(printable(raw)))
}

/// XML has no way to write most control characters, so they are spelt as in Java.
fn printable(raw: &str) -> String {
    escape_controls(raw).replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_text() {
        let mut outcomes = ["A#<b>", "A#c"].map(|it| Outcome::new(it, "17", Default::default()));
        outcomes[0].ending = Ending::Incomplete("\"&]]>\n\t\r\0\u{ffff}".to_owned());
        let xml = render(&outcomes);
        let start = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="A" time="0.000" tests="2" errors="0" skipped="1" failures="0">
  <testcase name="&lt;b&gt;" classname="A" time="0.000">
    <skipped message="incomplete: &quot;&amp;]]&gt;&#10;&#9;\u000d\u0000\uffff"></skipped>
    <system-out>incomplete: "&amp;]]&gt;
"#;
        let end = r#"</system-out>
  </testcase>
  <testcase name="c" classname="A" time="0.000"/>
</testsuite>
"#;
        assert!(xml.starts_with(start) && xml.ends_with(end), "{xml}");
        assert!(!xml.contains(['\0', '\r', '\u{ffff}']), "{xml}");
    }
}
