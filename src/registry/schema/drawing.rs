//! Drawings, and boards that are being edited.

use serde::Serialize;

use crate::model::editor::{EditorView, ToolView};
use crate::model::{Colour, Drawing, Figure, Point, Shape};

/// A [`Drawing`], without its figures that have no cells.
#[derive(Debug, Serialize)]
pub struct DrawingJson {
    triangular: bool,
    figures: Vec<FigureJson>,
    note: String,
}

#[derive(Debug, Serialize)]
struct FigureJson {
    shape: &'static str,
    cells: Vec<Point>,
    colour: String,
    /// Whether dark text is more legible on `colour` than white text.
    light: bool,
    /// The figure's role, for themes with their own colours and for screen readers.
    tone: Option<&'static str>,
    label: Option<String>,
    on_rails: bool,
}

impl From<Drawing> for DrawingJson {
    fn from(Drawing { triangular, figures, note, .. }: Drawing) -> Self {
        let visible = figures.into_iter().filter(|figure| !figure.cells.is_empty());
        Self { triangular, figures: visible.map(FigureJson::from).collect(), note }
    }
}

impl From<Figure> for FigureJson {
    fn from(Figure { shape, cells, colour, label, is_goal, on_rails, .. }: Figure) -> Self {
        let shape = match shape {
            Shape::Tile => "tile",
            Shape::Target => "target",
            Shape::Block => "block",
            Shape::Disc => "disc",
        };
        let tone = match colour {
            _ if is_goal => Some("main"),
            Colour::FLOOR => Some("floor"),
            Colour::DARK => Some("dark"),
            _ => None,
        };
        let light = colour.is_light();
        Self { shape, cells, colour: colour.to_hex(), light, tone, label, on_rails }
    }
}

/// An [`EditorView`]. Exactly one of `position` and `problem` is `null`.
#[derive(Serialize)]
pub struct EditorJson {
    draft: String,
    position: Option<String>,
    problem: Option<String>,
    drawing: DrawingJson,
    cells: Vec<Point>,
    size: (usize, usize),
    tools: Vec<ToolView>,
}

impl From<EditorView> for EditorJson {
    fn from(view: EditorView) -> Self {
        Self {
            draft: view.draft,
            problem: view.position.as_ref().err().map(ToString::to_string),
            position: view.position.ok(),
            drawing: view.drawing.into(),
            cells: view.editable_cells,
            size: view.size,
            tools: view.tools,
        }
    }
}
