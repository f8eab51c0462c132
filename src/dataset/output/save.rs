//! Streams rows into each format, and publishes the files atomically.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::text::{self, TextEncoder};
use super::{Destination, Format, Written, card, format_distance};
use crate::dataset::Field;
use crate::dataset::members::Members;
use crate::dataset::row::Record;
use crate::dataset::set::InstanceSet;
use crate::dataset::source::{Batch, Candidate, TextForm};
use crate::error::{Error, Result, WithPath, require_option};
use crate::util::atomic_file::{self, TempDirectory, TempFile};

/// The most puzzles on one printable page.
const MAX_PAGE_ROWS: usize = 5000;

type Stream<'a> = &'a mut (dyn Write + Send);

impl InstanceSet {
    /// Writes the set's only subset to `out`.
    pub fn write_stream(&self, format: Format, out: Stream) -> Result<Written> {
        let members = &self.get_only_subset()?.members;
        self.write_members(members, format, &self.create_text_encoder(format)?, out)
    }

    /// Saves the set to a temporary file or directory, and then renames that into place.
    pub fn save(&self, destination: &Destination) -> Result<Written> {
        let check_destination = || {
            self.info().reporter.cancel.check()?;
            destination.resolve_format(self.options().has_several_files())
        };
        let (format, is_directory) = check_destination()?;
        let path = &std::path::absolute(&destination.path).with_path(&destination.path)?;
        let parent = atomic_file::parent_directory(path);
        fs::create_dir_all(parent).with_path(parent)?;
        atomic_file::remove_stale_temp_files(parent);
        // The path may be created while the rows are written, so it is checked again.
        let write_and_publish = || {
            if is_directory {
                let temp_directory = TempDirectory::create(path)?;
                let written = self.write_directory(format, temp_directory.path())?;
                check_destination()?;
                Ok(temp_directory.publish(path).map(|()| written)?)
            } else {
                let temp_file = TempFile::create(path, || true)?;
                let written = self.write_stream(format, &mut BufWriter::new(temp_file.file()))?;
                check_destination()?;
                Ok(temp_file.publish(path).map(|()| written)?)
            }
        };
        write_and_publish().map_err(|error| match error {
            Error::Write(cause) => Error::File { path: destination.path.clone(), cause },
            other => other,
        })
    }

    /// Writes each subset and the data card into `directory`.
    fn write_directory(&self, format: Format, directory: &Path) -> Result<Written> {
        let (encoder, mut total) = (self.create_text_encoder(format)?, Written::default());
        for subset in &self.subsets {
            let split_name =
                self.options().split.as_ref().map(|split| split.name(subset.split_index));
            let path = directory.join(card::format_entry_name(split_name.unwrap_or(""), format));
            let written = match format {
                Format::Native => self.write_native(&subset.members, &path)?,
                _ => {
                    let mut out = BufWriter::new(File::create(path)?);
                    self.write_members(&subset.members, format, &encoder, &mut out)?
                }
            };
            for (&distance, &row_count) in &written.by_distance {
                total.add_rows(distance, row_count);
            }
            total.by_split.extend(split_name.map(|name| (name.to_owned(), written)));
        }
        fs::write(directory.join(card::FILE_NAME), card::render_card(self, format, &total)?)?;
        Ok(total)
    }

    /// Writes `members` as one file.
    fn write_members(
        &self,
        members: &Members,
        format: Format,
        encoder: &TextEncoder,
        out: Stream,
    ) -> Result<Written> {
        let fields = encoder.fields;
        let written = match format {
            Format::Jsonl | Format::Csv => {
                if format == Format::Csv {
                    out.write_all(encoder.format_csv_header().as_bytes())?;
                }
                let encode = |records: Vec<Record>| match format {
                    Format::Csv => Ok(encoder.encode_csv(&records)?),
                    _ => Ok(encoder.encode_json_lines(&records)?),
                };
                let mut write = |bytes: Vec<u8>| Ok(out.write_all(&bytes)?);
                self.stream_records(members, fields, TextForm::OneLine, &encode, &mut write)?
            }
            #[cfg(feature = "parquet")]
            Format::Parquet => {
                use super::parquet::{ColumnBatch, ParquetWriter};
                let mut writer = ParquetWriter::new(&mut *out, fields)?;
                let encode =
                    |records: Vec<Record>| Ok(ColumnBatch::new(&records, fields, encoder.metric));
                let mut write = |batch| Ok(writer.push(batch)?);
                let written =
                    self.stream_records(members, fields, TextForm::OneLine, &encode, &mut write)?;
                writer.finish_file().map(|()| written)?
            }
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => {
                return Err(Error::option(
                    "format",
                    "cannot be parquet: this build lacks that feature",
                ));
            }
            Format::Html => self.write_page(members, out)?,
            Format::Native => {
                return Err(Error::option(
                    "out",
                    "is needed, because the native format is a directory",
                ));
            }
        };
        out.flush()?;
        Ok(written)
    }

