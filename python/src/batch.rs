//! Queries on many positions. Their texts are borrowed from Python's strings, without a copy.

use std::sync::Arc;

use numpy::ndarray::Dimension;
use numpy::{Element, IntoPyArray, PyArray, PyArray1, PyArray2, PyArray4, PyArrayMethods};
use puzzlebase::rl::TensorShape;
use puzzlebase::{AnyTablebase, Cancel, PuzzleInfo};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyIterator, PyTuple};
use rayon::prelude::*;

use crate::errors::{OrRaise, convert_item_error};
use crate::tables::Tables;
use crate::threads;

/// The number of texts processed at a time: few enough to stay in cache, and to notice Ctrl-C.
const BLOCK_SIZE: usize = 1 << 17;
/// A batch of at most this many texts is faster on the calling thread.
const MAX_SEQUENTIAL_SIZE: usize = 256;
/// The most texts in one parallel task.
const MAX_TASK_SIZE: usize = 2048;

/// The index of an item, and its error.
type ItemError = (usize, puzzlebase::Error);

/// Encodes a distance for an `int32` array, with -1 for unsolvable.
pub fn encode_distance(distance: Option<u32>) -> i32 {
    distance.map_or(-1, |distance| distance as i32)
}

/// Allocates an array with `numpy.zeros`, which raises `MemoryError` where Rust would abort.
pub fn allocate_zeros<'py, T: Element, D: Dimension>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    let arguments = (PyTuple::new(py, shape)?, numpy::dtype::<T>(py));
    Ok(py.import("numpy")?.call_method1("zeros", arguments)?.cast_into()?)
}

/// Reads up to [`BLOCK_SIZE`] texts. `first_index` is the index of the first in the whole batch.
fn read_block(items: &mut Bound<'_, PyIterator>, first_index: usize) -> PyResult<Vec<PyBackedStr>> {
    let mut block = Vec::with_capacity(items.size_hint().0.min(BLOCK_SIZE));
    for item in items.take(BLOCK_SIZE) {
        let item = item?;
        let Ok(text) = item.extract() else {
            let (index, item) = (first_index + block.len(), item.repr()?);
            return Err(PyValueError::new_err(format!("item {index}: {item} is not a position")));
        };
        block.push(text);
    }
    Ok(block)
}

fn read_all(mut items: Bound<'_, PyIterator>) -> PyResult<Vec<PyBackedStr>> {
    let mut texts = Vec::new();
    while let block = read_block(&mut items, texts.len())?
        && !block.is_empty()
    {
        texts.extend(block);
    }
    Ok(texts)
}

fn borrow_texts(texts: &[PyBackedStr]) -> Vec<&str> {
    texts.iter().map(|text| &**text).collect()
}

/// Whether `text` is a position in an open table, so that a query on it is a quick look-up.
fn is_in_open_table(tables: &AnyTablebase, text: &str) -> bool {
    tables.parse(text).is_ok_and(|position| tables.is_open(&position))
}

/// Whether `texts` are better queried on the calling thread, which keeps the GIL.
fn is_quick_batch(tables: &AnyTablebase, texts: &[PyBackedStr]) -> bool {
    texts.len() <= MAX_SEQUENTIAL_SIZE && texts.iter().all(|text| is_in_open_table(tables, text))
}

/// Calls `run_task` in parallel on chunks of `texts` and their parts of `out`, which has
/// `item_len` elements for each text. Returns the error with the lowest index.
fn run_in_parallel<T: Send>(
    texts: &[PyBackedStr],
    out: &mut [T],
    item_len: usize,
    run_task: impl Fn(&[PyBackedStr], &mut [T]) -> Result<(), ItemError> + Sync,
) -> Result<(), ItemError> {
    let task_size = (texts.len() / (4 * rayon::current_num_threads())).clamp(1, MAX_TASK_SIZE);
    let tasks = texts.par_chunks(task_size).zip(out.par_chunks_mut(task_size * item_len));
    let first_error = tasks.enumerate().find_map_first(|(task_index, (texts, out))| {
        let (index, error) = run_task(texts, out).err()?;
        Some((task_index * task_size + index, error))
    });
    first_error.map_or(Ok(()), Err)
}

