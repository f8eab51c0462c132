//! The `puzzlebase` command. It holds no rule of any puzzle, and does all the printing.

mod commands;
mod failure;
mod input;
mod lines;
mod options;
mod output;
mod progress;
mod terminal;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{export, generate, list, play, query, score, solve, stats, verify};
use options::GlobalOptions;

/// Endgame tablebases for Klotski, Rush Hour, the 15-puzzle, Lunar Lockout, Cube and Bloxorz
///
/// Generate once, query instantly, and export instance sets by difficulty.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Example:\n  puzzlebase solve klotski classic"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalOptions,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Build tables; with no PUZZLE, the standard ones
    Generate(generate::Args),
    /// Show a position's distance and an optimal solution
    Solve(solve::Args),
    /// Give the distance of each position in a list
    Query(query::Args),
    /// Score attempts, one JSON object a line
    Score(score::Args),
    /// Chart how many positions lie at each distance
    Stats(stats::Args),
    /// Write a set of instances by difficulty
    Export(export::Args),
    /// Prove tables correct; with no PUZZLE, all that are on disk
    Verify(verify::Args),
    /// List the tables on disk and the built-in names
    List(list::Args),
    /// Play in the terminal, with the distance shown after each move
    Play(play::Args),
    /// Explore, edit and browse puzzles in a browser
    #[cfg(feature = "serve")]
    Serve(commands::serve::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(puzzlebase completions bash)")]
    Completions { shell: clap_complete::Shell },
}

fn run_command(Cli { command, global }: Cli) -> anyhow::Result<()> {
    crate::util::system_resources::configure_allocator();
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    // A write past the file size limit should fail like one on a full disk, not kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    match command {
        Command::Generate(args) => args.run(&global),
        Command::Solve(args) => args.run(&global),
        Command::Query(args) => {
            args.run(&global.open_tablebase(&args.lines.puzzle, args.lines.space.metric)?)
        }
        Command::Score(args) => {
            args.run(&global.open_tablebase(&args.lines.puzzle, args.lines.space.metric)?)
        }
        Command::Stats(args) => {
            args.run(&global.open_tablebase(&args.subject.puzzle, args.space.metric)?)
        }
        Command::Export(args) => {
            args.run(&global.open_tablebase(&args.subject.puzzle, args.space.metric)?)
        }
        Command::Verify(args) => args.run(&global),
        Command::List(args) => args.run(&global),
        Command::Play(args) => {
            args.run(&global.open_tablebase(&args.subject.puzzle, args.space.metric)?)
        }
        #[cfg(feature = "serve")]
        Command::Serve(args) => args.run(&global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "puzzlebase", &mut script);
            output::print_line(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// Runs the command with these arguments, its own name first, and gives its exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    match run_command(Cli::parse_from(arguments)) {
        Ok(()) => 0,
        Err(error) => failure::report_error(&error),
    }
}
