//! Reads Linux's status files, which have lines such as `VmSize: 4096 kB`.

use std::fs;

/// Returns the number on the line of `text` whose first word is `key`.
pub fn parse_field(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|&first| first == key)?;
        words.next()?.parse().ok()
    })
}

/// Reads the field `key` of the file at `path`, and converts it from kibibytes to bytes.
pub fn read_byte_count(path: &str, key: &str) -> Option<u64> {
    Some(1024 * parse_field(&fs::read_to_string(path).ok()?, key)?)
}
