//! Scores that order a search. Knows no Java.
