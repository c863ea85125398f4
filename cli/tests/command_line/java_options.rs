//! The options that Heddle shares with `java`.

use crate::{Sandbox, main_class};

const OPENS: &str = "--add-opens java.base/java.lang=ALL-UNNAMED";

/// `Peek` fails an assertion if it may look inside a string, and throws if it may not.
fn with_peek() -> Sandbox {
    let sandbox = Sandbox::new();
    let body =
        r#"String.class.getDeclaredField("value").setAccessible(true); assert args.length > 0;"#;
    let source = main_class("Peek", body).replace("args) {", "args) throws Exception {");
    sandbox.write("Peek.java", source);
    sandbox.jdk_tool("javac", "Peek.java");
    sandbox
}

#[test]
fn an_opened_package_stays_open_in_the_replay() {
    let sandbox = with_peek();
    assert_eq!(sandbox.result("check", &["Peek"]).1["violations"][0]["kind"], "exception");
    let words: Vec<&str> = OPENS.split(' ').chain(["Peek"]).collect();
    let (_, result) = sandbox.result("check", &words);
    assert_eq!(result["violations"][0]["kind"], "assertion");
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_jar_opens_what_its_manifest_names() {
    let sandbox = with_peek();
    sandbox.write("manifest", "Add-Opens: java.base/absent absent/absent java.base/java.lang\n");
    sandbox.jdk_tool("jar", "cfme peek.war manifest Peek Peek.class");
    assert_eq!(sandbox.call("run -jar peek.war word").exits(0).stderr, "");
    // As for `java`, the manifest has no say on the class path.
    sandbox.call("run -cp peek.war Peek -- word").exits(1).complains("InaccessibleObject");
}

#[test]
fn a_file_may_hold_the_arguments() {
    let sandbox = with_peek();
    sandbox.write("a library.pom", "<project/>");
    sandbox
        .write("options", format!("# As for java.\n-ea -Xmx64m {OPENS}\n-cp 'a library.pom:.'\n"));
    sandbox.call("run @options Peek -- word").exits(0);
    sandbox.call("run @absent Peek").exits(2).complains("cannot read arguments from absent");
}

#[test]
fn a_source_is_compiled_with_the_exports_and_the_modules() {
    let sandbox = Sandbox::new();
    let body = r#"System.out.print(jdk.internal.misc.VM.isBooted() + " "
        + ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent());"#;
    sandbox.write("Inside.java", main_class("Inside", body));
    let exports = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";
    let line = format!("run {exports} --add-modules jdk.incubator.vector Inside.java");
    sandbox.call(&line).exits(0).prints("true true");
}

#[test]
fn a_bad_module_option_is_refused() {
    let sandbox = with_peek();
    sandbox.call("run --add-opens java.lang Peek").exits(2).complains("java.base/java.lang=");
    sandbox.call("run --add-modules absent Peek").exits(2).complains("absent not found");
}
