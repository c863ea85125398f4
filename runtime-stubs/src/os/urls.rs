//! `URL.equals`, which would look its hosts up.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

/// One name is one host, whatever a name server would say of it.
fn hosts_equal(cx: &mut Context, _handler: Ref, one: Ref, other: Ref) -> Outcome<bool> {
    let host = |url: Ref| {
        let host = Some(url).filter(|it| !it.is_null()).map(|it| cx.raw_get::<Ref>(it, "host"));
        host.filter(|it| !it.is_null()).map(|it| cx.text(it)).filter(|it| !it.is_empty())
    };
    match (host(one), host(other)) {
        (Some(one), Some(other)) if one.eq_ignore_ascii_case(&other) => Ok(true),
        _ => Err(Trap::original()),
    }
}

pub fn register(natives: &mut Natives) {
    natives.class("java/net/URLStreamHandler").add("hostsEqual", ANY_DESCRIPTOR, hosts_equal);
}
