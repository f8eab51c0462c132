//! Breadth-first searches, retrograde over a whole space and forward from one state, and IDA*.

pub(crate) mod distributed;
pub(crate) mod forward;
pub(crate) mod ida;
pub(crate) mod retrograde;
