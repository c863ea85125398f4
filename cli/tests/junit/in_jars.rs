//! Tests that lie in a jar, which is then the user's code.

use serde_json::Value;

use crate::common::{JDK, Sandbox, finish};
use crate::suites::results;
use crate::{compile, jars, joined};

const TEST: &str = r#"
package shop;
public class TillTest {
    static int own;
    @org.junit.Test public void races() throws Exception {
        Thread other = new Thread(() -> { own = 1; stock.Shelf.take(); stock.Store.take(); });
        other.start();
        own = 2;
        stock.Shelf.take();
        stock.Store.take();
        other.join();
    }
}"#;

/// Makes `tests.jar`, `library.jar`, and `all.jar` with both and with JUnit.
fn packed(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("TillTest.java", TEST);
    for class in ["Shelf", "Store"] {
        let body = "static int items; public static void take() { items--; }";
        let source = format!("package stock; public class {class} {{ {body} }}");
        sandbox.write(&format!("{class}.java"), source);
    }
    let sources = ["TillTest.java", "Shelf.java", "Store.java"].map(|it| sandbox.path(it));
    let classes = compile(name, "4.8", &sources);
    let jar = |words: &[&str], file: &str| {
        let mut jar = sandbox.command(JDK.tool("jar").unwrap());
        jar.current_dir(&classes).arg(words[0]).arg(sandbox.path(file)).args(&words[1..]);
        assert_eq!(finish(&mut jar).code, Some(0));
    };
    jar(&["cf", "shop"], "tests.jar");
    jar(&["cf", "stock"], "library.jar");
    jars("4.8").iter().for_each(|it| jar(&["xf"], it.to_str().unwrap()));
    jar(&["cf", "."], "all.jar");
    sandbox
}

fn races(sandbox: &Sandbox, class_path: &str, words: &str) -> String {
    let mut heddle = sandbox.heddle("test");
    heddle.args(["-cp", class_path, "--json", "-"]).args(words.split_whitespace());
    let [result]: [Value; 1] = results(&finish(&mut heddle)).try_into().unwrap();
    assert_eq!(result["verdict"], "verified", "{result}");
    let races = result["races"].as_array().unwrap().iter();
    let mut races: Vec<_> = races.map(|it| it["location"].as_str().unwrap()).collect();
    races.sort_unstable();
    races.join(" ")
}

#[test]
fn the_jar_of_the_selected_tests_is_the_users() {
    let sandbox = packed("junit-in-jars");
    let class_path = format!("library.jar:tests.jar:{}", joined(jars("4.8")));
    for selector in ["shop.TillTest", "shop.TillTest#races", "shop.*", "*Test#r*", ""] {
        assert_eq!(races(&sandbox, &class_path, selector), "shop.TillTest.own", "{selector}");
    }
    // JUnit looks into that class too, and its jar stays a library.
    assert_eq!(
        races(&sandbox, &class_path, "--user-code stock.Shelf"),
        "shop.TillTest.own stock.Shelf.items"
    );
    let refusal = finish(sandbox.heddle("test").args(["-cp", &class_path, "--user-code", "stock"]));
    assert_eq!(refusal.code, Some(2));
    assert!(refusal.stderr.contains("'stock' matches no class"), "{}", refusal.stderr);
}

#[test]
fn junit_stays_a_library_in_the_jar_of_the_tests() {
    let races = races(&packed("junit-in-one-jar"), "all.jar", "");
    assert_eq!(races, "shop.TillTest.own stock.Shelf.items stock.Store.items");
}
