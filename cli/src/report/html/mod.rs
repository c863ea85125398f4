//! The result as one page that works offline. `viewer/` holds its code, and `docs/debugging.md`
//! describes it.

mod assets;
mod data;

use std::hash::{BuildHasher, RandomState};

use classpath::Jdk;
use jvm::report::Coverage;

use super::Outcome;
use crate::exit::Error;
use crate::setting::Setting;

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

/// Replays each violation of a search for the page. One that fails costs only its schedule.
pub fn record_violations(outcome: &mut Outcome, setting: &Setting) {
    if outcome.violations.is_empty() {
        return;
    }
    let mut record = || {
        let (_, launcher) = setting.launch(Jdk::locate(Some(&setting.jdk.home))?)?;
        for found in outcome.violations.iter().filter(|it| it.violation.has_trace()) {
            let schedule = &found.violation.schedule;
            outcome.recordings.push(launcher.record(setting.options, schedule, MAX_STEPS)?.0);
        }
        Ok::<_, Error>(())
    };
    if let Err(error) = record() {
        outcome.notes.push(format!("the HTML report lacks a schedule: {error}"));
    }
}
