//! The protocol's messages: JSON, each after a header that gives its length.

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::command::Refusal;

#[derive(Deserialize)]
pub struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Wire<R, W> {
    input: R,
    output: W,
    sent: u64,
}

impl<R: BufRead, W: Write> Wire<R, W> {
    pub fn new(input: R, output: W) -> Self {
        Self { input, output, sent: 0 }
    }

    /// `None` once the client has closed the stream.
    pub fn receive(&mut self) -> io::Result<Option<Request>> {
        let mut length = None;
        loop {
            let mut line = String::new();
            if self.input.read_line(&mut line)? == 0 {
                return Ok(None);
            }
            match line.split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                    length = value.trim().parse().ok();
                }
                Some(_) => {}
                None => break,
            }
        }
        let length = length.ok_or_else(|| io::Error::other("a message has no Content-Length"))?;
        let mut content = Vec::new();
        self.input.by_ref().take(length).read_to_end(&mut content)?;
        Ok(Some(serde_json::from_slice(&content)?))
    }

    pub fn respond(&mut self, request: &Request, answer: Result<Value, Refusal>) -> io::Result<()> {
        let Request { seq, command, .. } = request;
        let mut response = json!({"type": "response", "request_seq": seq, "command": command});
        response["success"] = answer.is_ok().into();
        match answer {
            Ok(body) => response["body"] = body,
            Err(refusal) => (response["message"], response["body"]) = (refusal.into(), json!({})),
        }
        self.send(response)
    }

    pub fn announce(&mut self, event: &str, body: Value) -> io::Result<()> {
        self.send(json!({"type": "event", "event": event, "body": body}))
    }

    fn send(&mut self, mut message: Value) -> io::Result<()> {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let content = message.to_string();
        write!(self.output, "Content-Length: {}\r\n\r\n{content}", content.len())?;
        self.output.flush()
    }
}

impl Request {
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Refusal> {
        T::deserialize(&self.arguments)
            .map_err(|error| format!("the arguments of `{}` are wrong: {error}", self.command))
    }

    /// One argument. If it is an `Option`, it may be left out.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<T, Refusal> {
        T::deserialize(&self.arguments[name])
            .map_err(|error| format!("`{name}` of `{}` is wrong: {error}", self.command))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    const CONTENT: &str = r#"{"seq": 1, "command": "é", "arguments": {"line": [7]}}"#;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn damage_is_an_error_that_spares_the_message_before_it(
            edits: Vec<(Index, bool, Vec<u8>)>,
            digits in "[0-9]{0,22}",
        ) {
            let whole = format!("Content-Length: {}\r\n\r\n{CONTENT}", CONTENT.len()).into_bytes();
            let mut damaged = whole.clone();
            for (place, is_number, bytes) in edits.iter().take(2) {
                let place = place.index(damaged.len());
                let patch = if *is_number { digits.as_bytes() } else { bytes };
                damaged.splice(place..=place, patch.iter().copied());
            }
            let input = [whole, damaged].concat();
            let mut wire = Wire::new(&input[..], io::sink());
            prop_assert_eq!(wire.receive()?.map(|it| it.command), Some("é".to_owned()));
            while let Ok(Some(_)) = wire.receive() {}
        }
    }
}
