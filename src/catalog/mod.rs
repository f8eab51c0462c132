//! Catalogs: the hardest position of every component, over every piece set of a board.
//!
//! A *component* is a set of positions that can reach each other. Its *representative* is a
//! position at its greatest distance, and is a *row* of the catalog if it is unsolved and
//! *minimal*: removing any piece but the goal piece lowers its distance. docs/catalogs.md has the
//! method and the format.
//!
//! | modules | job |
//! | --- | --- |
//! | `rush_hour`, `blocks` | Enumerate a family's positions as many small move graphs |
//! | `graph`, `components`, `distances` | Flood fill and BFS on such a graph, 64 positions at a time |
//! | `analysis`, `bounded_search` | The loop over components, and the test of minimality |
//! | `builder`, `format`, `reader` | Tasks, checkpoints and the file |
//! | `space`, `store`, `instances`, `verify`, `tablebase` | Selecting, opening and proving a catalog |

mod analysis;
mod blocks;
mod bounded_search;
mod builder;
mod components;
mod distances;
mod enumerator;
mod format;
mod graph;
mod instances;
mod layout;
mod orientation;
mod reader;
mod results;
mod rush_hour;
mod space;
mod store;
mod tablebase;
mod verify;

pub(crate) use instances::Catalog;
pub use tablebase::list_tables;
