//! Generates the same start as Simon Tatham's program does for a random seed.

use sha1::{Digest, Sha1};

use super::rules::CubeState;
use super::surface::Surface;
use crate::error::{Result, require};
use crate::util::bits::{low_bits_mask, set_bits};

/// The bits generated beyond what a choice needs, which make a rejection rare.
const EXTRA_BITS: u32 = 3;

/// That program's generator: SHA-1 of a counter and a fixed key.
struct Sha1Generator {
    counter: [u8; 20],
    key: [u8; 20],
    buffer: std::vec::IntoIter<u8>,
}

impl Sha1Generator {
    fn new(seed: &str) -> Self {
        let counter = Sha1::digest(seed).into();
        Self { counter, key: Sha1::digest(counter).into(), buffer: Vec::new().into_iter() }
    }

    fn next_byte(&mut self) -> u8 {
        loop {
            if let Some(byte) = self.buffer.next() {
                return byte;
            }
            self.buffer = Sha1::digest([self.counter, self.key].concat()).to_vec().into_iter();
            self.increment_counter();
        }
    }

    /// Adds one to the counter, whose lowest byte is first.
    fn increment_counter(&mut self) {
        for byte in &mut self.counter {
            *byte = byte.wrapping_add(1);
            let carries = *byte == 0;
            if !carries {
                break;
            }
        }
    }

    /// Returns the low `bits` bits of as many big-endian bytes as they need.
    fn next_bits(&mut self, bits: u32) -> u32 {
        let bytes =
            (0..bits.div_ceil(8)).fold(0, |value, _| (value << 8) | u32::from(self.next_byte()));
        bytes % (1 << bits)
    }

    /// Returns a uniformly random cell of the non-empty mask `cells`, by rejection sampling.
    ///
    /// Five cells divide the 64 values of six bits: 0 to 11 select the first, and 60 to 63 are
    /// rejected.
    fn choose_cell(&mut self, cells: u64) -> usize {
        let count = cells.count_ones();
        let bits_of_count = count.ilog2() + 1;
        let bits = bits_of_count + EXTRA_BITS;
        let values_per_cell = (1 << bits) / count;
        loop {
            let index = self.next_bits(bits) / values_per_cell;
            if let Some(cell) = set_bits(cells).nth(index as usize) {
                return cell;
            }
        }
    }
}

/// Paints as many cells of each class as the solid has faces in it, and starts on an unpainted
/// cell.
pub fn generate_start(surface: &Surface, seed: &str) -> Result<CubeState> {
    let (params, mut rng) = (surface.params, Sha1Generator::new(seed));
    let mut squares = 0;
    for &cells in &surface.class_cells[..params.class_count()] {
        for _ in 0..params.face_count() / params.class_count() {
            let unpainted = cells & !squares;
            require!(
                unpainted != 0,
                "`{params}` has too few cells of one class to generate a game"
            );
            squares |= 1 << rng.choose_cell(unpainted);
        }
    }
    let unpainted = low_bits_mask(params.cell_count() as u64) & !squares;
    let cell = rng.choose_cell(unpainted) as u8;
    Ok(CubeState { squares, cell, faces: 0 })
}
