//! Compiles the Maven extension and the program that asks a tool's filters, and embeds them.

#[path = "../runtime-stubs/embed.rs"]
mod embed;

use std::io;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build-tools/java");
    let classes = embed::fresh_folder("classes")?;
    let sources = embed::files("build-tools/java/heddle".as_ref(), "java")?;
    // The stand-in for Maven's interface is read, and gives no class.
    let options = ["--release", "8", "-sourcepath", "build-tools/java", "-implicit:none"];
    embed::compile(&sources, &options, &classes);
    embed::write_table(&classes, "tool_classes.rs")
}
