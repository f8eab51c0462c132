//! The rules that may follow a board: `rails`, `door 3,1 3,2` and `alike BCD`.

use super::labels::LabelMap;
use crate::error::{Result, position_error};
use crate::model::text::{format_excerpt, parse_cells};
use crate::puzzles::sliding::setup::Setup;

#[derive(Clone, Copy)]
enum Rule {
    Rails,
    Door,
    Alike,
}

const RULES: [(&str, Rule); 4] =
    [("rails", Rule::Rails), ("door", Rule::Door), ("doors", Rule::Door), ("alike", Rule::Alike)];

/// Splits `line` into the rule that it names and its arguments.
fn parse_rule_name(line: &str) -> Option<(Rule, &str)> {
    let (word, rest) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
    let (_, rule) = RULES.iter().find(|rule| rule.0.eq_ignore_ascii_case(word))?;
    Some((*rule, rest.trim()))
}

/// Whether `line` is a rule. `DOOR` or `RAILS` alone could be a row, so a rule with no arguments
/// must be `rails` or `Rails`.
pub fn is_rule(line: &str) -> bool {
    parse_rule_name(line).is_some_and(|(_, rest)| !rest.is_empty() || line.ends_with("ails"))
}

/// Parses the rule in `note`, and adds it to `setup`.
pub fn apply_rule(note: &str, label_map: &LabelMap, setup: &mut Setup) -> Result<()> {
    let create_error = || {
        position_error!(
            "`{}` is not a rule like `rails`, `door 3,1 3,2` or `alike BCD`",
            format_excerpt(note)
        )
    };
    match parse_rule_name(note).ok_or_else(create_error)? {
        (Rule::Rails, "") => setup.rails = true,
        (Rule::Rails, _) | (_, "") => return Err(create_error()),
        (Rule::Door, cells) => {
            setup.doors.extend(parse_cells::<usize>(cells).ok_or_else(create_error)?)
        }
        (Rule::Alike, pieces) => {
            let pieces = pieces.chars().filter(|&c| !c.is_whitespace() && c != ',');
            setup.alike.push(
                pieces
                    .map(|c| label_map.get_label(c))
                    .collect::<Option<_>>()
                    .ok_or_else(create_error)?,
            );
        }
    }
    Ok(())
}

/// Whether a line may be meant as a rule, and so must not be dropped as a title.
pub fn mentions_rule(line: &str) -> bool {
    let has_word = |names: &[&str]| {
        let mut words = line.split(|c: char| !c.is_alphabetic());
        words.any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))
    };
    has_word(&["rail", "rails", "alike"])
        || has_word(&["door", "doors"]) && line.contains(char::is_numeric)
}
