//! The built-in puzzles, selected by name at run time.
//!
//! Each `Any*` type is an enum with a variant for each puzzle, and each of its methods forwards to
//! the typed one. Every front end uses these types, so the generic code is compiled once.

/// The list of built-in puzzles, as `module::PositionType`. A new puzzle needs one line here.
///
/// It passes the list, in brackets, to the macro `$callback`, ahead of any other arguments.
macro_rules! with_puzzles {
    ($callback:ident! { $($arguments:tt)* }) => {
        $callback! {
            [
                sliding::Klotski,
                rush_hour::RushHour,
                n_puzzle::NPuzzle,
                lunar::Lunar,
                cube::Cube,
                bloxorz::Bloxorz,
            ]
            $($arguments)*
        }
    };
}

/// Matches a value of an `Any*` enum and evaluates an expression on its contents. The expression is
/// compiled once for each puzzle: `dispatch!(AnyPosition, position, typed => typed.to_string())`.
macro_rules! dispatch {
    (
        [$($module:ident::$puzzle:ident,)*]
        $any:ident, $value:expr, $typed:pat => $body:expr
    ) => {
        match $value {
            $($any::$puzzle($typed) => $body,)*
        }
    };
    ($($arguments:tt)*) => { with_puzzles!(dispatch! { $($arguments)* }) };
}

/// Declares an enum over a type that is generic in its puzzle, with a `From` for each variant:
/// `any_enum! { AnyGame of Game }`.
macro_rules! any_enum {
    (
        [$($module:ident::$puzzle:ident,)*]
        $(#[$attribute:meta])* $any:ident of $typed:ident
    ) => {
        $(#[$attribute])*
        #[non_exhaustive]
        pub enum $any {
            $(
                #[doc = concat!("For [`crate::", stringify!($puzzle), "`].")]
                $puzzle($typed<$crate::puzzles::$module::$puzzle>),
            )*
        }

        $(impl From<$typed<$crate::puzzles::$module::$puzzle>> for $any {
            fn from(typed: $typed<$crate::puzzles::$module::$puzzle>) -> Self {
                Self::$puzzle(typed)
            }
        })*
    };
    ($($arguments:tt)*) => { with_puzzles!(any_enum! { $($arguments)* }); };
}

/// Declares `&self` methods of an `Any*` enum that call the method of the same name on `$typed`.
macro_rules! forward_methods {
    ($typed:ident: $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("See [`crate::", stringify!($typed), "::", stringify!($name), "`].")]
        pub fn $name(&self, $($argument: $type),*) -> $result {
            dispatch!(Self, self, typed => typed.$name($($argument),*))
        }
    )*};
}

pub mod api;
mod game;
mod info;
mod lists;
mod options;
mod position;
mod rl;
pub mod schema;
mod sets;
mod tables;

pub use game::AnyGame;
pub use info::{PUZZLES, PuzzleInfo};
pub use position::AnyPosition;
pub(crate) use position::Variant;
pub use sets::AnyInstances;
pub use tables::AnyTablebase;
