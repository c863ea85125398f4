//! Places in the code, and stack traces.

use std::fmt;

use super::member::MethodRef;

/// A place in the bytecode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodePlace {
    pub method: MethodRef,
    pub bytecode_offset: u16,
}

/// A line of a stack trace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StackFrame {
    /// A binary name.
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u16>,
    pub is_user_code: bool,
    /// See [`super::Class::is_library`].
    pub is_library: bool,
}

impl CodePlace {
    pub fn describe(self) -> StackFrame {
        let class = self.method.class;
        StackFrame {
            class: class.java_name(),
            method: self.method.name.to_owned(),
            file: class.file.as_ref().and_then(|file| file.source_file()).map(str::to_owned),
            line: self.method.line_at(self.bytecode_offset),
            is_user_code: class.is_user_code,
            is_library: class.is_library(),
        }
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}(", self.class, self.method)?;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line})"),
            (Some(file), None) => write!(out, "{file})"),
            (None, _) => write!(out, "Unknown Source)"),
        }
    }
}

/// Leaves out the hidden frames.
pub fn describe_frames(places: impl Iterator<Item = CodePlace>) -> Vec<StackFrame> {
    places.filter(|place| !place.method.is_hidden()).map(CodePlace::describe).collect()
}

/// The lines that follow a message, each after a line feed.
pub fn outline(frames: &[StackFrame]) -> String {
    const SHOWN_FRAMES: usize = 40;
    // The user's frames say where to look, however deep the library's are.
    let shown = frames.iter().enumerate().filter(|(depth, frame)| {
        *depth < SHOWN_FRAMES || frame.is_user_code && *depth < 10 * SHOWN_FRAMES
    });
    shown.map(|(_, frame)| format!("\n    at {frame}")).collect()
}
