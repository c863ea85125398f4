//! The assertions of the usual test libraries, which a directed search steers towards.

use classfile::MemberRef;
use execution::TestAssertion;

/// The packages whose `assert...` and `fail` methods are assertions.
const PACKAGES: [&str; 5] =
    ["org/junit/", "junit/framework/", "org/testng/", "org/hamcrest/", "org/assertj/"];

pub fn classify(method: MemberRef) -> Option<TestAssertion> {
    PACKAGES.iter().find(|package| method.class.starts_with(*package))?;
    match method.name {
        "assertTrue" => Some(TestAssertion::IsTrue),
        "assertFalse" => Some(TestAssertion::IsFalse),
        "assertEquals" => Some(TestAssertion::AreEqual),
        "assertNotEquals" => Some(TestAssertion::Differ),
        name => (name.starts_with("assert") || name == "fail").then_some(TestAssertion::Other),
    }
}
