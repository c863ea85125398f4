//! Reads `heddle.toml`. Each complaint names its line.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use project::{Selector, most_like};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wildmatch::WildMatch;

use super::accept::{Acceptances, Entry, Finding};
use super::{ByPattern, Config};
use crate::error::Error;
use crate::options::{Layer, PROPERTIES, Scope, Settable};

const FORMAT: &str = "1";
const KINDS: [&str; 6] = ["deadlock", "assertion", "exception", "exit", "livelock", "property"];

type Value<'a> = Spanned<DeValue<'a>>;
type Read<T> = Result<T, Mistake>;

struct Mistake {
    place: Range<usize>,
    cause: String,
}

pub fn read(file: &Path) -> Result<Config, Error> {
    let bytes = fs::read(file).map_err(|error| Error::file("read", file, error))?;
    let config = match str::from_utf8(&bytes) {
        Ok(text) => Reader { file, text, options: Settable::all() }.config(),
        Err(error) => mistake(
            error.valid_up_to()..0,
            "the text is not UTF-8, as TOML must be; save the file as UTF-8",
        ),
    };
    config.map_err(|Mistake { place, cause }| {
        Error::bad_input(format!("{}:{}: {cause}", file.display(), line_at(&bytes, place.start)))
    })
}

struct Reader<'a> {
    file: &'a Path,
    text: &'a str,
    options: Vec<Settable>,
}

impl Reader<'_> {
    fn config(&self) -> Read<Config> {
        let root = DeTable::parse(self.text).or_else(|error| {
            let place = error.span().unwrap_or_default();
            let line = self.text.split('\n').nth(line_at(self.text.as_bytes(), place.start) - 1);
            let remark = line.and_then(look_alike).unwrap_or_default();
            mistake(place, format!("bad TOML: {}{remark}", error.message()))
        })?;
        let root = root.get_ref();
        check_format(root)?;
        check_keys(root, &["format", "defaults", "tests", "accept"])?;
        let defaults = root.get("defaults").map(|it| self.layer(table(it)?, Scope::Run));
        let patterns = entries(root, "tests")?.iter().map(|it| self.pattern(it));
        let accepted = entries(root, "accept")?.iter().map(|it| self.acceptance(it));
        Ok(Config {
            file: self.file.to_owned(),
            defaults: defaults.transpose()?.unwrap_or_default(),
            patterns: patterns.collect::<Read<_>>()?,
            acceptances: Arc::new(Acceptances::new(accepted.collect::<Read<_>>()?)),
        })
    }

    fn pattern(&self, entry: &Value) -> Read<ByPattern> {
        let tests = Selector::new(required(entry, "match", "the tests that it is for")?);
        let mut options = table(entry)?.clone();
        options.remove("match");
        Ok(ByPattern { line: self.line(entry), tests, options: self.layer(&options, Scope::Test)? })
    }

    fn layer(&self, table: &DeTable, scope: Scope) -> Read<Layer> {
        check_keys(table, &self.options.iter().map(|it| it.name.as_str()).collect::<Vec<_>>())?;
        let mut layer = Layer::default();
        for option in &self.options {
            let Some(value) = table.get(option.name.as_str()) else { continue };
            if scope == Scope::Test && option.scope == Scope::Run {
                let cause =
                    format!("`{}` holds for a whole run; put it in [defaults]", option.name);
                return mistake(value.span(), cause);
            }
            let values = self.values(option, value)?;
            layer.set(option, &values).or_else(|cause| mistake(value.span(), cause))?;
        }
        Ok(layer)
    }

    fn values(&self, option: &Settable, value: &Value) -> Read<Vec<String>> {
        if option.name == PROPERTIES {
            let property = |(key, value)| Ok(format!("{key}={}", scalar(value)?));
            return table(value)?.iter().map(property).collect();
        }
        if option.is_flag && !value.get_ref().is_bool() {
            return unexpected(value, "true or false");
        }
        if option.is_path && text(value)? != "-" {
            return Ok(vec![self.file.with_file_name(text(value)?).display().to_string()]);
        }
        let items = if option.is_list { one_or_many(value) } else { std::slice::from_ref(value) };
        items.iter().map(scalar).collect()
    }

    fn acceptance(&self, entry: &Value) -> Read<Entry> {
        let fields = table(entry)?;
        let optional = |key| fields.get(key).map(text).transpose();
        let (finding, tests) = if let Some(location) = optional("race")? {
            check_keys(fields, &["race", "test", "reason"])?;
            (Finding::Race(WildMatch::new(&location)), optional("test")?)
        } else {
            check_keys(fields, &["race", "test", "kind", "message", "at", "reason"])?;
            let tests = required(entry, "test", "the tests that have the violation; or `race`")?;
            let kind = required(entry, "kind", &format!("one of {}", KINDS.join(", ")))?;
            if let Some(value) = fields.get("kind").filter(|_| !KINDS.contains(&kind.as_str())) {
                let kinds = KINDS.join(", ");
                let cause = format!("`kind` is one of {kinds}; a race is accepted with `race`");
                return mistake(value.span(), cause);
            }
            let places = fields.get("at").map_or(&[][..], one_or_many).iter().map(text);
            let (message, places) = (optional("message")?, places.collect::<Read<Vec<_>>>()?);
            if message.is_none() && places.is_empty() {
                let cause = "this entry needs `message` or `at`, or it would hide a new violation";
                return mistake(entry.span(), cause);
            }
            (Finding::Violation { kind, message, places }, Some(tests))
        };
        let reason = required(entry, "reason", "why it is accepted")?;
        Ok(Entry::new(self.line(entry), tests.as_deref(), finding, reason))
    }

    fn line(&self, value: &Value) -> usize {
        line_at(self.text.as_bytes(), value.span().start)
    }
}

