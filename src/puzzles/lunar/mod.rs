//! Lunar Lockout.

mod batch_expansion;
mod deal;
mod edit;
mod encoder;
mod family;
mod forms;
mod forward;
mod index;
mod line_ranks;
mod play;
mod prompt;
mod rules;
mod word_expansion;

use std::fmt;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rules::{LunarRules, MAX_HELPERS, MAX_REDS, Robots, STANDARD_GRID, get_centre_mask};
use rustc_hash::FxBuildHasher;

use super::grid::{self, Grid, Labels};
use crate::error::{Error, Result, require_option};
use crate::model::{
    Colour, Drawing, Editor, Encoder, Figure, Metric, Mover, Purpose, Puzzle, Scope, ScopeOption,
    Shape, TableParts, Tabulate, parse_pair, parse_range, text,
};
use crate::util::bits::set_bits;

const RED_LABELS: &[u8; MAX_REDS] = b"XYZ";
const HELPER_LABELS: &[u8; MAX_HELPERS] = b"23456789ABCDEFGHIJKLMNOPQRSTUVW";
const COLOURS: [(&str, Colour); 6] = [
    ("Red", Colour::RED),
    ("Orange", Colour::ORANGE),
    ("Green", Colour::GREEN),
    ("Purple", Colour::PURPLE),
    ("Yellow", Colour::YELLOW),
    ("Blue", Colour::BLUE),
];

/// A position of Lunar Lockout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lunar {
    grid: Grid,
    labels: Labels,
    robots: Robots,
}

impl Lunar {
    /// Returns the index in [`COLOURS`] of a robot's colour. On a board with no digit helpers, `A`
    /// to `E` take the helpers' colours in order.
    fn find_colour_index(&self, label: u8) -> Option<usize> {
        match label {
            b'1' | b'X'..=b'Z' => Some(0),
            b'2'..=b'6' => Some(usize::from(label - b'1')),
            b'A'..=b'E' if !self.labels.iter().any(|label| (b'2'..=b'9').contains(label)) => {
                Some(usize::from(label - b'A') + 1)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Lunar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.grid.format_rows(&self.labels, b'.', b'/').fmt(out)
    }
}

impl FromStr for Lunar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for Lunar {
    const NAME: &'static str = "lunar";
    const METRICS: &'static [(Metric, &'static str)] = &[
        (Metric::Slides, "one robot sliding until it meets another"),
        (Metric::Moves, "any run of slides by one robot"),
    ];
    const LEGEND: &'static str = "Stop red (1, or X, Y and Z) on the centre. \
        A robot slides until it meets another; the edge stops nothing.";
    const EDITOR: Option<Editor> = Some(Editor::new::<edit::LunarEditor>());
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::LunarEncoder);

    fn movers(&self) -> Vec<Mover> {
        grid::list_movers(&self.labels)
    }

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        let grid = self.grid;
        let mut figures = vec![
            Figure::new(Shape::Tile, grid.cell_coordinates(grid.open), Colour::FLOOR, '.'),
            Figure::new(
                Shape::Target,
                grid.cell_coordinates(get_centre_mask(grid)),
                Colour::RED,
                '+',
            )
            .with_goal(true),
        ];
        for cell in set_bits(self.robots.reds | self.robots.helpers) {
            let label = self.labels[cell];
            let colour =
                self.find_colour_index(label).map_or(Colour::GREY, |index| COLOURS[index].1);
            let robot = Figure::new(Shape::Disc, [grid.coordinates(cell)], colour, label.into())
                .with_goal(self.robots.reds >> cell & 1 == 1);
            figures.push(robot.with_label().with_focus(focus == Some(Mover::Label(label.into()))));
        }
        Drawing { figures, ..Drawing::default() }
    }

    fn to_native(&self) -> String {
        forms::format_native(self)
    }
}