/// Returns the distance of each item. It reads the next block while the pool works on this one.
pub fn find_distances<'py>(
    tables: &Tables,
    mut items: Bound<'py, PyIterator>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (py, mut all_distances) = (items.py(), Vec::new());
    let tablebase = tables.get_tablebase(py)?;
    // An error in reading the next block is deferred, since this block may have an earlier one.
    let mut next_block = read_block(&mut items, 0);
    while let block = std::mem::replace(&mut next_block, Ok(Vec::new()))?
        && !block.is_empty()
    {
        let (first_index, mut distances) = (all_distances.len(), vec![0; block.len()]);
        let end_index = first_index + block.len();
        // Only the last block can be short enough for this.
        let result = if is_quick_batch(&tablebase, &block) {
            write_distances(&tablebase, &block, &mut distances).map(|()| distances)
        } else {
            // It returns `block`, so that a thread with the GIL drops the strings.
            let work = move |tables: &AnyTablebase, cancel: &Cancel| {
                let result = run_in_parallel(&block, &mut distances, 1, |texts, out| {
                    write_distances_until_error(tables, cancel, texts, out)
                });
                Ok((result.map(|()| distances), block))
            };
            let read_ahead = || {
                next_block = match read_block(&mut items, end_index) {
                    // Ctrl-C and `sys.exit` are not `Exception`s, and are raised at once.
                    Err(error) if !error.is_instance_of::<PyException>(py) => return Err(error),
                    result => result,
                };
                Ok(())
            };
            tables.run_on_pool(py, &*threads::get_pool(py)?, work, read_ahead)?.0
        };
        all_distances.extend(
            result.map_err(|(index, error)| convert_item_error(first_index + index, error))?,
        );
    }
    Ok(all_distances.into_pyarray(py))
}

fn write_distances(
    tables: &AnyTablebase,
    texts: &[PyBackedStr],
    out: &mut [i32],
) -> Result<(), ItemError> {
    for (index, result) in tables.distances(&borrow_texts(texts)).into_iter().enumerate() {
        out[index] = encode_distance(result.map_err(|error| (index, error))?);
    }
    Ok(())
}

/// Writes the distances of `texts`. Those without an open table are queried one at a time: each may
/// take seconds, so the first error or a cancellation must stop the rest.
fn write_distances_until_error(
    tables: &AnyTablebase,
    cancel: &Cancel,
    texts: &[PyBackedStr],
    out: &mut [i32],
) -> Result<(), ItemError> {
    let mut start = 0;
    while start < texts.len() {
        cancel.check().map_err(|error| (start, error))?;
        let end = if is_in_open_table(tables, &texts[start]) { texts.len() } else { start + 1 };
        write_distances(tables, &texts[start..end], &mut out[start..end])
            .map_err(|(index, error)| (start + index, error))?;
        start = end;
    }
    Ok(())
}

/// Returns the observation of each item, padded to `shape` or else to the largest of them.
pub fn encode_observations<'py>(
    puzzle: &PuzzleInfo,
    items: Bound<'py, PyIterator>,
    shape: Option<TensorShape>,
) -> PyResult<Bound<'py, PyArray4<u8>>> {
    let (py, texts) = (items.py(), read_all(items)?);
    let shape = shape.map_or_else(|| find_common_shape(py, puzzle, &texts), Ok)?;
    let array = allocate_zeros(py, &[texts.len(), shape.planes, shape.rows, shape.columns])?;
    write_items(py, &texts, array.readwrite().as_slice_mut()?, &|text, observation| {
        puzzle.parse(text)?.write_observation(shape, observation)
    })?;
    Ok(array)
}

