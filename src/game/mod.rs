//! Playing with known distances: games, verdicts on moves, prompts and scores.

mod prompt;
mod replay;
mod score;
mod session;
mod summary;
mod verdict;

pub use score::{Score, Status};
pub use session::{Game, LegalMove};
pub use summary::{StatusCounts, Summary};
pub use verdict::Verdict;
