//! Lunar Lockout's rules and board as text, for prompts.

use super::Lunar;
use crate::model::Metric;
use crate::model::text::{format_list, format_spaced_rows};
use crate::util::bits::set_bits;

pub fn describe_rules(position: &Lunar, metric: Metric) -> String {
    let line = position.to_string();
    let board = format_spaced_rows(line.split_terminator('/').map(str::as_bytes));
    let missing_cell_rule = match line.contains('#') {
        true => " A # is a missing cell, which acts like the edge.",
        false => "",
    };
    let centre = format!(
        "the centre cell (row {}, column {}, counting from 0 at the top left)",
        position.grid.height / 2,
        position.grid.width / 2
    );
    let reds =
        format_list(set_bits(position.robots.reds).map(|cell| char::from(position.labels[cell])));
    let goal = match position.robots.reds.count_ones() {
        1 => format!("The puzzle is solved when robot {reds} stops on {centre}."),
        _ => format!(
            "Robots {reds} each leave the board when they stop on {centre}, and the puzzle is \
             solved when all of them have left."
        ),
    };
    let metric_rule = match metric {
        Metric::Moves => "Any run of slides by one robot counts as one move.",
        _ => "Each slide counts as one.",
    };
    format!(
        "This is a Lunar Lockout puzzle. Each digit or letter is a robot, and a . is an empty \
         cell.{missing_cell_rule}\n\n{board}\n\nAny robot can slide up, down, left or right. It \
         goes in a straight line until the next cell holds another robot, and cannot stop sooner. \
         The edge stops nothing, so a slide with no robot ahead is illegal. So is a slide toward a \
         robot in the very next cell. {goal} Passing over the centre is not enough, and any other \
         robot may rest there. {metric_rule}"
    )
}
