//! Sets of instances of any built-in puzzle.

use std::io::Write;

use super::{AnyPosition, AnyTablebase, Variant};
use crate::dataset::{
    Amount, Destination, Export, Field, Format, Instances, Row, Shortfall, Written,
};
use crate::error::Result;
use crate::solver::Stats;
use crate::util::rng::mix64;

any_enum! {
    /// [`Instances`] from an [`AnyTablebase`], with the same methods.
    AnyInstances of Instances
}

impl AnyTablebase {
    /// See [`Tablebase::export`](crate::Tablebase::export).
    pub fn export(&self, request: &Export<AnyPosition>) -> Result<AnyInstances> {
        dispatch!(Self, self, tablebase => {
            let request = request.try_map(|position| Variant::downcast_position(position).cloned())?;
            tablebase.export(&request).map(AnyInstances::from)
        })
    }

    /// Counts all the instances that pass the filters of `request`, whatever its row count. With
    /// [`Amount::Reachable`], it counts only those that the request's position can reach.
    pub fn count_instances(&self, request: Export<AnyPosition>) -> Result<Stats<AnyPosition>> {
        self.export(&Export { amount: Amount::All, ..request.resolve_reachable()? })?.stats()
    }

    /// Samples one instance at a random one of the request's distances, if there is any.
    pub fn sample_one(&self, request: &Export<AnyPosition>) -> Result<Option<AnyPosition>> {
        let share = match (&request.split, &request.side) {
            (Some(split), Some(name)) => split.get_share(split.find_index(name)?),
            _ => 1.0,
        };
        // The requested split then gets at least one row at each distance.
        let amount = Amount::PerDistance(share.recip().ceil() as u64);
        let request = Export { amount, fields: vec![Field::Position], ..request.clone() };
        let mut rows = self.export(&request)?.to_vec()?;
        let index = mix64(request.seed).checked_rem(rows.len() as u64);
        Ok(index.map(|index| rows.swap_remove(index as usize).position))
    }
}

impl AnyInstances {
    forward_methods! {
        Instances:
        fn origin() -> &str;
        fn shortfall() -> Option<Shortfall>;
        fn write(format: Format, out: &mut (dyn Write + Send)) -> Result<Written>;
        fn save(destination: &Destination) -> Result<Written>;
    }

    /// See [`Instances::to_vec`].
    pub fn to_vec(&self) -> Result<Vec<Row<AnyPosition>>> {
        let mut rows = Vec::new();
        dispatch!(Self, self, set => set.for_each(|row| {
            rows.push(row.map(Into::into));
            Ok(())
        }))?;
        Ok(rows)
    }

    /// See [`Instances::stats`].
    pub fn stats(&self) -> Result<Stats<AnyPosition>> {
        dispatch!(Self, self, set => Ok(set.stats()?.map(Into::into)))
    }
}
