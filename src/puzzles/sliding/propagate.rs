//! Finds the destinations of one piece in many layouts at once, with one bit per layout.
//!
//! The moving piece is *lifted*: removed from the board. A *node* is a possible anchor for it, and
//! is *open* in the layouts where its cells are empty. Bits start at the piece's node, and
//! propagate along edges through open nodes. Here are three layouts of a corridor `a b c`, with the
//! lifted piece as `o`:
//!
//! ```text
//!                        a    b    c
//! bit 0   o . .   start  011  000  100
//! bit 1   o . X   open   111  011  101
//! bit 2   . X o   reach  011  011  101
//! ```

use crate::model::Metric;

/// The node limit. It is a power of two, so that a mask can replace bounds checks.
pub const MAX_NODES: usize = 64;

/// `N` words of layout bits for each node. Operations on them compile to vector instructions.
pub type Lanes<const N: usize> = [[u64; N]; MAX_NODES];

/// The horizontal edges as `[left, right]` and the vertical ones as `[upper, lower]`, both in
/// ascending order.
pub type Edges<'a> = [&'a [[u8; 2]]; 2];

/// Adds to `reached` the nodes that one move in `metric` reaches from `start`. The caller
/// initializes `reached` to a copy of `start`.
#[inline(always)]
pub fn propagate_moves<const N: usize>(
    metric: Metric,
    [horizontal, vertical]: Edges<'_>,
    start: &[[u64; N]],
    open: &Lanes<N>,
    reached: &mut Lanes<N>,
) {
    match metric {
        Metric::Moves => {
            sweep_edges(horizontal, open, reached);
            while sweep_edges(vertical, open, reached) && sweep_edges(horizontal, open, reached) {}
        }
        Metric::Slides => {
            let mut reached_vertically = *reached;
            sweep_edges(horizontal, open, reached);
            sweep_edges(vertical, open, &mut reached_vertically);
            (0..start.len())
                .for_each(|node| reached[node] = or(reached[node], reached_vertically[node]));
        }
        _ => {
            for &[a, b] in horizontal.iter().chain(vertical) {
                let (a, b) = (usize::from(a) % MAX_NODES, usize::from(b) % MAX_NODES);
                reached[b] = or(reached[b], and(start[a], open[b]));
                reached[a] = or(reached[a], and(start[b], open[a]));
            }
        }
    }
}

/// Propagates bits along `edges`, forwards and then backwards. Returns whether `reached` changed.
#[inline(always)]
fn sweep_edges<const N: usize>(edges: &[[u8; 2]], open: &Lanes<N>, reached: &mut Lanes<N>) -> bool {
    let mut new_bits = [0; N];
    let mut propagate_edge = |from: u8, to: u8| {
        let (from, to) = (usize::from(from) % MAX_NODES, usize::from(to) % MAX_NODES);
        let arriving = and(reached[from], open[to]);
        new_bits = or(new_bits, without(arriving, reached[to]));
        reached[to] = or(reached[to], arriving);
    };
    for &[a, b] in edges {
        propagate_edge(a, b);
    }
    for &[a, b] in edges.iter().rev() {
        propagate_edge(b, a);
    }
    new_bits != [0; N]
}

#[inline(always)]
pub fn or<const N: usize>(mut a: [u64; N], b: [u64; N]) -> [u64; N] {
    for lane in 0..N {
        a[lane] |= b[lane];
    }
    a
}

#[inline(always)]
pub fn and<const N: usize>(mut a: [u64; N], b: [u64; N]) -> [u64; N] {
    for lane in 0..N {
        a[lane] &= b[lane];
    }
    a
}

#[inline(always)]
pub fn without<const N: usize>(mut a: [u64; N], b: [u64; N]) -> [u64; N] {
    for lane in 0..N {
        a[lane] &= !b[lane];
    }
    a
}
