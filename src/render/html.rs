//! Renders a set of instances as a printable HTML page, with the solutions after a page break.

use std::fmt::Write;

use super::svg_board::SvgBoard;
use super::{escape_markup, format_title};
use crate::model::{Metric, Move, Puzzle};

/// In pixels. Wider boards are scaled down, so that two fit across a printed page.
const MAX_BOARD_WIDTH: f64 = 320.0;

/// Renders `entries`: positions with their solutions, which are `None` if they are unsolvable.
/// `metric_description` says what counts as one move.
pub fn render_html_page<'a, P: Puzzle>(
    entries: impl Iterator<Item = (&'a P, Option<&'a [Move]>)>,
    metric: Metric,
    metric_description: &str,
) -> String {
    let (mut puzzles, mut solutions, mut column_width) = (String::new(), String::new(), 120.0f64);
    for (number, (position, solution)) in (1..).zip(entries) {
        let drawing = position.draw(None);
        let SvgBoard { width, height, elements } = SvgBoard::new(&drawing);
        column_width = column_width.max(width.min(MAX_BOARD_WIDTH));
        let distance_text =
            solution.map_or("unsolvable".into(), |moves| metric.format_count(moves.len() as u32));
        let _ = writeln!(
            puzzles,
            r#"<figure><figcaption><b>{number}</b> {distance_text}</figcaption>
<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" aria-label="{}">
{elements}</svg><small>{}</small></figure>"#,
            escape_markup(&position.to_string()),
            escape_markup(&drawing.note)
        );
        let tokens = solution
            .map_or(vec![distance_text], |moves| moves.iter().map(Move::to_string).collect());
        let _ = writeln!(solutions, "<li><code>{}</code></li>", escape_markup(&tokens.join(" ")));
    }
    let title = escape_markup(&format!("{} puzzles", format_title(P::NAME)));
    let (legend, metric_description) =
        (escape_markup(P::LEGEND), escape_markup(metric_description));
    let unit = metric.singular();
    let move_syntax = escape_markup(P::MOVE_SYNTAX);
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{}</style>
</head>
<body>
<header><h1>{title}</h1><p>{legend}
Over each puzzle is the fewest {metric} that solve it. A {unit} is {metric_description}.</p></header>
<main style="--board: {column_width}px">
{puzzles}</main>
<section><h2>Solutions</h2><p>{move_syntax}</p>
<ol>
{solutions}</ol></section>
</body>
</html>
"#,
        include_str!("html.css")
    )
}
