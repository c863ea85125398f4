//! The search loop on small graphs that are written out in full.

mod budgets;
mod formulas;
mod livelocks;
mod orders;
mod parallel;
mod passes;
mod portfolios;
mod strategies;
mod toy;
