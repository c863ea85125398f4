//! Reads the values of options.

use std::num::NonZeroU32;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// A bare number counts seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // In lower case, since `5M` would be five months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    duration.ok_or("expected a time such as 500ms, 30s, 5m or 1h30m")
}

/// Units are powers of 1024 and a bare number counts bytes, as for `java -Xmx`.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text.trim());
    size.or(Err("expected a size such as 512m or 4g"))
}

pub fn property(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').unwrap_or((text, "")) {
        ("", _) => Err("the property has no name"),
        (key, value) => Ok((key.to_owned(), value.to_owned())),
    }
}

/// The value of `--add-opens` and of `--add-exports`.
pub fn package_for_readers(text: &str) -> Result<String, &'static str> {
    let parts =
        text.split_once('=').and_then(|(what, readers)| Some((what.split_once('/')?, readers)));
    let is_name = |name: &str| !name.trim().is_empty() && !name.contains(['/', '=']);
    match parts {
        Some(((module, package), readers))
            if [module, package, readers].into_iter().all(is_name) =>
        {
            Ok(text.to_owned())
        }
        _ => Err(
            "expected a module, a package and who may use it, such as java.base/java.lang=ALL-UNNAMED",
        ),
    }
}

pub fn processors(text: &str) -> Result<NonZeroU32, &'static str> {
    let java_int = text.parse::<i32>().ok();
    let count = java_int.and_then(|count| NonZeroU32::new(count.try_into().ok()?));
    count.ok_or("expected a number from 1 to 2147483647")
}

pub fn probability(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

pub fn one_of<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(|name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap checked the name").1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_the_usual_units() {
        let spellings = [("30s", 30_000), ("30 s", 30_000), ("30", 30_000), ("1.5s", 1500)];
        let others = [("250ms", 250), ("2M", 120_000), ("2 min", 120_000), ("1h30m", 5_400_000)];
        for (text, milliseconds) in spellings.into_iter().chain(others) {
            assert_eq!(duration(text), Ok(Duration::from_millis(milliseconds)), "{text}");
        }
        for text in ["", "soon", "-1", "NaN", "inf", "1e99", "3 parsecs"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_binary() {
        for text in ["4g", "4G", "4GB", "4 GiB", "4096m", "4294967296"] {
            assert_eq!(size(text), Ok(4 << 30), "{text}");
        }
        assert_eq!(size("1.5k"), Ok(1536));
        for text in ["", "lots", "-4g", "4x", "99999999999999g"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
