//! `puzzlebase list`

use anyhow::Result;

use crate::cli::options::{GlobalOptions, create_puzzle_parser};
use crate::cli::output::{print_line, size};
use crate::registry::schema::{ListJson, NamedPositionJson, TableJson, to_json};
use crate::{BuiltIn, PUZZLES, TableInfo};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzlebase list bloxorz")]
pub struct Args {
    /// List only this puzzle's tables and names
    #[arg(ignore_case = true, value_parser = create_puzzle_parser())]
    puzzle: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn format_table_line(table: &TableInfo) -> String {
    let name = table.path.file_name().unwrap_or_default().display();
    let problem =
        if table.contents.is_err() { "  (unreadable: run `puzzlebase verify`)" } else { "" };
    format!("  {:>9}  {name}{problem}", size(table.bytes))
}

impl Args {
    pub fn run(&self, global: &GlobalOptions) -> Result<()> {
        let directory = global.directory()?;
        let is_selected = |puzzle: &str| self.puzzle.as_deref().is_none_or(|name| name == puzzle);
        let mut tables = crate::list_tables(&directory)?;
        tables.retain(|table| self.puzzle.as_deref().is_none_or(|name| table.belongs_to(name)));
        let mut names = Vec::new();
        for puzzle in PUZZLES.iter().filter(|puzzle| is_selected(puzzle.name)) {
            for BuiltIn { name, description, text } in puzzle.built_in() {
                let position = puzzle.parse(text)?.to_string();
                names.push(NamedPositionJson { puzzle: puzzle.name, name, description, position });
            }
        }
        if self.json {
            let tables = tables.iter().map(TableJson::from).collect();
            return print_line(to_json(&ListJson {
                folder: directory.to_string_lossy().into(),
                names,
                tables,
            }));
        }
        let mut lines = vec![format!("Tables in {}", directory.display())];
        lines.extend(tables.iter().map(format_table_line));
        lines.push(match tables.is_empty() {
            true => "  none yet: they are built on first use, or by `puzzlebase generate`".into(),
            false => format!("  {:>9}  in all", size(tables.iter().map(|table| table.bytes).sum())),
        });
        lines.push("\nBuilt-in positions".into());
        for NamedPositionJson { puzzle, name, description, .. } in names {
            lines.push(format!("  {puzzle:9} {name:16} {description}"));
        }
        print_line(lines.join("\n"))
    }
}
