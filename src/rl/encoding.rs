//! Observations and optimal actions of single positions, for supervised learning.

use super::TensorShape;
use crate::error::{Error, Result, require_option};
use crate::model::{DistanceSource, Encoder, Planes, Puzzle};
use crate::solver::Tablebase;

/// Returns the encoder of `P`, or an error if it has none.
pub(crate) fn get_encoder<P: Puzzle>() -> Result<&'static dyn Encoder<P>> {
    P::ENCODER.ok_or_else(|| {
        Error::option("puzzle", format!("cannot be {}: it has no encoding for training", P::NAME))
    })
}

/// Returns a clone of `tables` in the metric in which each action is one move.
pub(crate) fn with_action_metric<P: Puzzle>(tables: &Tablebase<P>) -> Result<Tablebase<P>> {
    tables.clone().with_metric(get_encoder::<P>()?.training_config().metric)
}

/// The smallest shape that holds the [observation](write_observation) of `position`.
pub fn observation_shape<P: Puzzle>(position: &P) -> Result<TensorShape> {
    Ok(get_encoder()?.observation_shape(position))
}

/// Writes the whole state of `position` as planes of 0s and 1s, padded with zeros to `shape`.
/// `docs/python.md` says what each plane means.
///
/// ```
/// use puzzlebase::{Lunar, Puzzle, rl};
///
/// let position = Lunar::parse("1.2/.../...")?;
/// let shape = rl::observation_shape(&position)?;
/// let mut planes = vec![0; shape.element_count()];
/// rl::write_observation(&position, shape, &mut planes)?;
/// let (reds, helpers) = planes[2 * 9..].split_at(9);
/// assert_eq!([&reds[..3], &helpers[..3]], [[1, 0, 0], [0, 0, 1]]);
/// # Ok::<(), puzzlebase::Error>(())
/// ```
///
/// # Panics
/// If the length of `out` is not `shape.element_count()`.
pub fn write_observation<P: Puzzle>(
    position: &P,
    shape: TensorShape,
    out: &mut [u8],
) -> Result<()> {
    observation_shape(position)?.check_fits(shape)?;
    get_encoder()?.write_observation(position, &mut Planes::new_zeroed(shape, out));
    Ok(())
}

/// Sets `mask[action]` to 1 if the action lowers the distance of `position`, and otherwise to 0.
/// Actions are numbered as in an environment of `shape`. `tables` must be in the
/// [metric of the actions](super::TrainingConfig::metric).
///
/// # Panics
/// If `mask` is shorter than the action space.
pub fn write_best_actions<P: Puzzle>(
    tables: &Tablebase<P>,
    position: &P,
    shape: TensorShape,
    mask: &mut [u8],
) -> Result<()> {
    let metric = get_encoder::<P>()?.training_config().metric;
    require_option!("metric", tables.metric() == metric, "must be {metric}, as actions count");
    observation_shape(position)?.check_fits(shape)?;
    let resolved = tables.resolve_distance(position)?;
    encode_best_moves(&*resolved.source, position, resolved.distance, shape, mask)
}

/// Writes the mask of the best moves of `position`, whose distance in `source` is `distance`.
pub(super) fn encode_best_moves<P: Puzzle>(
    source: &dyn DistanceSource<P::Rules>,
    position: &P,
    distance: Option<u32>,
    shape: TensorShape,
    mask: &mut [u8],
) -> Result<()> {
    mask.fill(0);
    let (encoder, Some(distance @ 1..)) = (get_encoder()?, distance) else { return Ok(()) };
    source.for_each_best_move(position.state(), distance, &mut |played, _| {
        mask[encoder.encode_move(position, shape, played)] = 1;
        true
    })
}
