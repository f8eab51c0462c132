//! Draws a level, and the block on it.

use super::level::{Cell, Terrain, Tile};
use super::{Bloxorz, to_coordinates};
use crate::model::{Colour, Drawing, Figure, Mover, Shape};

pub fn draw_position(position: &Bloxorz, focus: Option<Mover>) -> Drawing {
    let Bloxorz { terrain, block, .. } = position;
    let mut drawing = draw_terrain(terrain, block.bridges);
    let halves = block.halves.map(to_coordinates);
    if block.is_split() {
        for (half, coordinates) in halves.into_iter().enumerate() {
            let active = half == position.get_half_index(focus.unwrap_or(Mover::Same));
            let (colour, glyph) =
                if active { (Colour::RED, '*') } else { (Colour::RED.lighten(45), '+') };
            let figure = Figure::new(Shape::Block, [coordinates], colour, glyph).with_goal(active);
            drawing.figures.push(figure.with_focus(active && focus.is_some()));
        }
    } else {
        let (cells, glyph) = if block.is_upright() { (1, '@') } else { (2, '#') };
        let figure = Figure::new(Shape::Block, halves.into_iter().take(cells), Colour::RED, glyph)
            .with_goal(true);
        drawing.figures.push(figure.with_focus(focus.is_some()));
    }
    drawing
}

/// Draws everything but the block, with the mask `bridges` on. The note lists what the switches and
/// splitters do.
pub fn draw_terrain(terrain: &Terrain, bridges: u32) -> Drawing {
    let mut figures: Vec<Figure> =
        terrain.cells().flat_map(|cell| draw_tile(terrain, bridges, cell)).collect();
    figures.extend(terrain.cells().flat_map(|cell| draw_targets(terrain, cell)));
    figures.sort_by_key(|figure| figure.shape != Shape::Tile);
    let definitions = terrain.text.split(';').skip(1);
    let switch_definitions = definitions.filter(|line| line.starts_with(char::is_uppercase));
    Drawing { triangular: false, figures, note: Vec::from_iter(switch_definitions).join("; ") }
}

fn draw_tile(terrain: &Terrain, bridges: u32, cell: Cell) -> Vec<Figure> {
    let figure = |shape, colour, glyph| Figure::new(shape, [to_coordinates(cell)], colour, glyph);
    let letter = char::from(terrain.get_character(cell));
    let on_floor = |top: Figure| vec![figure(Shape::Tile, Colour::FLOOR, '.'), top.with_label()];
    match *terrain.get_tile(cell) {
        Tile::Void => vec![],
        Tile::Floor => vec![figure(Shape::Tile, Colour::FLOOR, '.')],
        Tile::Fragile => vec![figure(Shape::Tile, Colour::ORANGE.lighten(40), '~').with_label()],
        Tile::Hole => vec![figure(Shape::Tile, Colour::DARK, 'T')],
        Tile::Bridge(bridge) if bridges >> bridge & 1 == 1 => {
            vec![figure(Shape::Tile, Colour::TEAL, letter).with_label()]
        }
        Tile::Bridge(_) => {
            vec![Figure { label: Some(letter.into()), ..figure(Shape::Target, Colour::TEAL, '_') }]
        }
        Tile::Switch { heavy: false, .. } => on_floor(figure(Shape::Disc, Colour::GREEN, letter)),
        Tile::Switch { heavy: true, .. } => on_floor(figure(Shape::Block, Colour::BLUE, letter)),
        Tile::Splitter(_) => on_floor(figure(Shape::Disc, Colour::PURPLE, letter)),
    }
}

/// Draws the targets of the splitter on `cell` that are plain floor, if it has a splitter.
fn draw_targets(terrain: &Terrain, cell: Cell) -> impl Iterator<Item = Figure> {
    let targets =
        if let Tile::Splitter(targets) = terrain.get_tile(cell) { &targets[..] } else { &[] };
    let label = char::from(terrain.get_character(cell));
    let floor_targets = targets.iter().filter(|&&target| *terrain.get_tile(target) == Tile::Floor);
    floor_targets.map(move |&target| Figure {
        label: Some(label.into()),
        ..Figure::new(Shape::Target, [to_coordinates(target)], Colour::PURPLE, ':')
    })
}
