//! Finds table files. It only reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use bytes::Bytes;

use super::directory;
use crate::error::Result;
use crate::table::TableFile;

/// The table files that a [`Tablebase`](super::Tablebase) can open.
pub struct TableStore {
    /// `None` if the file system is not used.
    directory: Option<PathBuf>,
    /// The files that were given as bytes.
    added_files: RwLock<Vec<Arc<TableFile>>>,
    /// The catalogs that were given as bytes or built in memory, by name.
    catalogs: RwLock<BTreeMap<String, Bytes>>,
}

impl TableStore {
    /// Creates a store over `directory`. With `None`, it uses no file system.
    pub fn new(directory: Option<PathBuf>) -> Self {
        Self { directory, added_files: RwLock::default(), catalogs: RwLock::default() }
    }

    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// The path of a table. For a partial one, `index_hash` is the hash of its index. If there is
    /// no directory, the path only names the table in messages.
    pub fn get_table_path(&self, name: &str, index_hash: Option<u64>) -> PathBuf {
        directory::get_table_path(self.directory().unwrap_or(Path::new("")), name, index_hash)
    }

    pub fn add_file(&self, file: Arc<TableFile>) {
        self.added_files.write().unwrap_or_else(PoisonError::into_inner).push(file);
    }

    pub fn add_catalog_bytes(&self, name: String, bytes: Bytes) {
        self.catalogs.write().unwrap_or_else(PoisonError::into_inner).insert(name, bytes);
    }

    pub fn find_catalog_bytes(&self, name: &str) -> Option<Bytes> {
        self.catalogs.read().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    fn find_added_files(&self, name: &str, is_partial: bool) -> Vec<Arc<TableFile>> {
        let files = self.added_files.read().unwrap_or_else(PoisonError::into_inner);
        let matches = |file: &&Arc<TableFile>| {
            file.metadata().name == name && file.is_partial() == is_partial
        };
        files.iter().filter(matches).cloned().collect()
    }

    /// Opens the complete table with this name, if there is one.
    pub fn open_complete_file(&self, name: &str) -> Result<Option<Arc<TableFile>>> {
        if let Some(file) = self.find_added_files(name, false).pop() {
            return Ok(Some(file));
        }
        let path = self.get_table_path(name, None);
        (self.directory.is_some() && path.exists()).then(|| TableFile::open(&path)).transpose()
    }

    /// Opens each partial table with this name in turn.
    pub fn open_partial_files(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = Result<Arc<TableFile>>> + use<>> {
        let paths = self.directory().map(|root| directory::list_partial_tables(root, name));
        let on_disk = paths.transpose()?.into_iter().flatten().map(|path| TableFile::open(&path));
        Ok(self.find_added_files(name, true).into_iter().map(Ok).chain(on_disk))
    }
}