impl Tabulate for Lunar {
    type Rules = LunarRules;
    const OPTIONS: &'static [ScopeOption] = &[
        ScopeOption { name: "size", form: "WxH", help: "The board [default: 5x5]" },
        ScopeOption {
            name: "robots",
            form: "N",
            help: "Robots, reds included, as N or A..B [default: 2..6; the 5x5 table has every \
                count]",
        },
        ScopeOption {
            name: "reds",
            form: "N",
            help: "How many of the robots must reach the centre [default: 1]",
        },
    ];

    /// No robot moves one cell at a time, so "step" is a synonym of "slide".
    const METRIC_ALIASES: &'static [(Metric, Metric)] = &[(Metric::Steps, Metric::Slides)];

    fn rules(&self, metric: Metric) -> Result<LunarRules> {
        let Robots { reds, helpers } = self.robots;
        Ok(LunarRules::new(
            self.grid,
            metric,
            reds.count_ones() as usize,
            helpers.count_ones() as usize,
        ))
    }

    #[inline(always)]
    fn follows(&self, rules: &LunarRules) -> bool {
        let Robots { reds, helpers } = self.robots;
        self.grid == rules.grid
            && match rules.helpers {
                None => reds.is_power_of_two(),
                Some(count) => {
                    [reds, helpers].map(|mask| mask.count_ones() as usize) == [rules.reds, count]
                }
            }
    }

    #[inline(always)]
    fn rules_hash(&self) -> u64 {
        let Robots { reds, helpers } = self.robots;
        FxBuildHasher.hash_one((self.grid, reds.count_ones(), helpers.count_ones()))
    }

    #[inline(always)]
    fn state(&self) -> Robots {
        self.robots
    }

    fn from_state(rules: &LunarRules, robots: Robots) -> Self {
        let mut labels = [0; grid::MAX_CELLS];
        let reds = set_bits(robots.reds).zip(if rules.reds == 1 { &b"1"[..] } else { RED_LABELS });
        for (cell, &label) in reds.chain(set_bits(robots.helpers).zip(&HELPER_LABELS[..])) {
            labels[cell] = label;
        }
        Self { grid: rules.grid, labels, robots }
    }

    fn tables(
        scope: &Scope,
        metric: Metric,
        purpose: Purpose,
    ) -> Result<Vec<TableParts<LunarRules>>> {
        let parse_grid = |size: &str| -> Result<Grid, String> {
            let (width, height) = parse_pair(size, 'x')?;
            let grid =
                Grid::new(width, height).and_then(|grid| rules::check_board(grid).map(|()| grid));
            grid.map_err(|cause| cause.to_string())
        };
        let grid = scope.get("size", parse_grid)?.unwrap_or(STANDARD_GRID);
        let reds: usize = scope.get("reds", str::parse)?.unwrap_or(1);
        require_option!(
            "reds",
            (1..=MAX_REDS).contains(&reds),
            "can be 1 to {MAX_REDS}, not {reds}"
        );
        let is_standard_table = grid == STANDARD_GRID && reds == 1;
        let default_range =
            if is_standard_table && purpose == Purpose::Tabulate { 1..=25 } else { 2..=6 };
        let (min_robots, max_robots) =
            scope.get("robots", parse_range)?.unwrap_or(default_range).into_inner();
        let robot_limit = (grid.cell_count() - usize::from(reds > 1)).min(reds + MAX_HELPERS);
        let (min_robots, max_robots) =
            ((min_robots as usize).max(reds), (max_robots as usize).min(robot_limit));
        require_option!(
            "robots",
            min_robots <= max_robots,
            "must be {reds} to {robot_limit} on this board, with {reds} red"
        );
        let create_table = |robots: usize| TableParts {
            rules: LunarRules::new(grid, metric, reds, robots - reds),
            parts: if is_standard_table {
                min_robots as u8..=max_robots as u8
            } else {
                reds as u8..=reds as u8
            },
            description: format!("with {} robots", text::format_span(min_robots, max_robots)),
        };
        Ok((min_robots..=if is_standard_table { min_robots } else { max_robots })
            .map(create_table)
            .collect())
    }

    fn selected_parts(&self, _: Purpose) -> RangeInclusive<u8> {
        let [reds, helpers] =
            [self.robots.reds, self.robots.helpers].map(|mask| mask.count_ones() as u8);
        let part = if self.grid == STANDARD_GRID && reds == 1 { reds + helpers } else { reds };
        part..=part
    }
}
