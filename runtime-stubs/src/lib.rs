//! Natives, call site linking and models for the Java class library.
