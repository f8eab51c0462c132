//! The [`Source`] of one puzzle: opens what a request selects, and decodes its entries.

use super::catalog::open_catalog;
use super::instance::{Context, LoadedInstance};
use super::list::{RankList, cut_into_blocks, list_row_indices};
use super::{
    Batch, Block, Candidate, Instance, InstanceList, Source, SourceInfo, SourceKind, TextForm,
    census, reachable, tables,
};
use crate::dataset::members::map_in_chunks;
use crate::dataset::row::Record;
use crate::dataset::sample::generated::{AcceptedLevel, generate_levels, list_distances};
use crate::dataset::set::{Contents, RowCounts};
use crate::dataset::split::SplitAssigner;
use crate::dataset::{Amount, Export, Field, Row};
use crate::error::Result;
use crate::model::{GeneratedLevel, LevelGenerator, Purpose, Puzzle, canonical_image};
use crate::render;
use crate::solver::{Selection, SliceParts, Tablebase};
use crate::table::TableFile;

pub struct PuzzleSource<P: Puzzle> {
    context: Context<P>,
    storage: Storage<P>,
}

/// What a candidate's index refers to.
enum Storage<P: Puzzle> {
    /// Ranks: all those of the selected parts, or only the listed ones.
    Tables(Vec<SliceParts<P::Rules>>, Option<RankList>),
    Catalog(Box<dyn InstanceList<P>>),
    /// Listed or generated positions.
    Positions(Vec<P>),
}

impl<P: Puzzle> PuzzleSource<P> {
    /// Validates `request`, and opens, generates or enumerates the entries that it selects.
    pub fn open(tablebase: &Tablebase<P>, request: &Export<P>) -> Result<(Self, Contents)> {
        let mut context = Context::new(tablebase, request)?;
        let (storage, contents) = if request.amount == Amount::Reachable {
            let (slices, candidates) = reachable::list_reachable(&mut context, request)?;
            (Storage::Tables(slices, None), Contents::Undivided(candidates))
        } else if let Some(positions) = &request.positions {
            context.info.kind = SourceKind::Listed;
            context.info.origin = "the given positions".into();
            let candidates =
                (0..positions.len() as u64).map(|index| Candidate::from_row(index, None));
            (Storage::Positions(positions.clone()), Contents::Undivided(candidates.collect()))
        } else if let Selection::Scope(scope) = &request.selection
            && let Some(generator) = P::level_generator(scope)?
        {
            scope.reject_other_options(P::NAME, P::OPTIONS)?;
            generate_splits(&mut context, &*generator)?
        } else if let Some(catalog) = open_catalog(&context.tablebase, request)? {
            (Storage::Catalog(Box::new(catalog)), Contents::Unsampled)
        } else {
            let slices = context.tablebase.open_slices(&request.selection, Purpose::Sample)?;
            let noun = if request.unsolvable { "unsolvable positions" } else { "instances" };
            let (description, ranks) = match &request.selection {
                Selection::Reachable(start) => {
                    let ranks = reachable::list_reachable_ranks(&context, &slices[0], start)?;
                    ("that the given one can reach", Some(ranks))
                }
                _ => (slices.first().map_or("", |selected| &selected.description), None),
            };
            context.info.origin = format!("the {} {noun} {description}", P::NAME).trim_end().into();
            (Storage::Tables(slices, ranks), Contents::Unsampled)
        };
        let info = &mut context.info;
        match &storage {
            Storage::Tables(slices, _) => {
                info.provenance =
                    slices.iter().map(|selected| describe_file(&selected.slice.file)).collect();
                info.provenance.dedup();
            }
            Storage::Catalog(list) => {
                (info.kind, info.origin) = (SourceKind::Catalog, list.origin());
                info.provenance = vec![format!("Catalog: {}", list.provenance())];
            }
            Storage::Positions(_) => {}
        }
        Ok((Self { context, storage }, contents))
    }

    /// The source's slices. It is empty unless the source has tables.
    pub fn slices(&self) -> &[SliceParts<P::Rules>] {
        if let Storage::Tables(slices, _) = &self.storage { slices } else { &[] }
    }

    pub fn get_position(&self, candidate: &Candidate) -> Result<P> {
        Ok(self.load_typed(candidate)?.to_position())
    }

