//! `puzzlebase serve`

use std::io::ErrorKind;

use anyhow::{Context, Result};

use crate::cli::options::GlobalOptions;
use crate::cli::output::{print_line, print_note};
use crate::server::Explorer;

/// A fixed default, so that bookmarks keep working from one run to the next.
const DEFAULT_PORT: u16 = 7981;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  puzzlebase serve
  curl 'http://127.0.0.1:7981/api/klotski/distance?position=classic'")]
pub struct Args {
    /// The port, or 0 for any free one [default: 7981, or any if that is in use]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Args {
    pub fn run(&self, global: &GlobalOptions) -> Result<()> {
        let (directory, port) = (global.directory()?, self.port.unwrap_or(DEFAULT_PORT));
        let explorer = match Explorer::bind(&directory, port) {
            Err(cause) if cause.kind() == ErrorKind::AddrInUse && self.port.is_none() => {
                print_note(format_args!("Port {port} is in use, so another is used"));
                Explorer::bind(&directory, 0)
            }
            bound => bound,
        };
        let explorer = explorer.with_context(|| format!("cannot listen on port {port}"))?;
        print_line(format_args!("http://{}/", explorer.address()))?;
        print_note("Open that address in a browser. Press Ctrl+C to stop.");
        Ok(explorer.run()?)
    }
}
