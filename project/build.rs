//! Compiles the Maven extension, and embeds it.

#[path = "../runtime-stubs/embed.rs"]
mod embed;

use std::io;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build-tools/maven");
    let classes = embed::fresh_folder("classes")?;
    let sources = embed::files("build-tools/maven/heddle".as_ref(), "java")?;
    // The stand-in for Maven's interface is read, and gives no class.
    let options = ["--release", "8", "-sourcepath", "build-tools/maven", "-implicit:none"];
    embed::compile(&sources, &options, &classes);
    embed::write_table(&classes, "maven_extension.rs")
}