    /// Computes the rows of `batch`. A row's id is meaningless unless `fields` has it.
    pub fn build_rows(&self, batch: Batch, fields: &[Field]) -> Result<Vec<Row<P>>> {
        let mut rows = Vec::with_capacity(self.info().batch_len());
        self.for_each_row(batch, fields, &mut |row| rows.push(row))?;
        Ok(rows)
    }

    fn for_each_row(
        &self,
        batch: Batch,
        fields: &[Field],
        visit: &mut dyn FnMut(Row<P>),
    ) -> Result<()> {
        match batch {
            Batch::Accepted(candidates) => {
                for candidate in candidates {
                    visit(self.load_typed(candidate)?.build_row(fields)?);
                }
            }
            Batch::Unfiltered(block, indices) => {
                for &index in indices {
                    if let Some((_, instance)) = self.load_if_accepted(block, index)? {
                        visit(instance.build_row(fields)?);
                    }
                }
            }
        }
        Ok(())
    }

    fn load_typed(&self, candidate: &Candidate) -> Result<LoadedInstance<'_, P>> {
        let (context, distance) = (&self.context, candidate.distance);
        match &self.storage {
            Storage::Tables(slices, _) => {
                let slice = &slices[candidate.key.slice as usize].slice;
                let state = tables::decode_state(slice, candidate);
                Ok(LoadedInstance::from_table(context, candidate.key.slice, slice, state, distance))
            }
            Storage::Catalog(list) => {
                let (position, component_size) = list.get(candidate.index)?;
                Ok(LoadedInstance::from_position(context, position, distance, Some(component_size)))
            }
            Storage::Positions(positions) => {
                let position = positions[candidate.index as usize].clone();
                let instance = LoadedInstance::from_position(context, position, distance, None);
                if context.info.kind == SourceKind::Listed {
                    instance.with_solved_distance()
                } else {
                    Ok(instance)
                }
            }
        }
    }

    /// Decodes the entry at `index`, if it is an instance that passes the filters.
    #[inline]
    fn load_if_accepted(
        &self,
        block: &Block,
        index: u64,
    ) -> Result<Option<(Candidate, LoadedInstance<'_, P>)>> {
        let (context, options) = (&self.context, &self.context.info.options);
        let (candidate, instance) = if let Storage::Tables(slices, _) = &self.storage {
            let slice = &slices[block.slice as usize].slice;
            let Some((candidate, state)) = tables::orient_entry::<P>(options, slice, block, index)
            else {
                return Ok(None);
            };
            (
                candidate,
                LoadedInstance::from_table(context, block.slice, slice, state, block.distance),
            )
        } else {
            let candidate = Candidate::from_row(index, block.distance);
            (candidate, self.load_typed(&candidate)?)
        };
        // A catalog's rows are minimal by construction.
        let must_be_minimal =
            (options.minimal || options.pack) && context.info.kind == SourceKind::Tables;
        let is_rejected = options.unique && !instance.has_one_solution()?
            || must_be_minimal && instance.has_redundant_piece()?;
        Ok((!is_rejected).then_some((candidate, instance)))
    }
}

fn describe_file(file: &TableFile) -> String {
    format!("Table: {}, checksum {:016x}", file.metadata().name, file.checksum())
}

/// Generates the levels of every split.
fn generate_splits<P: Puzzle>(
    context: &mut Context<P>,
    generator: &dyn LevelGenerator<P>,
) -> Result<(Storage<P>, Contents)> {
    context.info.kind = SourceKind::Generated;
    context.info.origin = format!("new {} levels {}", P::NAME, generator.description());
    // Every level is searched, so searches are not worth reporting.
    context.tablebase.monitor.observer = None;
    let (context, options) = (&*context, &context.info.options);
    let assigner = SplitAssigner::for_source(&context.info)?;
    let find_distance = |position: &P| context.tablebase.distance(position);
    let attempt = |distance, seed| {
        context.info.reporter.cancel.check()?;
        let Some(GeneratedLevel { position, similarity_hash }) =
            generator.generate_level(distance, seed, &find_distance)?
        else {
            return Ok(None);
        };
        let instance = LoadedInstance::from_position(context, position, Some(distance), None);
        if !instance.has_requested_start()? || options.unique && !instance.has_one_solution()? {
            return Ok(None);
        }
        let split_index = match &assigner {
            Some(assigner) => assigner.assign_needed(&instance)?,
            None => Some(0),
        };
        Ok(split_index.map(|split_index| AcceptedLevel {
            level: Box::new(instance.to_position()),
            similarity_hash,
            split_index: split_index.into(),
        }))
    };
    let distances = list_distances(
        options.distance.clone(),
        generator.default_distances(),
        generator.possible_distances(),
    );
    let (levels, subsets) = generate_levels(options, distances, &attempt)?;
    let positions =
        levels.into_iter().map(|level| *level.downcast().expect("`attempt` boxes a `P`"));
    Ok((Storage::Positions(positions.collect()), Contents::Divided(subsets)))
}

