//! The result as one page that works offline. `viewer/` holds its code, and `docs/reference/debugging.md`
//! describes it.

mod assets;
mod data;
mod graph;
mod statechart;
mod waits;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use coverage::Coverage;

use crate::outcome::Outcome;

/// Of a longer execution, the last so many are kept. Browsers limit the height of a list.
pub const MAX_STEPS: u64 = 250_000;

pub fn render(outcomes: &[Outcome], coverage: Option<&Coverage>) -> String {
    // The program's text was fixed before this is drawn, so no markup in it could carry it.
    let nonce: String =
        (0..2).map(|_| format!("{:016x}", RandomState::new().hash_one(()))).collect();
    let (style, script) = (assets::style(), assets::script());
    let mut page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Heddle</title>
<style nonce="{nonce}">
{style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It loads nothing.</noscript>
<script type="application/json" id="data">"#
    )
    .into_bytes();
    serde_json::to_writer(InScript(&mut page), &data::Document::new(outcomes, coverage))
        .expect("only text and numbers are written");
    String::from_utf8(page).expect("JSON is text")
        + &format!(
            r#"</script>
<script type="module" nonce="{nonce}">
{script}</script>
</body>
</html>
"#
        )
}

/// Writes JSON so that it cannot end the element that holds it.
struct InScript<'a>(&'a mut Vec<u8>);

impl Write for InScript<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        for &byte in json {
            match byte {
                // In JSON it can stand only inside a string, where its escape means the same.
                b'<' => self.0.extend_from_slice(b"\\u003c"),
                _ => self.0.push(byte),
            }
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