/// What is pasted from a page or a chat may have spaces and quotes that only look like TOML's.
fn look_alike(line: &str) -> Option<String> {
    let odd =
        line.chars().find(|&it| !it.is_ascii() && (it.is_whitespace() || "“”‘’".contains(it)))?;
    let plain = if odd.is_whitespace() { "space" } else { "quote" };
    Some(format!("; the line has U+{:04X}, so type a plain {plain} in its place", u32::from(odd)))
}

fn check_format(root: &DeTable) -> Read<()> {
    let Some(format) = root.get("format") else { return Ok(()) };
    match format.get_ref().as_integer().map(|it| it.as_str()) {
        Some(FORMAT) => Ok(()),
        Some(other) => {
            mistake(format.span(), format!("this Heddle reads format {FORMAT}, and not {other}"))
        }
        None => unexpected(format, "a number"),
    }
}

fn check_keys(table: &DeTable, known: &[&str]) -> Read<()> {
    let Some(key) = table.keys().find(|key| !known.contains(&key.get_ref().as_ref())) else {
        return Ok(());
    };
    let hint = match most_like(key.get_ref(), known, |name| name) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the keys here are {}", known.join(", ")),
    };
    mistake(key.span(), format!("unknown key `{key}`; {hint}"))
}

fn entries<'a>(root: &'a DeTable<'a>, key: &str) -> Read<&'a [Value<'a>]> {
    let Some(value) = root.get(key) else { return Ok(&[]) };
    match value.get_ref() {
        DeValue::Array(entries) => Ok(entries),
        _ => unexpected(value, &format!("entries that each start with [[{key}]]")),
    }
}

fn required(entry: &Value, key: &str, meaning: &str) -> Read<String> {
    match table(entry)?.get(key) {
        Some(value) => text(value),
        None => mistake(entry.span(), format!("this entry needs `{key}`: {meaning}")),
    }
}

fn table<'a>(value: &'a Value<'a>) -> Read<&'a DeTable<'a>> {
    value.get_ref().as_table().map_or_else(|| unexpected(value, "a table"), Ok)
}

fn one_or_many<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

fn text(value: &Value) -> Read<String> {
    match value.get_ref().as_str().map(str::trim) {
        Some("") => mistake(value.span(), "this text must not be empty"),
        Some(text) => Ok(text.to_owned()),
        None => unexpected(value, "text in quotes"),
    }
}

fn scalar(value: &Value) -> Read<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Ok(number.to_string()),
            Err(error) => mistake(value.span(), error.to_string()),
        },
        DeValue::Table(_) => unexpected(value, "one value (a key with dots needs quotes)"),
        _ => unexpected(value, "one text or number"),
    }
}

fn unexpected<T>(value: &Value, expected: &str) -> Read<T> {
    mistake(value.span(), format!("expected {expected}, found {}", value.get_ref().type_str()))
}

fn mistake<T>(place: Range<usize>, cause: impl Into<String>) -> Read<T> {
    Err(Mistake { place, cause: cause.into() })
}

fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
