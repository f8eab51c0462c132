//! Finds the file that serves a catalog's space, or builds it.

use std::path::{Path, PathBuf};

use super::builder::CatalogBuilder;
use super::format::EXTENSION;
use super::reader::CatalogFile;
use super::space::CatalogSpace;
use crate::error::{Error, MissingTable, Result};
use crate::model::Metric;
use crate::search::distributed::Communicator;
use crate::solver::{BuildPolicy, Generated, TableStore, run_on_dedicated_pool};
use crate::util::progress::{Progress, ProgressReporter};

/// The catalogs of a [`Tablebase`](crate::Tablebase), whatever its puzzle.
pub(super) struct CatalogStore<'a> {
    pub tables: &'a TableStore,
    pub policy: BuildPolicy,
    pub monitor: &'a ProgressReporter,
}

impl CatalogStore<'_> {
    fn get_path(&self, space: &CatalogSpace) -> PathBuf {
        let directory = self.tables.directory().unwrap_or(Path::new(""));
        directory.join(format!("{}.{EXTENSION}", space.name()))
    }

    /// Opens the catalog of exactly `space`, if there is one.
    fn open_exact(&self, space: &CatalogSpace) -> Result<Option<CatalogFile>> {
        let path = self.get_path(space);
        let file = match self.tables.find_catalog_bytes(&space.name()) {
            Some(bytes) => CatalogFile::from_bytes(path, bytes)?,
            None if self.tables.directory().is_some() && path.exists() => CatalogFile::open(&path)?,
            None => return Ok(None),
        };
        file.check_name()?;
        Ok(Some(file))
    }

    /// Opens a catalog that covers `space`. If there is none and `space` is small, builds one.
    pub fn open_or_build(&self, space: &CatalogSpace) -> Result<CatalogFile> {
        for covering_space in space.list_covering_spaces() {
            if let Some(file) = self.open_exact(&covering_space)? {
                return Ok(file);
            }
        }
        if space.is_small() && self.policy != BuildPolicy::Never {
            self.monitor.report(Progress::Missing(&space.name()));
            self.build_catalog(space, Communicator(None))?;
        }
        self.open_exact(space)?.ok_or_else(|| {
            Error::Missing(Box::new(MissingTable {
                puzzle: space.puzzle_name(),
                position: None,
                options: space.to_scope(),
                is_catalog: true,
                metric: Metric::Moves,
                directory: self.tables.directory().map(Into::into),
                resources: space.estimate_resources(),
                accepts_reachable: false,
                lower_bound: None,
            }))
        })
    }

    /// Builds the catalog of `space`, unless it is intact. In a cluster, only the root process
    /// gets its description.
    pub fn generate_catalog(
        &self,
        space: &CatalogSpace,
        communicator: Communicator,
    ) -> Result<Option<Generated>> {
        // A file from a later release is not damaged, so it must not be replaced.
        if let Err(error @ Error::Newer { .. }) = self.open_exact(space) {
            return Err(error);
        }
        let is_kept = communicator.reduce_any(communicator.is_root() && self.is_intact(space));
        let built = !is_kept && self.build_catalog(space, communicator)?;
        let file = communicator.is_root().then(|| self.open_exact(space)).transpose()?.flatten();
        Ok(file.map(|CatalogFile { path, bytes, .. }| Generated {
            path,
            bytes: bytes.len() as u64,
            built,
            partial: false,
        }))
    }

    fn is_intact(&self, space: &CatalogSpace) -> bool {
        matches!(self.open_exact(space), Ok(Some(file)) if file.check_rows().is_ok())
    }

    /// Builds the catalog of `space`. Returns false if another process built it meanwhile.
    fn build_catalog(&self, space: &CatalogSpace, communicator: Communicator) -> Result<bool> {
        let path = &self.get_path(space);
        let builder = CatalogBuilder { space, path, monitor: self.monitor, communicator };
        if self.tables.directory().is_some() {
            let mut build_file = || builder.build_file(&|| self.is_intact(space));
            // A cluster's exchanges have to come from the calling thread.
            let is_clustered = communicator.0.is_some();
            return if is_clustered {
                build_file()
            } else {
                run_on_dedicated_pool(&mut build_file)
            };
        }
        if let Some(file) = builder.build_in_memory()? {
            self.tables.add_catalog_bytes(space.name(), file.bytes);
        }
        Ok(true)
    }
}
