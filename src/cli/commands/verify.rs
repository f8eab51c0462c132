//! `puzzlebase verify`

use anyhow::{Result, ensure};

use crate::cli::failure;
use crate::cli::options::{GlobalOptions, TableArgs};
use crate::cli::output::{print_line, print_note};
use crate::util::humanize::format_quantity;
use crate::{PuzzleInfo, TableInfo, Verified};

#[derive(clap::Args)]
#[command(
    after_help = "With a PUZZLE and nothing more, it proves all that puzzle's tables on disk.

Examples:
  puzzlebase verify
  puzzlebase verify klotski --metric steps"
)]
pub struct Args {
    #[command(flatten)]
    tables: TableArgs,
}

fn print_verified(Verified { path, positions, partial }: Verified) -> Result<()> {
    let coverage = if partial { ", those that one position can reach" } else { "" };
    print_line(format_args!(
        "Proved {} ({}{coverage})",
        path.display(),
        format_quantity(positions, "positions")
    ))
}

impl Args {
    pub fn run(&self, global: &GlobalOptions) -> Result<()> {
        let (directory, selected) = (global.directory()?, self.tables.puzzle()?);
        let mut files = crate::list_tables(&directory)?;
        files.retain(|file| selected.is_none_or(|puzzle| file.belongs_to(puzzle)));
        if let Some(puzzle) = selected.filter(|_| self.tables.is_narrowed() || files.is_empty()) {
            let tables = global.open_tablebase(puzzle, self.tables.space.metric)?;
            let proved = tables.verify(&self.tables.read_selection(tables.puzzle())?)?;
            return proved.into_iter().try_for_each(print_verified);
        }
        ensure!(
            !files.is_empty(),
            "{} has no tables: run `puzzlebase generate`",
            directory.display()
        );
        let mut failure_count = 0;
        for TableInfo { path, puzzle, contents, .. } in files {
            if contents.is_ok() && PuzzleInfo::from_name(&puzzle).is_err() {
                print_note(format_args!("Skipped {}: not a built-in puzzle's", path.display()));
                continue;
            }
            let proved = match contents {
                Ok(_) => global.open_tablebase(&puzzle, None)?.verify_file(&path),
                Err(error) => Err(error),
            };
            if let Err(error) = proved.map_err(Into::into).and_then(print_verified) {
                let status = failure::report_error(&error);
                failure_count += usize::from(status != 0);
            }
        }
        ensure!(failure_count == 0, "{failure_count} of the tables failed");
        Ok(())
    }
}