    /// Computes and encodes the records of `members` in parallel, and passes them to `write` in
    /// order.
    fn stream_records<T: Send + 'static>(
        &self,
        members: &Members,
        fields: &[Field],
        form: TextForm,
        encode: &(dyn Fn(Vec<Record>) -> Result<T> + Sync),
        write: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<Written> {
        let produce = |batch: Batch| {
            let records = self.source.build_records(batch, fields, form)?;
            let runs = records.chunk_by(|a, b| a.distance == b.distance);
            let row_counts = Vec::from_iter(runs.map(|run| (run[0].distance, run.len() as u64)));
            Ok((row_counts, encode(records)?))
        };
        let mut written = Written::default();
        members.map_batches(&*self.source, &produce, &mut |(row_counts, encoded)| {
            row_counts
                .into_iter()
                .for_each(|(distance, row_count)| written.add_rows(distance, row_count));
            write(encoded)
        })?;
        Ok(written)
    }

    /// Writes `members` as a printable HTML page.
    fn write_page(&self, members: &Members, out: Stream) -> Result<Written> {
        let (source, mut candidates) = (&*self.source, Vec::new());
        let list_candidates = |batch: Batch| Ok(batch.to_candidates(source)?.into_owned());
        members.map_batches(source, &list_candidates, &mut |batch: Vec<Candidate>| {
            candidates.extend(batch);
            require_option!(
                "format",
                candidates.len() <= MAX_PAGE_ROWS,
                "cannot be html for more than {MAX_PAGE_ROWS} puzzles: ask for fewer"
            );
            Ok(())
        })?;
        let mut page = Default::default();
        source
            .run_guarded(&mut || source.render_page(&candidates).map(|rendered| page = rendered))?;
        let (html, distances) = page;
        out.write_all(html.as_bytes())?;
        let mut written = Written::default();
        distances.into_iter().for_each(|distance| written.add_rows(distance, 1));
        Ok(written)
    }

    /// Writes a file for each of `members`, in a subdirectory of `root` for each distance.
    fn write_native(&self, members: &Members, root: &Path) -> Result<Written> {
        self.stream_records(members, &[Field::Id], TextForm::Native, &Ok, &mut |records: Vec<
            Record,
        >| {
            for run in records.chunk_by(|a, b| a.distance == b.distance) {
                let directory = root.join(format_distance(run[0].distance));
                fs::create_dir_all(&directory).with_path(&directory)?;
                for Record { id, text, .. } in run {
                    // Mirror images share an id, and a set of reachable positions has both.
                    let (mut path, mut copy_number) = (directory.join(format!("{id}.txt")), 1);
                    while path.exists() {
                        copy_number += 1;
                        path = directory.join(format!("{id}-{copy_number}.txt"));
                    }
                    fs::write(path, text)?;
                }
            }
            Ok(())
        })
    }

    fn create_text_encoder(&self, format: Format) -> Result<TextEncoder<'_>> {
        let fields = &self.options().fields;
        let writes_counts_as_reals = matches!(format, Format::Jsonl | Format::Csv)
            && fields.contains(&Field::OptimalSolutions)
            && self.has_count_beyond_i64()?;
        Ok(TextEncoder { fields, metric: self.info().metric, writes_counts_as_reals })
    }

    /// Whether any row's `optimal_solutions` exceeds an `i64`. It takes an extra pass.
    fn has_count_beyond_i64(&self) -> Result<bool> {
        let is_found = AtomicBool::new(false);
        let inspect = |batch: Batch| {
            if !is_found.load(Relaxed) {
                let records = self.source.build_records(
                    batch,
                    &[Field::OptimalSolutions],
                    TextForm::OneLine,
                )?;
                let mut counts = records.iter().flat_map(|record| &record.optimal_solutions);
                is_found.fetch_or(counts.any(text::exceeds_i64), Relaxed);
            }
            Ok(())
        };
        for subset in &self.subsets {
            subset.members.map_batches(&*self.source, &inspect, &mut Ok)?;
        }
        Ok(is_found.into_inner())
    }
}
