//! The errors that end a check.

/// Why an execution could not be carried to a result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// The message names the cause and the way out.
    #[error("{0}")]
    BadInput(String),
    /// The message names what is not modelled, and shows the Java stack.
    #[error("{0}")]
    Unsupported(String),
    /// The message names the limit that was reached.
    #[error("{0}")]
    Incomplete(String),
}

/// In the message of [`Failure::Unsupported`], between the reason and the source of a model.
pub const BEFORE_SKELETON: &str = "\n\nA model on the class path can stand in for it:\n";