impl<P: Puzzle> Source for PuzzleSource<P> {
    fn info(&self) -> &SourceInfo {
        &self.context.info
    }

    /// The source's slices stay open even if the tablebase drops them, so it watches both.
    fn run_guarded(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let files = self.slices().iter().map(|selected| &*selected.slice.file);
        TableFile::run_guarded(files, || self.context.tablebase.guarded(work))
    }

    fn list_blocks(&self) -> Result<Vec<Block>> {
        match &self.storage {
            Storage::Catalog(list) => {
                let ranges =
                    list.row_ranges()?.into_iter().map(|(distance, rows)| (Some(distance), rows));
                Ok(cut_into_blocks(ranges.collect()))
            }
            Storage::Tables(_, Some(ranks)) => Ok(ranks.list_blocks()),
            _ => tables::list_blocks(self.slices()),
        }
    }

    fn list_indices(&self, block: &Block, offsets: Option<&[u64]>) -> Result<Vec<u64>> {
        match &self.storage {
            Storage::Tables(_, Some(ranks)) => Ok(ranks.list_ranks(block, offsets)),
            Storage::Tables(slices, None) => {
                tables::list_ranks(&slices[block.slice as usize], block, offsets)
            }
            _ => Ok(list_row_indices(block, offsets)),
        }
    }

    fn accept_candidate(&self, block: &Block, index: u64) -> Result<Option<Candidate>> {
        Ok(self.load_if_accepted(block, index)?.map(|(candidate, _)| candidate))
    }

    fn count_without_filtering(&self, blocks: &[Block]) -> Result<Option<RowCounts>> {
        let options = &self.info().options;
        match &self.storage {
            _ if options.unique => Ok(None),
            Storage::Tables(_, ranks)
                if ranks.is_some() || options.minimal || options.start.is_some() =>
            {
                Ok(None)
            }
            Storage::Tables(slices, _) => census::count_instances::<P>(self, slices, blocks),
            _ => Ok(Some(census::count_entries(blocks))),
        }
    }

    fn load_instance(&self, candidate: &Candidate) -> Result<Box<dyn Instance + '_>> {
        Ok(Box::new(self.load_typed(candidate)?))
    }

    fn order_by_state(&self, candidates: &mut dyn Iterator<Item = &Candidate>) -> Vec<usize> {
        let get_sort_key = |(index, candidate): (usize, &Candidate)| {
            let state = self.slices().get(candidate.key.slice as usize).map(
                |SliceParts { slice, .. }| {
                    canonical_image(&*slice.rules, slice.space.unrank(candidate.index))
                },
            );
            (candidate.key.slice, state, candidate.index, index)
        };
        // A heap sorts with far less code than `sort`, and this is compiled for each puzzle.
        let keys =
            std::collections::BinaryHeap::from_iter(candidates.enumerate().map(get_sort_key));
        keys.into_sorted_vec().into_iter().map(|(.., index)| index).collect()
    }

    fn build_records(&self, batch: Batch, fields: &[Field], form: TextForm) -> Result<Vec<Record>> {
        let mut records = Vec::with_capacity(self.info().batch_len());
        self.for_each_row(batch, fields, &mut |mut row| {
            if form == TextForm::Native {
                row.text = row.position.to_native();
            }
            records.push(row.map(drop));
        })?;
        Ok(records)
    }

    fn render_page(&self, candidates: &[Candidate]) -> Result<(String, Vec<Option<u32>>)> {
        let info = self.info();
        let rows = map_in_chunks(candidates, info.batch_len(), |candidate| {
            self.load_typed(candidate)?.build_row(&[Field::Solution])
        })?;
        let entries = rows.iter().map(|row| (&row.position, row.solution.as_deref()));
        let html = render::render_html_page(entries, info.metric, info.metric_description);
        Ok((html, rows.iter().map(|row| row.distance).collect()))
    }
}
