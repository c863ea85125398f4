//! What some well-known libraries need to run unchanged, as `docs/reference/libraries.md` tells.

pub mod agents;
pub mod assertions;
pub mod assertj;
pub mod jacoco;
pub mod jcstress;
pub mod jpf;
pub mod junit;
pub mod log4j;
pub mod log_stamps;
pub mod mock_calls;
pub mod mockito;
pub mod polling;

use vm::Natives;

use crate::os::refuse;

/// Their code is part of its caller's atomic region, as that of the JDK is, and what they do for
/// their own ends gives no occasion for a perturbation.
pub const PACKAGES: &[&str] =
    &["org/mockito/", "io/mockk/", "net/bytebuddy/", "org/apache/logging/log4j/"];

/// Whether a library has made a class of this name, such as a mock or a proxy.
pub fn is_generated(name: &str) -> bool {
    const MARKS: [&str; 7] = [
        "$MockitoMock$",
        "$ByteBuddy$",
        "$$SpringCGLIB$$",
        "$$EnhancerBy",
        "$$FastClassBy",
        "$HibernateProxy",
        "$HibernateInstantiator",
    ];
    MARKS.iter().any(|mark| name.contains(mark))
}

pub fn register(natives: &mut Natives) {
    agents::register(natives);
    assertj::register(natives);
    jcstress::register(natives);
    jpf::register(natives);
    junit::register(natives);
    mockito::register(natives);
    polling::register(natives);
    // No probe runs, so the agent never starts.
    refuse(&mut natives.class("org/jacoco/agent/rt/RT"), &[(&["getAgent"], "JaCoCo's agent")]);
}
