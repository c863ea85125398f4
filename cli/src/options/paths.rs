//! Tells the user of slips in a class path or a source path, which would only show as a missing class.

use classpath::{Mended, mend};
use report::shell_word;

use crate::error::Error;
use crate::output;

/// As under `java`, a program may do without the entries that are lost, unless all are.
pub fn check_class_path(text: &str) -> Result<(), Error> {
    let Some(mended) = mend(text) else { return Ok(()) };
    let advice = advice("-cp ", &mended);
    if mended.is_useless {
        return Err(Error::bad_input(format!("no entry of the class path exists: {advice}")));
    }
    output::warn(format_args!("a part of the class path does not exist: {advice}"));
    Ok(())
}

/// Only warns, since the variable may be meant for other programs.
pub fn check_environment() {
    if let Some(mended) = std::env::var("CLASSPATH").ok().and_then(|text| mend(&text)) {
        let advice = advice("CLASSPATH=", &mended);
        output::warn(format_args!("a part of CLASSPATH does not exist: {advice}"));
    }
}

/// Only warns, since reports can do without sources.
pub fn check_source_path(text: &str) {
    if let Some(mended) = mend(text) {
        let advice = advice("--source-path ", &mended);
        output::warn(format_args!("a part of the source path does not exist: {advice}"));
    } else if !classpath::expand(text).iter().any(|entry| entry.exists()) {
        output::warn(format_args!(
            "the source path {text} does not exist; give the folders in which the packages start"
        ));
    }
}

fn advice(option: &str, Mended { text, causes, .. }: &Mended) -> String {
    format!("{}. Write {option}{}", causes.join("; "), shell_word(text))
}
