//! AssertJ makes a proxy class for each type that it asserts on softly. That takes tens of millions
//! of instructions, so one that a search has needed is made before the next pass.

use classfile::access;
use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Role, Trap, Value};

use crate::table::methods::{Methods, all_of};
use crate::table::roles::PROXY_CACHE;

const PROXIES: &str = "org/assertj/core/api/SoftProxies";
const FILL_CACHE: &str = "createSoftAssertionProxyClass";

pub const ROLES: &[(Role, Methods)] = &[(PROXY_CACHE, all_of(PROXIES))];

fn generate(cx: &mut Context, assertion: Ref) -> Outcome<Ref> {
    let caller = cx.frames().next().map(|place| place.method);
    let assertion = cx.mirrored_class(assertion.non_null()?);
    if let Some(proxies) = caller.filter(|it| it.has_role(PROXY_CACHE) && !assertion.is_user_code) {
        checking(cx).initialize_early(proxies.class);
        checking(cx).initialize_early(assertion);
    }
    Err(Trap::original())
}

/// Follows the initialisation of a class ahead of the search.
fn warm_up(cx: &mut Context, initialized: Ref) -> Outcome<Ref> {
    let class = cx.mirrored_class(initialized);
    if class.access & access::ABSTRACT != 0
        || !class.lineage().any(|it| it.name == "org/assertj/core/api/AbstractAssert")
    {
        return Ok(Ref::NULL);
    }
    let proxies = cx.load_class(class, PROXIES)?;
    match proxies.methods().iter().find(|it| it.name == FILL_CACHE && it.is_static()) {
        Some(fill) if cx.is_initialized(proxies) => {
            Err(Trap::tail_call(fill, &[initialized.to_register()]))
        }
        _ => Ok(Ref::NULL),
    }
}

pub fn register(natives: &mut Natives) {
    natives.class(PROXIES).add("generateProxyClass", ANY_DESCRIPTOR, generate);
    natives.class("jdk/internal/heddle/WarmUps").add("softAssertions", ANY_DESCRIPTOR, warm_up);
}
