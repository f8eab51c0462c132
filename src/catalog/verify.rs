//! Verifies a catalog's rows with the puzzle's own rules and the ordinary solver, which share no
//! code with the enumerators.

use rustc_hash::FxHashSet;

use super::instances::Catalog;
use super::results::Row;
use crate::error::Result;
use crate::model::{Metric, Puzzle, Rules};
use crate::solver::{Tablebase, Verified};
use crate::util::parallel;
use crate::util::progress::{Progress, ProgressReporter};

/// How many rows share a solver, which keeps the tables that it builds for them.
const ROWS_PER_TASK: u64 = 64;

/// Checks the checksums and the order of the rows, and then each row: its distance, that no
/// position of its component is farther, that component's size, and that it is minimal.
pub(super) fn verify_catalog<P: Puzzle>(
    catalog: &Catalog<P>,
    monitor: &ProgressReporter,
) -> Result<Verified> {
    let file = &catalog.file;
    file.check_rows()?;
    let mut tasks = Vec::new();
    for (_, indexes) in catalog.list_row_ranges() {
        let starts = indexes.clone().step_by(ROWS_PER_TASK as usize);
        tasks.extend(starts.map(|start| start..indexes.end.min(start + ROWS_PER_TASK)));
    }
    let positions = tasks.iter().map(|indexes| indexes.end - indexes.start).sum();
    let table = &catalog.space.name();
    let _task = monitor.start_task(Progress::Started { table, positions });
    parallel::try_map(tasks, |indexes| {
        let solver = Tablebase::<P>::in_memory().with_cancel(monitor.cancel.clone());
        for index in indexes {
            monitor.cancel.check()?;
            let row = file.get_row(index)?;
            let position = catalog.decode_position(&row)?;
            let fault = match index > 0 && file.get_row(index - 1)? >= row {
                true => Some("is repeated or out of order".into()),
                false => find_fault(&solver, &position, &row, catalog.space.start)?,
            };
            if let Some(fault) = fault {
                return Err(file.damage_error(format!("row {index}, {position}, {fault}")));
            }
            monitor.report(Progress::Advanced { positions: 1, depth: None });
        }
        Ok(())
    })?;
    Ok(Verified { path: file.path.clone(), positions, partial: false })
}

/// What is wrong with `row`, as the rest of a sentence about its `position`.
fn find_fault<P: Puzzle>(
    solver: &Tablebase<P>,
    position: &P,
    row: &Row,
    start: Option<(usize, usize)>,
) -> Result<Option<String>> {
    let solution = solver.solve(position)?;
    if solution.distance != Some(row.distance) {
        return Ok(Some(format!("is not solved in exactly {} moves", row.distance)));
    }

    let rules = position.rules(Metric::Moves)?;
    let is_start =
        |state| start.is_none_or(|(row, column)| P::starts_at(&rules, state, row, column));
    if !is_start(position.state()) {
        return Ok(Some("does not start at the catalog's start".into()));
    }
    let size = row.component_size as usize;
    let component = list_levels(&rules, vec![position.state()], size).concat();
    if component.len() != size {
        return Ok(Some(format!("does not reach exactly {size} positions")));
    }
    let goals = component.into_iter().filter(|&state| rules.is_goal(state)).collect();
    let farther_levels =
        list_levels(&rules, goals, size).into_iter().skip(row.distance as usize + 1);
    if let Some(farther) = farther_levels.flatten().find(|&state| is_start(state)) {
        return Ok(Some(format!("reaches {}, which is farther", P::from_state(&rules, farther))));
    }

    // Without a piece that the solution moves, the solution's other moves are a shorter one.
    let moved_pieces = Vec::from_iter(solution.moves.iter().map(|(played, _)| played.mover));
    for reduced in position.remove_each_piece().unwrap_or_default() {
        let remaining_pieces = reduced.movers();
        let keeps_solution = moved_pieces.iter().all(|piece| remaining_pieces.contains(piece));
        if keeps_solution && solver.distance(&reduced)? == solution.distance {
            return Ok(Some(format!("is not minimal: {reduced} has the same distance")));
        }
    }
    Ok(None)
}

/// The levels of a breadth-first search from `sources`. It stops early if it passes `max_count`.
fn list_levels<R: Rules>(
    rules: &R,
    sources: Vec<R::State>,
    max_count: usize,
) -> Vec<Vec<R::State>> {
    let mut visited = FxHashSet::from_iter(sources.iter().copied());
    let mut levels = vec![sources];
    while let Some(level) = levels.last().filter(|it| !it.is_empty() && visited.len() <= max_count)
    {
        let mut next_level = Vec::new();
        for &state in level {
            rules.successors(state, |_, successor| {
                next_level.extend(visited.insert(successor).then_some(successor));
            });
        }
        levels.push(next_level);
    }
    levels
}
