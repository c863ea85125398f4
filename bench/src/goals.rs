//! Sums ratios up, and sets them against their goals.

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

pub fn at_least(value: f64, goal: f64) -> String {
    format!("[goal: at least {goal}, {}]", if value >= goal { "met" } else { "MISSED" })
}

pub fn at_most(value: f64, goal: f64) -> String {
    format!("[goal: at most {goal}, {}]", if value <= goal { "met" } else { "MISSED" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_geometric_mean_weighs_ratios_alike() {
        assert!((geometric_mean(&[0.1, 10.0, 8.0]) - 2.0).abs() < 1e-9);
    }
}
