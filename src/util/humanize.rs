//! Human-readable number formatting.

/// Formats a count with thousands separators: "1,193,808".
pub fn format_count(number: impl Into<u128>) -> String {
    let mut digits = number.into().to_string();
    for index in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(index, ',');
    }
    digits
}

/// Formats `number` with a noun whose `plural` ends in `s`: "1 row" or "1,024 rows".
pub(crate) fn format_quantity(number: u64, plural: &str) -> String {
    let singular = plural.strip_suffix('s').unwrap_or(plural);
    format!("{} {}", format_count(number), if number == 1 { singular } else { plural })
}

/// Formats a size in the largest SI unit that it reaches: "12.4 MB".
pub fn format_bytes(bytes: u64) -> String {
    match bytes.max(1).ilog(1000) as usize {
        0 => format!("{bytes} B"),
        power => {
            let unit = ["kB", "MB", "GB", "TB", "PB", "EB"][power - 1];
            format!("{:.1} {unit}", bytes as f64 / 1000f64.powi(power as i32))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formats_counts_and_sizes() {
        let counts = [0u64, 999, 1000, 1_193_808, 100_000].map(super::format_count);
        assert_eq!(counts, ["0", "999", "1,000", "1,193,808", "100,000"]);
        let sizes = [0, 999, 1000, 12_400_000, u64::MAX].map(super::format_bytes);
        assert_eq!(sizes, ["0 B", "999 B", "1.0 kB", "12.4 MB", "18.4 EB"]);
    }

    #[test]
    fn only_a_quantity_of_one_is_singular() {
        let rows = [0, 1, 2, 1001].map(|number| super::format_quantity(number, "rows"));
        assert_eq!(rows, ["0 rows", "1 row", "2 rows", "1,001 rows"]);
    }
}
