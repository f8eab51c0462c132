//! The solids that can be rolled.

/// The solids of the Cube puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Solid {
    /// Six faces, on squares.
    Cube,
    /// Four faces, on triangles.
    Tetrahedron,
    /// Eight faces, on triangles.
    Octahedron,
    /// Twenty faces, on triangles: too many for a table.
    Icosahedron,
}

impl Solid {
    /// Every solid.
    pub const ALL: [Self; 4] = [Self::Cube, Self::Tetrahedron, Self::Octahedron, Self::Icosahedron];

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        ["cube", "tetrahedron", "octahedron", "icosahedron"][self as usize]
    }

    /// Parses a name, in either case.
    pub fn from_name(name: &str) -> Result<Self, &'static str> {
        let solid = Self::ALL.into_iter().find(|solid| solid.name().eq_ignore_ascii_case(name));
        solid.ok_or("expected cube, tetrahedron or octahedron")
    }
}
