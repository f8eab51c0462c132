//! Rasterises SVG. The font is built in, so an image is the same on every machine.

use dejavu::sans_condensed;
use numpy::ndarray::Array3;
use numpy::{IntoPyArray, PyArray3};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::errors::Error;

/// The largest image, which takes 1 GB.
const MAX_PIXEL_COUNT: f32 = (1 << 28) as f32;
/// The width and height of every frame. A video needs one size, and codecs prefer multiples of 16.
const FRAME_SIZE: usize = 512;

/// Resolves every font to DejaVu Sans. A key is 1 for bold, and otherwise 0.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 500).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = if key.0 == 1 { sans_condensed::bold() } else { sans_condensed::regular() };
        Some(FontData::new(face, 0))
    }
}

fn parse_svg(svg: &str) -> PyResult<Tree> {
    let resolvers = Resolvers { font: &BuiltInFont, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers);
    tree.map_err(|cause| Error::new_err(cause.to_string()))
}

/// Draws `tree` on a white image of `width` by `height` pixels. Returns `None` if that is empty or
/// exceeds [`MAX_PIXEL_COUNT`].
fn rasterize_tree(tree: &Tree, width: f32, height: f32, transform: Transform) -> Option<Pixmap> {
    let is_allowed = width * height <= MAX_PIXEL_COUNT;
    let mut pixmap =
        is_allowed.then(|| Pixmap::new(width.round() as u32, height.round() as u32))??;
    pixmap.fill(Color::WHITE);
    resvg::render(tree, transform, &mut pixmap.as_mut());
    Some(pixmap)
}

/// Returns `svg`, enlarged by `scale`, as the bytes of a PNG file.
#[pyfunction]
pub fn render_png(py: Python<'_>, svg: &str, scale: f32) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let tree = parse_svg(svg)?;
        let (width, height) = (tree.size().width() * scale, tree.size().height() * scale);
        let pixmap = rasterize_tree(&tree, width, height, Transform::from_scale(scale, scale));
        let pixmap = pixmap.ok_or_else(|| {
            let problem = "the image would be empty or larger than 1 GB";
            PyValueError::new_err(format!("`scale` cannot be {scale}: {problem}"))
        })?;
        pixmap.encode_png().map_err(|cause| Error::new_err(cause.to_string()))
    })
}

/// Returns `svg` as an RGB array, scaled to fit a square of [`FRAME_SIZE`] pixels and centred in
/// it.
#[pyfunction]
pub fn render_frame<'py>(py: Python<'py>, svg: &str) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let rgb = py.detach(|| {
        let (tree, size) = (parse_svg(svg)?, FRAME_SIZE as f32);
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = size / width.max(height);
        let [left, top] = [width, height].map(|length| (size - length * scale) / 2.0);
        let transform = Transform::from_scale(scale, scale).post_translate(left, top);
        let pixmap = rasterize_tree(&tree, size, size, transform).expect("the frame size is valid");
        let rgba = pixmap.data();
        PyResult::Ok(Array3::from_shape_fn((FRAME_SIZE, FRAME_SIZE, 3), |(y, x, channel)| {
            rgba[4 * (y * FRAME_SIZE + x) + channel]
        }))
    })?;
    Ok(rgb.into_pyarray(py))
}