/// Returns the mask of optimal actions of each item, numbered for observations of `shape`, or else
/// of the largest shape among them.
pub fn find_best_actions<'py>(
    tables: &Tables,
    items: Bound<'py, PyIterator>,
    shape: Option<TensorShape>,
) -> PyResult<Bound<'py, PyArray2<u8>>> {
    let (py, texts) = (items.py(), Arc::new(read_all(items)?));
    let tablebase = tables.get_tablebase(py)?.with_action_metric().or_raise()?;
    let shape = shape.map_or_else(|| find_common_shape(py, tablebase.puzzle(), &texts), Ok)?;
    let mask_len = tablebase.action_count(shape).or_raise()?;
    let array = allocate_zeros(py, &[texts.len(), mask_len])?;
    let mut array_out = array.readwrite();
    let array_out = array_out.as_slice_mut()?;
    if is_quick_batch(&tablebase, &texts) {
        let result = tablebase.write_best_actions(&borrow_texts(&texts), shape, array_out);
        return result.map(|()| array).map_err(|(index, error)| convert_item_error(index, error));
    }
    for (block_index, block_out) in array_out.chunks_mut(BLOCK_SIZE * mask_len).enumerate() {
        // Interrupted work can outlive this call, so it cannot write to the array itself.
        let (texts, mut masks) = (texts.clone(), block_out.to_vec());
        let first_index = block_index * BLOCK_SIZE;
        let result = tables.run_interruptible(py, move |tables| {
            let block = &texts[first_index..][..masks.len() / mask_len];
            let result = run_in_parallel(block, &mut masks, mask_len, |texts, out| {
                tables.write_best_actions(&borrow_texts(texts), shape, out)
            });
            Ok(result.map(|()| masks))
        })?;
        let masks =
            result.map_err(|(index, error)| convert_item_error(first_index + index, error))?;
        block_out.copy_from_slice(&masks);
    }
    Ok(array)
}

/// Returns the smallest shape that holds the observation of each of `texts`. With no texts, it is
/// the shape of the puzzle's first built-in position.
fn find_common_shape(
    py: Python<'_>,
    puzzle: &PuzzleInfo,
    texts: &[PyBackedStr],
) -> PyResult<TensorShape> {
    let find_shape = |text: &str| puzzle.parse(text)?.observation_shape();
    if texts.is_empty() {
        let built_in = puzzle.built_in();
        let shape = built_in.first().map(|position| find_shape(position.text));
        return Ok(shape.transpose().or_raise()?.unwrap_or_default());
    }
    let mut shapes = vec![TensorShape::default(); texts.len()];
    write_items(py, texts, &mut shapes, &|text, out| find_shape(text).map(|shape| out[0] = shape))?;
    Ok(shapes.into_iter().fold(TensorShape::default(), TensorShape::union))
}

type ItemWriter<'a, T> = dyn Fn(&str, &mut [T]) -> puzzlebase::Result<()> + Sync + 'a;

/// Calls `write_item`, which must be quick, on each text and its equal part of `out`.
fn write_items<T: Send>(
    py: Python<'_>,
    texts: &[PyBackedStr],
    out: &mut [T],
    write_item: &ItemWriter<'_, T>,
) -> PyResult<()> {
    let item_len = (out.len() / texts.len().max(1)).max(1);
    let run_task = |texts: &[PyBackedStr], out: &mut [T]| {
        let mut items = texts.iter().zip(out.chunks_mut(item_len)).enumerate();
        items.try_for_each(|(index, (text, out))| write_item(text, out).map_err(|e| (index, e)))
    };
    let blocks = texts.chunks(BLOCK_SIZE).zip(out.chunks_mut(BLOCK_SIZE * item_len));
    for (block_index, (texts, out)) in blocks.enumerate() {
        let result = if texts.len() <= MAX_SEQUENTIAL_SIZE {
            run_task(texts, out)
        } else {
            threads::run_without_gil(py, || run_in_parallel(texts, out, item_len, run_task))?
        };
        let first_index = block_index * BLOCK_SIZE;
        result.map_err(|(index, error)| convert_item_error(first_index + index, error))?;
    }
    Ok(())
}
