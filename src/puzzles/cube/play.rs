//! Cube's move notation, and moves on positions.

use super::rules::{CubeRules, CubeState, get_standard_paint_counts};
use super::{Cube, forms, prompt};
use crate::error::Result;
use crate::model::{Direction, Metric, Move, Mover, Notation, Play, Reachable};

impl Notation for Cube {
    const BUILT_IN: &'static str = include_str!("../../../data/cube.txt");

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn read(text: &str) -> Result<Self> {
        forms::read_position(text)
    }
}

impl Play for Cube {
    fn spell(&self, _: &CubeRules, to: Direction) -> Move {
        Move { mover: Mover::Same, route: to.into() }
    }

    fn step(&mut self, rules: &CubeRules, mover: Mover, to: Direction) -> Result<(), String> {
        if mover != Mover::Same {
            return Err("there is only one solid to roll".into());
        }
        let rolled = self.paint.roll_solid(&rules.surface, to);
        self.paint = rolled.ok_or_else(|| {
            format!("there is no cell to roll {to} to from cell {}", self.paint.cell)
        })?;
        Ok(())
    }

    fn describe_rules(&self, metric: Metric) -> String {
        prompt::describe_rules(self, metric)
    }

    fn find_obstacles(&self, rules: &CubeRules, _: Reachable<'_, CubeState>) -> Vec<String> {
        let (paint, faces) =
            (usize::from(rules.paint_counts.iter().sum::<u8>()), self.params.face_count());
        let needed = get_standard_paint_counts(&rules.surface);
        let obstacle = if paint < faces {
            format!("There is paint for only {paint} of the {faces} faces.")
        } else if rules.paint_counts.iter().zip(needed).any(|(&count, needed)| count < needed) {
            "Each face lands on only some of the cells, and some have too little paint.".into()
        } else {
            return Vec::new();
        };
        vec![obstacle]
    }
}
