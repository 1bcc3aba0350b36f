//! Numbers as messages write them.

/// 10000 → "10,000"
pub fn count(value: usize) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

/// (1, "unit") → "1 unit"; (25, "unit") → "25 units"
#[cfg(feature = "files")]
pub fn count_of(value: usize, noun: &str) -> String {
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", count(value))
}

/// The index and the name of the first value that is NaN or infinite.
pub fn first_not_finite<T: Copy + Into<f64>>(values: &[T]) -> Option<(usize, String)> {
    let is_finite = |&value: &T| value.into().is_finite();
    // Unlike a search, a fold is vectorised.
    if values
        .iter()
        .fold(true, |all, value| all & is_finite(value))
    {
        return None;
    }
    let at = values.iter().position(|value| !is_finite(value))?;
    Some((at, values[at].into().to_string().replace("inf", "Infinity")))
}
