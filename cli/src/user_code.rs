//! Tells the user of a `--user-code` that matches nothing, which would hide races in silence.

use crate::error::Error;
use crate::output;

/// A glob that was `typed` on the command line is a mistake. One of `heddle.toml` may be meant for
/// another program.
pub fn complain_of(unmatched: &[String], typed: &[String]) -> Result<(), Error> {
    if let Some(glob) = unmatched.iter().find(|glob| typed.contains(glob)) {
        return Err(Error::bad_input(format!(
            "--user-code '{glob}' matches no class on the class path. A glob matches whole names \
             with their packages, as 'com.acme.*' does, and the JDK's classes are never yours"
        )));
    }
    for glob in unmatched {
        output::warn(format_args!("the user-code '{glob}' of heddle.toml matches no class here"));
    }
    Ok(())
}
