//! A board as shapes on a grid: the input of the text, SVG and HTML renderers.

/// An RGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    pub(crate) const FLOOR: Self = Self(0xE6, 0xE2, 0xD8);
    pub(crate) const DARK: Self = Self(0x3B, 0x3F, 0x4A);
    pub(crate) const GREY: Self = Self(0x9A, 0xA0, 0xAB);
    pub(crate) const RED: Self = Self(0xD6, 0x3B, 0x34);
    pub(crate) const ORANGE: Self = Self(0xF0, 0x9A, 0x3E);
    pub(crate) const GREEN: Self = Self(0x4F, 0xA9, 0x6B);
    pub(crate) const PURPLE: Self = Self(0x8E, 0x63, 0xC4);
    pub(crate) const YELLOW: Self = Self(0xF0, 0xD0, 0x4F);
    pub(crate) const BLUE: Self = Self(0x3C, 0x78, 0xD0);
    pub(crate) const TEAL: Self = Self(0x5C, 0xBF, 0xC0);

    /// Whether dark text has more contrast on this colour than white text.
    pub fn is_light(self) -> bool {
        3 * u32::from(self.0) + 6 * u32::from(self.1) + u32::from(self.2) > 1450
    }

    /// Formats the colour in CSS notation: `#d63b34`.
    pub(crate) fn to_hex(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }

    /// Blends the colour with `percent` per cent of white.
    pub(crate) fn lighten(self, percent: u8) -> Self {
        let mix = |c: u8| c + (u16::from(255 - c) * u16::from(percent) / 100) as u8;
        Self(mix(self.0), mix(self.1), mix(self.2))
    }
}

/// Figures on a grid of squares or triangles. Later figures are drawn over earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// Whether the cells are triangles. A triangle points up if its column plus its row is even.
    pub triangular: bool,
    /// The figures, from back to front.
    pub figures: Vec<Figure>,
    /// Text for rules or state that the figures do not show.
    pub note: String,
}

/// A piece, tile or target that covers one or more cells.
#[derive(Clone, Debug)]
pub struct Figure {
    /// How the figure is rendered.
    pub shape: Shape,
    /// The column and row of each cell.
    pub cells: Vec<(usize, usize)>,
    /// The fill colour, or the outline colour of a target.
    pub colour: Colour,
    /// The character that represents the figure in plain text, unless it has a longer label.
    pub glyph: char,
    /// The text drawn on the figure, such as `A` or `13`.
    pub label: Option<String>,
    /// Whether the figure is a piece that the goal applies to, or that piece's target.
    pub is_goal: bool,
    /// Whether the figure is highlighted, as the piece that moved or will move.
    pub focus: bool,
    /// Whether the figure is a straight block that moves only along its length.
    pub on_rails: bool,
}

/// How a figure is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A background tile.
    Tile,
    /// A dashed outline that marks where a piece must go.
    Target,
    /// One rigid piece.
    Block,
    /// A round piece.
    Disc,
}

impl Figure {
    /// Creates a figure with no label and no focus.
    pub fn new(
        shape: Shape,
        cells: impl IntoIterator<Item = (usize, usize)>,
        colour: Colour,
        glyph: char,
    ) -> Self {
        Self {
            shape,
            cells: cells.into_iter().collect(),
            colour,
            glyph,
            label: None,
            is_goal: false,
            focus: false,
            on_rails: false,
        }
    }

    /// Sets [`label`](Self::label) to the figure's glyph.
    pub fn with_label(self) -> Self {
        Self { label: Some(self.glyph.into()), ..self }
    }

    /// Sets [`is_goal`](Self::is_goal).
    pub fn with_goal(self, is_goal: bool) -> Self {
        Self { is_goal, ..self }
    }

    /// Sets [`focus`](Self::focus).
    pub fn with_focus(self, focus: bool) -> Self {
        Self { focus, ..self }
    }
}

impl Drawing {
    /// The number of columns and rows that the figures span.
    pub fn size(&self) -> (usize, usize) {
        let cells = self.figures.iter().flat_map(|figure| &figure.cells);
        cells.fold((0, 0), |(width, height), &(x, y)| (width.max(x + 1), height.max(y + 1)))
    }
}
