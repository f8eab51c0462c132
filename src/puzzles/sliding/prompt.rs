//! Describes a position and its rules in English.

use super::Klotski;
use super::setup::Setup;
use crate::model::Metric;
use crate::model::text::{format_list, format_spaced_rows};

pub fn describe_rules(position: &Klotski, metric: Metric) -> String {
    let setup = position.setup();
    let labels = position.goal_labels();
    let get_symbol = |(&cell, label)| match (cell, label) {
        (Setup::WALL, _) => Setup::WALL,
        (_, 0) => Setup::EMPTY,
        _ => label,
    };
    let goal = Vec::from_iter(setup.cells.iter().zip(labels).map(get_symbol));
    let [board, goal] =
        [&setup.cells, &goal].map(|cells| format_spaced_rows(cells.chunks(setup.width)));
    let walls = if setup.cells.contains(&Setup::WALL) { " A # is a wall." } else { "" };
    let targets = position.targets();
    let names = format_list(targets.iter().map(|target| char::from(target.label)));
    let pieces = match targets.len() {
        1 => format!("piece {names} is"),
        _ => format!("pieces {names} are"),
    };
    let metric_rule = match metric {
        Metric::Steps => "Each cell that a piece goes counts as one step.",
        Metric::Slides => "One piece going any distance in a straight line counts as one slide.",
        _ => "One piece going any distance, even round corners, counts as one move.",
    };
    format!(
        "This is a sliding-block puzzle. Cells with the same character are one rigid piece, and a \
         . is an empty cell.{walls}\n\n{board}\n\nA piece slides up, down, left or right into \
         empty cells. It cannot turn, jump, push another piece or leave the board.{} \
         {metric_rule}\n\nThe puzzle is solved when {pieces} placed as shown here, wherever the \
         others are:\n\n{goal}",
        describe_extra_rules(&setup)
    )
}

fn describe_extra_rules(setup: &Setup) -> String {
    let mut rules = String::new();
    if setup.rails {
        rules += " A straight piece of two or more cells moves only along its length.";
    }
    if !setup.doors.is_empty() {
        let doors =
            format_list(setup.doors.iter().map(|(row, column)| format!("({row}, {column})")));
        let alike = if setup.alike.is_empty() { "" } else { ", or is alike to one that is," };
        rules += &format!(
            " Only a piece that is shown in the goal{alike} may cover these cells, given as (row, \
             column) from 0 at the top left: {doors}."
        );
    }
    for group in &setup.alike {
        let names = format_list(group.iter().map(|&label| char::from(label)));
        rules += &format!(
            " Pieces {names} are alike: any of them may fill another's place in the goal."
        );
    }
    rules
}
