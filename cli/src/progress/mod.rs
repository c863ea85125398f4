//! Shows how a long search is getting on, and lets the user call it off.

use mc_core::Gauge;

/// Every search of this process reports here.
pub static GAUGE: Gauge = Gauge::new();
