//! The result as one page that works offline. `viewer/` holds its code, and `docs/debugging.md`
//! describes it.

mod assets;
mod data;

use std::hash::{BuildHasher, RandomState};

use coverage::Coverage;

use crate::outcome::Outcome;

/// Of a longer execution, the last so many are kept. Browsers limit the height of a list.
pub const MAX_STEPS: u64 = 250_000;

pub fn render(outcomes: &[Outcome], coverage: Option<&Coverage>) -> String {
    let json = serde_json::to_string(&data::Document::new(outcomes, coverage))
        .expect("only text and numbers are written");
    // In JSON a `<` can stand only inside a string, where its escape means the same.
    let data = json.replace('<', "\\u003c");
    // The program's text was fixed before this is drawn, so no markup in it could carry it.
    let nonce: String =
        (0..2).map(|_| format!("{:016x}", RandomState::new().hash_one(()))).collect();
    let (style, script) = (assets::style(), assets::script());
    format!(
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
<script type="application/json" id="data">{data}</script>
<script type="module" nonce="{nonce}">
{script}</script>
</body>
</html>
"#
    )
}
