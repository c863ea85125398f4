//! The shortest sequences of each state machine as the source of a JUnit test.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use execution::Chart;
use explain::{MachineReport, Witness};

/// A file that begins otherwise is the user's, and is never replaced.
const HEADER: &str = "// Written by Heddle for --machine-tests, which replaces this file.\n";

const IMPORTS: &str = "\
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
";

pub struct MachineTest {
    /// Below a source folder.
    pub path: PathBuf,
    pub source: String,
}

impl MachineTest {
    /// `None` if no test can call the machine's declaration.
    pub fn of(machine: &MachineReport) -> Option<Self> {
        let origin = Origin::of(&machine.chart)?;
        let path = Path::new(&origin.package.replace('.', "/")).join(origin.test_class() + ".java");
        Some(Self { path, source: source(machine, &origin) })
    }

    /// Whether this is the content of a file that Heddle wrote.
    pub fn is_generated(content: &[u8]) -> bool {
        content.starts_with(HEADER.trim_end().as_bytes())
    }
}

/// The method that returns a machine's declaration.
struct Origin<'a> {
    package: &'a str,
    /// As source code in that package names it.
    class: String,
    method: &'a str,
}

impl<'a> Origin<'a> {
    fn of(chart: &'a Chart) -> Option<Self> {
        let (class, method) = chart.declared_by.as_ref()?.rsplit_once('#')?;
        let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
        Some(Self { package, class: class.replace('$', "."), method })
    }

    fn test_class(&self) -> String {
        format!("{}SequencesTest", camel_case(&[&self.class, self.method]))
    }
}

fn source(
    MachineReport { chart, states, transitions, .. }: &MachineReport,
    origin: &Origin,
) -> String {
    let name = |state: usize| chart.states[state].name.as_str();
    let of_states = chart.states.iter().map(|it| format!("reaches{}", camel_case(&[&it.name])));
    let of_transitions = chart.transitions.iter().map(|it| {
        let words = [name(it.from), "to", name(it.to), "on", &chart.events[it.event]];
        format!("goesFrom{}", camel_case(&words))
    });
    let mut text = HEADER.to_owned();
    if !origin.package.is_empty() {
        let _ = writeln!(text, "package {};", origin.package);
    }
    let _ = write!(text, "\n{IMPORTS}\npublic class {} {{", origin.test_class());
    let mut used = BTreeSet::new();
    for (stem, witness) in of_states.zip(states).chain(of_transitions.zip(transitions)) {
        let Some(witness) = witness else { continue };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem}{it}")));
        let method = names.find(|name| used.insert(name.clone())).expect("numbers do not run out");
        text += &test_method(&method, witness, chart, origin);
    }
    text + "}\n"
}

fn test_method(name: &str, witness: &Witness, chart: &Chart, origin: &Origin) -> String {
    let states = literals(witness.current.iter().map(|&it| chart.states[it].name.as_str()));
    let (events, Origin { class, method, .. }) =
        (literals(chart.event_names(&witness.events)), origin);
    format!(
        "
    @Test
    public void {name}() throws Exception {{
        assertEquals(
                Arrays.asList({states}),
                {class}.{method}().statesAfter({events}));
    }}
"
    )
}

/// Leaves out all that might not fit in an identifier.
fn camel_case(texts: &[&str]) -> String {
    let words = texts.iter().flat_map(|text| text.split(|it: char| !it.is_ascii_alphanumeric()));
    let words = words.filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn literals<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().map(literal).collect::<Vec<_>>().join(", ")
}

/// In ASCII. javac reads a Unicode escape before the literal, so one for a line feed would end it.
fn literal(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        Ok(byte @ ..b' ') => format!("\\{byte:03o}"),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
