//! Converts keywords to the library's requests.

use puzzlebase::{Amount, AnyPosition, AnyTablebase, Error, Export, Result, Scope, Selection};

/// Keywords, with their values as the command would be given them.
pub type Options = Vec<(String, String)>;

/// The position that selects the space, if there is one, and the keywords.
pub type Keywords = (Option<String>, Options);

pub fn borrow_options(options: &Options) -> Vec<(&str, &str)> {
    options.iter().map(|(name, value)| (&**name, &**value)).collect()
}

/// Builds the selection of `stats`, `generate` and `verify`, which take the puzzle's own options
/// and `reachable`.
pub fn build_selection(
    tables: &AnyTablebase,
    (like, options): Keywords,
) -> Result<Selection<AnyPosition>> {
    let (flags, options): (Options, Options) =
        options.into_iter().partition(|(name, _)| name == "reachable");
    let Export { selection, amount, .. } = build_export(tables, (like, flags))?;
    let scope =
        options.iter().fold(Scope::default(), |scope, (name, value)| scope.with(name, value));
    let selection = Selection::new(selection.position().cloned(), scope)?;
    if amount == Amount::Reachable { selection.into_reachable() } else { Ok(selection) }
}

/// Builds an export request. The library's option table parses and checks each keyword.
pub fn build_export(
    tables: &AnyTablebase,
    (like, options): Keywords,
) -> Result<Export<AnyPosition>> {
    let like = like.map(|text| tables.parse(&text)).transpose()?;
    let selection = like.map_or_else(Selection::default, Selection::Like);
    let mut request = Export { selection, ..Export::default() };
    options.iter().try_for_each(|(name, value)| request.set(name, value))?;
    Ok(request)
}

/// Builds an export request. If `positions` is given, it has a row for each instead of a sample.
pub fn build_export_with_positions(
    tables: &AnyTablebase,
    keywords: Keywords,
    positions: Option<Vec<String>>,
) -> Result<Export<AnyPosition>> {
    let parse = |(index, text): (usize, &String)| {
        tables.parse(text).map_err(|cause| Error::Position(format!("item {index}: {cause}")))
    };
    let positions =
        positions.map(|texts| texts.iter().enumerate().map(parse).collect()).transpose()?;
    Ok(Export { positions, ..build_export(tables, keywords)? })
}
