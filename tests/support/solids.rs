//! The tetrahedron and the octahedron as real solids, tipped over their edges in three dimensions,
//! with none of the library's code and none of its face numbering.

use crate::plain::ReferenceRules;

/// Rightward, down the page, and up from the page. Every edge has length 1.
type Point = [f64; 3];

fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn subtract(a: Point, b: Point) -> Point {
    add(a, scale(b, -1.0))
}

fn scale(a: Point, factor: f64) -> Point {
    a.map(|coordinate| coordinate * factor)
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn has_distance(a: Point, b: Point, distance: f64) -> bool {
    (dot(subtract(a, b), subtract(a, b)).sqrt() - distance).abs() < 1e-6
}

fn compute_centroid(points: &[Point]) -> Point {
    scale(points.iter().copied().fold([0.0; 3], add), 1.0 / points.len() as f64)
}

/// The corners of each cell, in the order of a game ID.
fn create_triangles(d1: i32, d2: i32) -> Vec<[Point; 3]> {
    let corner = |x: i32, y: i32| [f64::from(x) / 2.0, f64::from(y) * 0.75f64.sqrt(), 0.0];
    let mut cells = Vec::new();
    for row in 0..d1 + d2 {
        let top_side = if row < d2 { d1 + row } else { d1 + 2 * d2 - row };
        let bottom_side = if row < d2 { top_side + 1 } else { top_side - 1 };
        for (count, base, tip) in [(top_side, row, row + 1), (bottom_side, row + 1, row)] {
            let across = (1 - count..count).step_by(2);
            cells
                .extend(across.map(|x| [corner(x - 1, base), corner(x + 1, base), corner(x, tip)]));
        }
    }
    cells
}

/// The centre of each face of a solid that stands on a cell. The face underneath is first.
fn compute_face_centres(cell: [Point; 3], octahedron: bool) -> Vec<Point> {
    let summit = add(compute_centroid(&cell), [0.0, 0.0, (2.0f64 / 3.0).sqrt()]);
    let mut corners = cell.to_vec();
    match octahedron {
        true => corners
            .extend(cell.map(|corner| add(summit, subtract(compute_centroid(&cell), corner)))),
        false => corners.push(summit),
    }
    let mut faces = Vec::new();
    for (i, &a) in corners.iter().enumerate() {
        for (j, &b) in corners[..i].iter().enumerate() {
            let is_face =
                |c| has_distance(a, b, 1.0) && has_distance(b, c, 1.0) && has_distance(c, a, 1.0);
            faces.extend(
                corners[..j].iter().filter(|&&c| is_face(c)).map(|&c| compute_centroid(&[a, b, c])),
            );
        }
    }
    faces
}

/// Rotates a point about the horizontal line through `hinge`, so that what was up leans `forward`.
fn rotate_point(point: Point, hinge: Point, forward: Point, angle: f64) -> Point {
    let (ahead, height) = (dot(subtract(point, hinge), forward), point[2]);
    let new_ahead = ahead * angle.cos() + height * angle.sin();
    let new_height = height * angle.cos() - ahead * angle.sin();
    add(add(point, scale(forward, new_ahead - ahead)), [0.0, 0.0, new_height - height])
}

struct Roll {
    letter: char,
    to: usize,
    /// Where each face comes to rest, among the faces on the new cell.
    faces: Vec<usize>,
}

impl Roll {
    /// `None` unless the two cells share an edge.
    fn from_cells(cells: &[[Point; 3]], from: usize, to: usize, octahedron: bool) -> Option<Self> {
        let is_shared =
            |&corner: &Point| cells[to].iter().any(|&other| has_distance(other, corner, 0.0));
        let edge: Vec<Point> = cells[from].into_iter().filter(is_shared).collect();
        if edge.len() != 2 {
            return None;
        }
        let offset = subtract(compute_centroid(&cells[to]), compute_centroid(&cells[from]));
        let forward = scale(offset, 1.0 / dot(offset, offset).sqrt());
        let angle_between_faces = (if octahedron { -1.0f64 } else { 1.0 } / 3.0).acos();
        let landed = compute_face_centres(cells[to], octahedron);
        let find_landed_index = |face| {
            let face =
                rotate_point(face, edge[0], forward, std::f64::consts::PI - angle_between_faces);
            landed
                .iter()
                .position(|&other| has_distance(other, face, 0.0))
                .expect("it stands on the cell")
        };
        let letter = match forward {
            [x, ..] if x < -0.5 => 'L',
            [x, ..] if x > 0.5 => 'R',
            [_, y, _] if y < 0.0 => 'U',
            _ => 'D',
        };
        let faces = compute_face_centres(cells[from], octahedron)
            .into_iter()
            .map(find_landed_index)
            .collect();
        Some(Self { letter, to, faces })
    }
}

/// The cell, the blue faces and the blue cells.
type Paint = (usize, u8, u64);

pub struct Solid {
    faces: u32,
    /// From each cell.
    rolls: Vec<Vec<Roll>>,
}

impl Solid {
    /// The roll with a letter, if there is one.
    pub fn play(&self, paint: Paint, letter: char) -> Option<Paint> {
        let (cell, blue_faces, blue_cells) = paint;
        let Roll { to, faces, .. } = self.rolls[cell].iter().find(|roll| roll.letter == letter)?;
        let rolled_faces: u8 =
            (0..).zip(faces).map(|(old, new)| (blue_faces >> old & 1) << new).sum();
        let (underneath, square) = (u64::from(rolled_faces & 1), (blue_cells >> to & 1) as u8);
        Some((*to, rolled_faces & !1 | square, blue_cells & !(1 << to) | underneath << to))
    }
}

impl ReferenceRules for Solid {
    type State = Paint;

    fn parse(text: &str, _: &str) -> (Self, Paint) {
        let parts: Vec<&str> = text[1..].split(['x', ':', ',']).collect();
        let cells = create_triangles(parts[0].parse().unwrap(), parts[1].parse().unwrap());
        let octahedron = text.starts_with('o');
        let rolls_from = |from| {
            (0..cells.len())
                .filter_map(|to| Roll::from_cells(&cells, from, to, octahedron))
                .collect()
        };
        let rolls = (0..cells.len()).map(rolls_from).collect();
        let digits = u64::from_str_radix(parts[2], 16).unwrap() << (64 - 4 * parts[2].len());
        let faces = compute_face_centres(cells[0], octahedron).len() as u32;
        (Self { faces, rolls }, (parts[3].parse().unwrap(), 0, digits.reverse_bits()))
    }

    fn successors(&self, paint: &Paint) -> Vec<Paint> {
        "UDLR".chars().filter_map(|letter| self.play(*paint, letter)).collect()
    }

    fn estimate_distance(&self, (_, blue_faces, _): &Paint) -> u32 {
        self.faces - blue_faces.count_ones()
    }
}
