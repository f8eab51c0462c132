//! `puzzlebase generate`

use std::sync::Arc;

use anyhow::Result;

use crate::cli::options::{GlobalOptions, TableArgs, usage_error};
use crate::cli::output::{print_line, size};
use crate::extend::Cluster;
use crate::{AnyTablebase, PUZZLES, Scope};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  puzzlebase generate
  puzzlebase generate lunar --size 7x7 --robots 2..7")]
pub struct Args {
    #[command(flatten)]
    tables: TableArgs,
}

impl Args {
    pub fn run(&self, global: &GlobalOptions) -> Result<()> {
        // A standard space that is a catalog takes minutes, so it must be asked for by name.
        let with_tables =
            PUZZLES.iter().filter(|puzzle| !puzzle.selects_catalog(&Scope::default()));
        let list_all = || with_tables.map(|puzzle| puzzle.name).collect();
        let puzzles = self.tables.puzzle()?.map_or_else(list_all, |puzzle| vec![puzzle]);
        run_in_cluster(|cluster| {
            if cluster.is_some() && self.tables.position.as_deref() == Some("-") {
                return Err(usage_error(
                    "only one process gets standard input: give a position or file",
                ));
            }
            for puzzle in puzzles {
                let tablebase = global.open_tablebase(puzzle, self.tables.space.metric)?;
                self.generate_tables(
                    &cluster.iter().cloned().fold(tablebase, AnyTablebase::with_cluster),
                )?;
            }
            Ok(())
        })
    }

    fn generate_tables(&self, tablebase: &AnyTablebase) -> Result<()> {
        for table in tablebase.generate(&self.tables.read_selection(tablebase.puzzle())?)? {
            let verb = if table.built { "Built" } else { "Kept " };
            let coverage =
                if table.partial { ", of what the given position can reach" } else { "" };
            print_line(format_args!(
                "{verb} {} ({}{coverage})",
                table.path.display(),
                size(table.bytes)
            ))?;
        }
        Ok(())
    }
}

/// Runs `work` with the MPI cluster that this process is part of, if any.
#[cfg(not(feature = "mpi"))]
fn run_in_cluster(work: impl FnOnce(Option<Arc<dyn Cluster>>) -> Result<()>) -> Result<()> {
    reject_unjoined_processes(
        "this build has no MPI. Start one copy, or install with `--features mpi`",
    )?;
    work(None)
}

#[cfg(feature = "mpi")]
fn run_in_cluster(work: impl FnOnce(Option<Arc<dyn Cluster>>) -> Result<()>) -> Result<()> {
    let Some(mpi) = crate::Mpi::join().map(Arc::new).filter(|mpi| mpi.size() > 1) else {
        reject_unjoined_processes(
            "MPI has not joined them. Use the launcher of the MPI that it was built with",
        )?;
        return work(None);
    };
    if let Err(error) = work(Some(mpi.clone())) {
        mpi.abort(crate::cli::failure::report_error(&error).into());
    }
    let (rank, process_count, sent) = (mpi.rank(), mpi.size(), size(mpi.bytes_sent()));
    crate::cli::output::print_note(format_args!("Process {rank} of {process_count} sent {sent}"));
    Ok(())
}

/// Fails if a launcher started other copies of this process without MPI: each would do all the
/// work.
fn reject_unjoined_processes(reason: &str) -> Result<()> {
    /// Slurm comes last, since the others may run inside one of its steps.
    const SIZE_VARIABLES: [&str; 4] =
        ["OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];
    let read_size = |name| Some((name, std::env::var(name).ok()?.parse::<u32>().ok()?));
    match SIZE_VARIABLES.into_iter().find_map(read_size) {
        Some((name, copies @ 2..)) => Err(usage_error(format!(
            "a launcher started {copies} copies, but {reason}. \
             If each copy has a different table to build, set {name}=1 for it"
        ))),
        _ => Ok(()),
    }
}
