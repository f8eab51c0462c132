//! The open tables.
//!
//! Readers load an immutable snapshot, so a look-up takes no lock and costs one hash probe however
//! many tables are open. Writers, which are rare, replace the snapshot with a modified copy.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};

use arc_swap::{ArcSwap, Guard};
use rustc_hash::FxHashMap;

use super::table::{Location, Table};
use crate::error::{Error, Result};
use crate::model::{Metric, Rules, Tabulate};

/// Each open table holds a file descriptor, and macOS allows a process 256 by default.
const MAX_OPEN_TABLES: usize = 128;

/// The open tables of one puzzle, in all its metrics.
pub struct TableCache<R: Rules> {
    snapshot: ArcSwap<Snapshot<R>>,
    /// How many tables have been evicted because their files were modified.
    change_count: AtomicU64,
    /// The path of the latest such table. The lock also serialises writers of `snapshot`.
    last_changed_path: Mutex<PathBuf>,
}

/// The tables that were open at one moment.
pub struct Snapshot<R: Rules> {
    /// Oldest first.
    tables: Vec<Arc<Table<R>>>,
    /// By [`Tabulate::rules_hash`]. A table is listed under the hash of every position that it has
    /// answered for, because one table may serve several, as for each number of robots.
    by_hash: FxHashMap<u64, Vec<Arc<Table<R>>>>,
}

impl<R: Rules> Snapshot<R> {
    /// The tables that are listed under a position's hash, in any metric.
    #[inline(always)]
    fn get_candidates(&self, rules_hash: u64) -> &[Arc<Table<R>>] {
        self.by_hash.get(&rules_hash).map_or(&[], Vec::as_slice)
    }

    /// The tables for a position's rules. A partial one may still lack the position.
    #[inline(always)]
    pub fn find_tables(
        &self,
        position: &impl Tabulate<Rules = R>,
        metric: Metric,
    ) -> impl Iterator<Item = &Arc<Table<R>>> {
        let candidates = self.get_candidates(position.rules_hash()).iter();
        candidates.filter(
            #[inline(always)]
            move |table| table.matches_position(position, metric),
        )
    }

    /// The slice that holds `position`, and its rank there.
    #[inline(always)]
    pub fn locate_position(
        &self,
        position: &impl Tabulate<Rules = R>,
        metric: Metric,
    ) -> Result<Option<Location<'_, R>>> {
        for table in self.find_tables(position, metric) {
            if let Some(location) = table.locate_state(position.state())? {
                return Ok(Some(location));
            }
        }
        Ok(None)
    }

    /// Every table, oldest first.
    pub fn tables(&self) -> &[Arc<Table<R>>] {
        &self.tables
    }

    fn remove_tables(&mut self, should_remove: impl Fn(&Arc<Table<R>>) -> bool) {
        self.tables.retain(|table| !should_remove(table));
        self.by_hash.retain(|_, tables| {
            tables.retain(|table| !should_remove(table));
            !tables.is_empty()
        });
    }
}

impl<R: Rules> TableCache<R> {
    pub fn new() -> Self {
        let empty = Snapshot { tables: Vec::new(), by_hash: FxHashMap::default() };
        Self {
            snapshot: ArcSwap::from_pointee(empty),
            change_count: AtomicU64::new(0),
            last_changed_path: Mutex::default(),
        }
    }

    /// The tables that are open now. They stay valid for as long as the result is held.
    #[inline(always)]
    pub fn load_snapshot(&self) -> Guard<Arc<Snapshot<R>>> {
        self.snapshot.load()
    }

    /// Replaces the snapshot with a copy that `modify` has changed. It also gets
    /// `last_changed_path`.
    fn update_snapshot(&self, modify: &mut dyn FnMut(&mut Snapshot<R>, &mut PathBuf)) {
        let mut path = self.last_changed_path.lock().unwrap_or_else(PoisonError::into_inner);
        let current = self.load_snapshot();
        let mut next =
            Snapshot { tables: current.tables.clone(), by_hash: current.by_hash.clone() };
        modify(&mut next, &mut path);
        self.snapshot.store(Arc::new(next));
    }

    /// Keeps `table` open, and lists it under `rules_hash` if one is given. If the cache is full,
    /// evicts the oldest table that is not a standard one.
    pub fn insert_table(&self, table: &Arc<Table<R>>, rules_hash: Option<u64>) {
        let is_same = |other: &Arc<Table<R>>| Arc::ptr_eq(other, table);
        self.update_snapshot(&mut |snapshot, _| {
            if !snapshot.tables.iter().any(is_same) {
                // Two threads may have opened the same file.
                snapshot.remove_tables(|other| table.covers_table(other));
                if snapshot.tables.len() == MAX_OPEN_TABLES {
                    let index = snapshot.tables.iter().position(|old| !old.rules.is_standard());
                    let evicted = snapshot.tables[index.unwrap_or(0)].clone();
                    snapshot.remove_tables(|other| Arc::ptr_eq(other, &evicted));
                }
                snapshot.tables.push(table.clone());
            }
            if let Some(rules_hash) = rules_hash {
                let listed = snapshot.by_hash.entry(rules_hash).or_default();
                listed.retain(|other| !is_same(other));
                listed.push(table.clone());
            }
        });
    }

    /// Evicts the tables whose files have been modified: those under `rules_hash`, or else all.
    /// Returns `change_count`. It makes one system call for each table that it examines.
    pub fn evict_changed_tables(&self, rules_hash: Option<u64>) -> u64 {
        let snapshot = self.load_snapshot();
        let tables = rules_hash.map_or(snapshot.tables(), |hash| snapshot.get_candidates(hash));
        for changed in tables.iter().filter(|table| table.file.has_changed()) {
            self.update_snapshot(&mut |snapshot, path| {
                self.change_count.fetch_add(1, SeqCst);
                *path = changed.file.path().into();
                snapshot.remove_tables(|other| Arc::ptr_eq(other, changed));
            });
        }
        self.change_count.load(SeqCst)
    }

    /// Fails if a table has been modified since [`Self::evict_changed_tables`] returned
    /// `change_count`, whichever thread noticed it.
    pub fn check_unchanged(&self, rules_hash: Option<u64>, change_count: u64) -> Result<()> {
        if self.evict_changed_tables(rules_hash) == change_count {
            return Ok(());
        }
        let path = self.last_changed_path.lock().unwrap_or_else(PoisonError::into_inner);
        Err(Error::Changed { path: path.clone() })
    }
}
