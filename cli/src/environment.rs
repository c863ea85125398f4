//! The working directory and the variables of this process, which the checked program shares.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use crate::exit::Error;
use crate::setting::Setting;

/// `None` removes a variable.
pub type Variables = BTreeMap<String, Option<String>>;

/// Goes back when it is dropped.
pub struct Entered {
    directory: Option<PathBuf>,
    variables: Variables,
}

/// No VM may be running, now or when the result is dropped.
pub fn enter(setting: &Setting) -> Result<Entered, Error> {
    let directory = env::current_dir().ok();
    if let Some(target) =
        setting.working_directory.as_ref().filter(|&it| Some(it) != directory.as_ref())
    {
        // Surefire makes it too.
        std::fs::create_dir_all(target)
            .and_then(|()| env::set_current_dir(target))
            .map_err(|error| Error::file("enter the working directory", target, error))?;
    }
    Ok(Entered { directory, variables: change(&setting.environment) })
}

/// Returns the change that undoes it. No VM may be running.
pub fn change(variables: &Variables) -> Variables {
    let is_possible = |(name, value): &(&String, &Option<String>)| {
        !name.is_empty() && !name.contains(['=', '\0']) && !value.iter().any(|it| it.contains('\0'))
    };
    let undoing = variables.iter().filter(is_possible).map(|(name, value)| {
        let before = env::var(name).ok();
        // SAFETY: only a running VM reads the environment through C, past the lock of `std::env`.
        unsafe {
            match value {
                Some(value) => env::set_var(name, value),
                None => env::remove_var(name),
            }
        }
        (name.clone(), before)
    });
    undoing.collect()
}

impl Drop for Entered {
    fn drop(&mut self) {
        change(&self.variables);
        // The files that are still to be written have absolute paths.
        let _ = self.directory.as_ref().map(env::set_current_dir);
    }
}
