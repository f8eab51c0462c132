//! The full screen: entering it, drawing on it, reading keys, and always leaving it again.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{self, Event, KeyEvent};
use crossterm::style::{Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::session::{Severity, View};
use crate::cli::terminal::has_colour;
use crate::render::{TextStyle, wrap_words};

pub enum Input {
    Key(KeyEvent),
    Resized,
    /// No event came within the timeout.
    Timeout,
}

pub struct Screen(());

fn restore_terminal() {
    let _ = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

/// Handles signals on a separate thread, because reading keys never returns once the terminal has
/// hung up.
#[cfg(unix)]
fn restore_terminal_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _stdout_lock = io::stdout().lock();
            restore_terminal();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            restore_terminal();
        }
    }
}

impl Screen {
    pub fn enter_alternate_screen() -> io::Result<Self> {
        #[cfg(unix)]
        restore_terminal_on_signals()?;
        // Restore the terminal before a panic's message is printed, or it would vanish with the
        // screen.
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            previous_hook(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    /// Waits for a key or a resize, for at most `timeout` if one is given.
    pub fn read_input(&mut self, timeout: Option<Duration>) -> io::Result<Input> {
        while timeout.map_or(Ok(true), event::poll)? {
            match event::read()? {
                Event::Key(key) if !key.is_release() => return Ok(Input::Key(key)),
                Event::Resize(..) => return Ok(Input::Resized),
                _ => {}
            }
        }
        Ok(Input::Timeout)
    }

    pub fn draw_view(&mut self, view: &View) -> io::Result<()> {
        const MARGIN: u16 = 2;
        let (columns, rows) =
            terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
        let width = usize::from(columns.saturating_sub(2 * MARGIN));
        let lines = format_screen(view, width, rows.into());

        let mut frame = Vec::new();
        for row in 0..rows {
            let line = lines.get(usize::from(row)).map_or("", String::as_str);
            queue!(
                frame,
                cursor::MoveTo(0, row),
                Print(" ".repeat(MARGIN.into())),
                Print(line),
                Clear(ClearType::UntilNewLine)
            )?;
        }
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

/// The screen's lines, with the board in the largest cells that fit.
fn format_screen(view: &View, width: usize, height: usize) -> Vec<String> {
    let (drawing, colour) = (&view.drawing, has_colour());
    let above = vec![view.title.clone(), String::new()];
    let below = format_footer(view, width, colour);
    let fits = |style: &TextStyle| {
        let lines = above.len() + drawing.size().1 * style.cell.1 + below.len();
        style.width(drawing) <= width && lines <= height
    };
    // Triangles are single glyphs, and gain nothing from larger cells.
    let cells: &[_] =
        if colour && !drawing.triangular { &[(7, 3), (5, 2), (3, 1)] } else { &[(3, 1)] };
    let mut styles = cells.iter().map(|&cell| TextStyle { colour, cell });
    let style = styles.find(fits).unwrap_or(TextStyle { colour, cell: (2, 1) });
    [above, style.render_lines(drawing), below].concat()
}

/// The status, the feedback message, the keys and the legend.
fn format_footer(view: &View, width: usize, colour: bool) -> Vec<String> {
    let (tone, message) = (view.message.0, view.message.1.as_str());
    let message = match tone {
        Severity::Good if colour => message.green(),
        Severity::Warning if colour => message.yellow(),
        Severity::Bad if colour => message.red(),
        _ => message.stylize(),
    };
    let mut lines = vec![String::new(), view.status.clone(), message.to_string(), String::new()];
    lines.extend(wrap_words(view.keys.split("   "), "   ", width));
    lines.push(String::new());
    for text in [view.legend, &view.drawing.note] {
        lines.extend(wrap_words(text.split_whitespace(), " ", width));
    }
    lines
}
