//! Shows the library's progress on standard error. The bar is drawn only on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Once, PoisonError, RwLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::Progress;
use crate::cli::output::print_note;

/// Styles a progress bar with `template`, and starts redrawing it periodically.
fn start_bar(bar: ProgressBar, table: &str, template: &str) -> ProgressBar {
    let write_rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{:.1} M/s", state.per_sec() / 1e6);
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    let bar = bar
        .with_style(style.with_key("rate", write_rate).progress_chars("=> "))
        .with_prefix(table.to_owned());
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

/// An observer that prints notes and draws progress bars.
pub fn create_observer() -> impl Fn(Progress<'_>) + Send + Sync {
    let (current_bar, is_terminal) = (RwLock::new(None::<ProgressBar>), io::stderr().is_terminal());
    let search_note = Once::new();
    move |progress| {
        let replace_bar = |next| {
            if let Some(last) = std::mem::replace(
                &mut *current_bar.write().unwrap_or_else(PoisonError::into_inner),
                next,
            ) {
                last.finish_and_clear();
            }
        };
        match progress {
            Progress::Waiting(table) => {
                print_note(format_args!("Waiting for another process to build {table}"))
            }
            Progress::Missing(table) => {
                print_note(format_args!("Building the table {table}, once"))
            }
            Progress::Resumed { table, depth } => print_note(format_args!(
                "Resuming {table} from its checkpoint, at distance {depth}"
            )),
            Progress::Cataloging { resumed_percent } => {
                if resumed_percent > 0 {
                    print_note(format_args!(
                        "Resuming from checkpoints, with {resumed_percent}% done"
                    ));
                }
                if let Some(bar) = &*current_bar.read().unwrap_or_else(PoisonError::into_inner) {
                    let template = "{prefix} [{wide_bar}] {percent}%, about {eta} left";
                    start_bar(bar.clone(), &bar.prefix(), template);
                }
            }
            Progress::Searched { .. } => search_note.call_once(|| {
                print_note(
                    "No table holds this position, so it was found by a search from the \
                    position itself",
                )
            }),
            _ if !is_terminal => {}
            Progress::Searching => {
                replace_bar(Some(start_bar(ProgressBar::new_spinner(), "", "{spinner} searching")));
            }
            Progress::Listing(table) => replace_bar(Some(start_bar(
                ProgressBar::new_spinner(),
                table,
                "{prefix} {spinner} enumerating positions",
            ))),
            Progress::Started { table, positions } => {
                replace_bar(Some(start_bar(
                    ProgressBar::new(positions),
                    table,
                    "{prefix} [{wide_bar}] {percent}%, {msg}{human_pos} positions, {rate}",
                )));
            }
            Progress::Advanced { positions, depth } => {
                if let Some(bar) = &*current_bar.read().unwrap_or_else(PoisonError::into_inner) {
                    depth.inspect(|depth| bar.set_message(format!("depth {depth}, ")));
                    bar.inc(positions);
                }
            }
            _ => replace_bar(None),
        }
    }
}
