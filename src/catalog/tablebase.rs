//! The methods of [`Tablebase`] that apply to a catalog or to tables, whichever is selected.

use std::path::Path;

use bytes::Bytes;

use super::format::{EXTENSION, MAGIC};
use super::instances::Catalog;
use super::reader::CatalogFile;
use super::space::CatalogSpace;
use super::store::CatalogStore;
use super::verify::verify_catalog;
use crate::error::{Result, require_option};
use crate::model::{Metric, Puzzle};
use crate::solver::{self, Generated, Selection, Stats, TableInfo, Tablebase, Verified};

/// Queries about whole spaces.
impl<P: Puzzle> Tablebase<P> {
    /// Builds the tables or the catalog of a selection, whatever their size. An intact file is
    /// kept, a damaged one is rebuilt, and a large one that was interrupted is resumed. In a
    /// cluster, only the root process gets the list.
    pub fn generate(&self, selection: &Selection<P>) -> Result<Vec<Generated>> {
        let Some(space) = self.select_catalog(selection)? else {
            return self.generate_tables(selection);
        };
        Ok(Vec::from_iter(self.get_catalog_store().generate_catalog(&space, self.communicator())?))
    }

    /// Counts a selection's positions at each distance. Of a catalog, it counts the instances.
    ///
    /// ```
    /// use puzzlebase::{RushHour, Scope, Selection, Tablebase};
    ///
    /// let selection = Selection::Scope(Scope::default().with("size", "5x5"));
    /// let stats = Tablebase::<RushHour>::in_memory().stats(&selection)?;
    /// assert_eq!(stats.positions(), 1730);
    /// assert_eq!(stats.catalog.unwrap().solvable_positions, 4_629_737);
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    pub fn stats(&self, selection: &Selection<P>) -> Result<Stats<P>> {
        match self.open_catalog(selection)? {
            Some(catalog) => catalog.get_stats(),
            None => self.count_table_positions(selection),
        }
    }

    /// Checks the checksums of each file that a selection touches, and then verifies its contents.
    ///
    /// In a table, goals must be at 0, every other position must be one further than its best
    /// successor or have no solvable one, and the census must be true. In a catalog, each selected
    /// row must be minimal and the farthest of its component, with the distance and size it states.
    pub fn verify(&self, selection: &Selection<P>) -> Result<Vec<Verified>> {
        match self.open_catalog(selection)? {
            Some(catalog) => Ok(vec![verify_catalog(&catalog, &self.monitor)?]),
            None => self.verify_tables(selection),
        }
    }

    /// Verifies one table or catalog of this puzzle, in whichever metric it has.
    pub fn verify_file(&self, path: &Path) -> Result<Verified> {
        if path.extension().is_none_or(|extension| extension != EXTENSION) {
            return self.verify_table_file(path);
        }
        let file = CatalogFile::open(path)?;
        file.check_name()?;
        let space = file.header.space.clone();
        verify_catalog(&Catalog::<P>::new(file, space)?, &self.monitor)
    }

    /// Adds the contents of a table or catalog file of this puzzle, in any metric. They are not
    /// copied.
    ///
    /// ```
    /// use puzzlebase::{BuildPolicy, Cube, Error, Puzzle, Selection, Tablebase};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// let position = Cube::parse("c3x3:F90,5")?;
    /// let selection = Selection::Like(position.clone());
    /// let generated = Tablebase::open(directory.path()).generate(&selection)?;
    ///
    /// let reader = Tablebase::in_memory().with_build_policy(BuildPolicy::Never);
    /// assert!(matches!(reader.distance(&position), Err(Error::Missing(_))));
    /// reader.add_table(std::fs::read(&generated[0].path)?)?;
    /// assert!(reader.distance(&position)?.is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_table(&self, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<()> {
        let bytes = Bytes::from_owner(bytes);
        if !bytes.starts_with(MAGIC) {
            return self.add_table_bytes(bytes);
        }
        let file = CatalogFile::from_bytes("the catalog".into(), bytes)?;
        let space = file.header.space.clone();
        let Catalog { file, space, .. } = Catalog::<P>::new(file, space)?;
        self.store().add_catalog_bytes(space.name(), file.bytes);
        Ok(())
    }

    /// Opens the catalog that `selection` selects, if any, and builds it if it takes only seconds.
    pub(crate) fn open_catalog(&self, selection: &Selection<P>) -> Result<Option<Catalog<P>>> {
        let open_space =
            |space| Catalog::new(self.get_catalog_store().open_or_build(&space)?, space);
        self.select_catalog(selection)?.map(open_space).transpose()
    }

    /// The space of the catalog that `selection` selects, or `None` if it selects tables.
    fn select_catalog(&self, selection: &Selection<P>) -> Result<Option<CatalogSpace>> {
        let (Some(support), Selection::Scope(scope)) = (P::CATALOG, selection) else {
            return Ok(None);
        };
        if !support.family.is_selected_by(scope) {
            return Ok(None);
        }
        let metric = self.metric();
        require_option!(
            "metric",
            metric == Metric::Moves,
            "cannot be `{metric}`: a catalog counts moves. For a table of one position's pieces, \
             give that position"
        );
        CatalogSpace::from_scope(support.family, scope).map(Some)
    }

    fn get_catalog_store(&self) -> CatalogStore<'_> {
        CatalogStore { tables: self.store(), policy: self.policy(), monitor: &self.monitor }
    }
}

/// The tables and catalogs in a directory, sorted by name. A directory that does not exist has
/// none.
pub fn list_tables(directory: &Path) -> Result<Vec<TableInfo>> {
    let mut files = solver::list_table_files(directory)?;
    for path in solver::list_files(directory, "", EXTENSION)? {
        let space = CatalogFile::open(&path).map(|file| file.header.space);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let first_word = name.split('-').next().unwrap_or_default();
        let puzzle = space.as_ref().map_or(first_word, |space| space.puzzle_name()).into();
        let contents = space.map(|space| (Metric::Moves.name().into(), space.to_string()));
        let bytes = path.metadata().map_or(0, |metadata| metadata.len());
        files.push(TableInfo { path, bytes, puzzle, contents });
    }
    files.sort_by(|first, second| first.path.cmp(&second.path));
    Ok(files)
}
