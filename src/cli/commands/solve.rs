//! `puzzlebase solve`

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::input::{self, POSITION_HELP, has_dashed_position};
use crate::cli::options::{GlobalOptions, SpaceOptions, create_puzzle_parser};
use crate::cli::output::print_line;
use crate::cli::terminal;
use crate::registry::schema::{SolutionJson, to_json};
use crate::render::{render_side_by_side, wrap_words};
use crate::{AnyPosition, MAX_POSITION_BYTES, PuzzleInfo, Solution};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  puzzlebase solve klotski classic
  puzzlebase solve bloxorz level-1 --after RRD --svg rest.svg")]
pub struct Args {
    /// Which puzzle
    #[arg(ignore_case = true, value_parser = create_puzzle_parser())]
    pub puzzle: String,
    #[arg(help = POSITION_HELP, allow_hyphen_values = has_dashed_position())]
    position: String,
    /// Play these moves first
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Sliding blocks: make this layout the goal. Pieces of one shape are interchangeable
    #[arg(long, value_name = "POSITION")]
    to: Option<String>,
    /// Also draw the solution to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub space: SpaceOptions,
}

impl Args {
    pub fn run(&self, global: &GlobalOptions) -> Result<()> {
        self.space.warn_about_unused_options();
        let puzzle = PuzzleInfo::from_name(&self.puzzle)?;
        let mut position = self.space.apply_start(input::read_position(puzzle, &self.position)?)?;
        if let Some(layout) = &self.to {
            position = match input::is_file(puzzle, layout) {
                true => position
                    .with_goal(&input::read_limited_text(layout, MAX_POSITION_BYTES as u64)?)?,
                false => position.with_goal(layout)?,
            };
        }
        let tablebase = &global.open_tablebase(position.puzzle().name, self.space.metric)?;
        if let Some(moves) = &self.after {
            let mut game = tablebase.game(&position)?;
            game.play_text(moves)?;
            position = game.position();
        }
        let result = SolutionJson::new(tablebase, &position)?;
        if let Some(path) = &self.svg {
            result.solution.save_svg(path)?;
        }
        if self.json {
            return print_line(to_json(&result));
        }
        let SolutionJson { solution, why, .. } = result;
        let (metric, unit) = (solution.metric, tablebase.metric_description());
        let summary = match (solution.distance, why) {
            (Some(0), _) => "Already solved.".into(),
            (Some(distance), _) => {
                let (length, singular) = (metric.format_count(distance), metric.singular());
                format!("Solved in {length}, the fewest possible. A {singular} is {unit}.")
            }
            (None, why) => {
                format!("Unsolvable. {}", why.map(|why| why.to_string()).unwrap_or_default())
            }
        };
        let boards =
            render_side_by_side(&solution.frames(), terminal::has_colour(), terminal::get_width());
        print_line(
            format!("{position}\n{summary}\n{boards}\n{}", format_moves(&solution)).trim_end(),
        )
    }
}

/// The moves as tokens and, where pieces have names, in words.
fn format_moves(Solution { position, metric, moves, .. }: &Solution<AnyPosition>) -> String {
    if moves.is_empty() {
        return String::new();
    }
    let tokens: Vec<String> = moves.iter().map(|(played, _)| played.to_string()).collect();
    let mut lines =
        vec![format!("{}: {}", metric.format_count(moves.len() as u32), tokens.join(" "))];
    if position.movers().into_iter().any(|mover| position.piece_name(mover).is_some()) {
        let words: Vec<_> =
            moves.iter().map(|&(played, _)| position.describe_move(played) + ".").collect();
        lines.extend(wrap_words(words.iter().map(String::as_str), " ", terminal::get_width()));
    }
    lines.join("\n")
}
