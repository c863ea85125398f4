//! The crate's tests, in one binary so that they link once.

mod arithmetic;
mod assembler;
mod evaluate;
mod invariants;
mod jdk;
mod null_messages;
mod random_programs;
mod references;
mod subroutines;
mod translation;
