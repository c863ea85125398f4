//! The `heddle` executable.

fn main() {
    heddle::main()
}
