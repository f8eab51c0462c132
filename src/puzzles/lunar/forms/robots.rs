//! Finds the reds among the labels, and gives each robot a label of its own.

use crate::error::{Result, position_error, require};
use crate::puzzles::grid::{Grid, Labels, find_label_u64};
use crate::puzzles::lunar::rules::{
    MAX_HELPERS, MAX_REDS, Robots, get_centre_mask, remove_exited_red,
};
use crate::puzzles::lunar::{HELPER_LABELS, Lunar, RED_LABELS};
use crate::util::bits::set_bits;

/// The initials of the colours of robots 1 to 6.
const COLOUR_LETTERS: &[u8; 6] = b"ROGPYB";

/// Builds a position from the typed `labels`, which may be numbers, letters or colours.
pub fn build_position(grid: Grid, mut labels: Labels) -> Result<Lunar> {
    let all = !find_label_u64(&labels, 0);
    // `Y` is a red and `B` any robot, unless the other letters show that they are colours.
    if find_cells_with(&labels, COLOUR_LETTERS) == all && find_cells_with(&labels, b"ROP") != 0 {
        for (number, letter) in (b'1'..).zip(COLOUR_LETTERS) {
            labels.iter_mut().filter(|label| *label == letter).for_each(|label| *label = number);
        }
    }
    let (numbered, lettered) =
        (find_cells_with(&labels, b"1"), find_cells_with(&labels, RED_LABELS));
    require!(
        numbered == 0 || lettered == 0,
        "both `1` and `X`, `Y` or `Z` mark red robots: use one or the other"
    );
    if numbered == 0 {
        check_not_colours(&labels)?;
    }
    let typed = numbered | lettered;
    let (count, helpers) = (typed.count_ones() as usize, all ^ typed);
    require!(count > 0, "there is no red robot: mark it `1`, `r` or `X`");
    require!(count <= MAX_REDS, "there are {count} red robots, and the limit is {MAX_REDS}");
    require!(
        helpers.count_ones() as usize <= MAX_HELPERS,
        "the limit is {MAX_HELPERS} robots besides the reds"
    );
    if count > 1 {
        relabel_robots(&mut labels, typed, RED_LABELS);
    }
    relabel_robots(&mut labels, helpers, HELPER_LABELS);
    // With a red labelled `Y`, helpers with colour letters would not read back.
    if count > 1 && check_not_colours(&labels).is_err() {
        relabel_robots(&mut labels, helpers, &HELPER_LABELS[..helpers.count_ones() as usize]);
    }
    let reds = remove_exited_red(typed, get_centre_mask(grid));
    set_bits(typed ^ reds).for_each(|cell| labels[cell] = 0);
    Ok(Lunar { grid, labels, robots: Robots { reds, helpers } })
}

/// The mask of the cells whose label is one of `candidates`.
fn find_cells_with(labels: &Labels, candidates: &[u8]) -> u64 {
    candidates.iter().fold(0, |cells, &label| cells | find_label_u64(labels, label))
}

/// Rejects a mix of colours and other labels, if that makes it ambiguous which robots are red.
fn check_not_colours(labels: &Labels) -> Result<()> {
    // `B` beside `A` is the next letter. Without it, it looks like blue.
    let is_colour = |letter: &u8| labels.contains(letter) && !labels.contains(&(letter - 1));
    let has_colours = b"ROGPB".iter().any(is_colour);
    let repeats_red =
        RED_LABELS.iter().any(|&label| find_label_u64(labels, label).count_ones() > 1);
    if !(is_colour(&b'R') || has_colours && (labels.contains(&b'Y') || repeats_red)) {
        return Ok(());
    }
    let other = labels.iter().find(|&&label| label != 0 && !COLOUR_LETTERS.contains(&label));
    Err(match other {
        None => position_error!("`Y` could be yellow or a red robot: mark red `1`, `r` or `X`"),
        Some(&other) => position_error!(
            "the letters could be colours, with `r` red and `y` yellow, or labels, with `X`, `Y` \
             and `Z` red. `{}` is no colour: number the robots, with `1` for red",
            char::from(other)
        ),
    })
}

/// Gives an unused label of `alphabet` to each robot whose label is repeated or is not from it.
fn relabel_robots(labels: &mut Labels, robots: u64, alphabet: &[u8]) {
    let typed = *labels;
    let mut unused_labels = alphabet.iter().filter(|label| !typed.contains(label));
    for cell in set_bits(robots) {
        if !alphabet.contains(&typed[cell]) || typed[..cell].contains(&typed[cell]) {
            labels[cell] = *unused_labels.next().expect("the limits leave a label for every robot");
        }
    }
}
