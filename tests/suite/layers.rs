//! Each top-level module of `src` imports only from the layers before it.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. `error` is outside the order: every layer returns its type.
const LAYERS: [&str; 16] = [
    "util", "index", "model", "parse", "search", "table", "solver", "puzzles", "catalog", "game",
    "render", "dataset", "rl", "registry", "server", "cli",
];

/// The layers from this one up may also use the crate's public names, as any program would.
const FIRST_FRONT: &str = "server";

fn get_layer_index(name: &str) -> Option<usize> {
    LAYERS.iter().position(|&layer| layer == name)
}

fn list_rust_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let expand = |path: PathBuf| if path.is_dir() { list_rust_files(&path) } else { vec![path] };
    paths.flat_map(expand).filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// The paths in `source` that `layer` may not use. Comments and unit tests are exempt.
fn find_upward_imports(layer: &str, source: &str) -> Vec<String> {
    let own_index = get_layer_index(layer).unwrap();
    let is_front = Some(own_index) >= get_layer_index(FIRST_FRONT);
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_code = |line: &&str| !line.trim_start().starts_with("//") && !line.contains("#[doc");
    let paths = code.lines().filter(is_code).flat_map(|line| line.split("crate::").skip(1));
    let is_upward = |path: &&str| {
        let module = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
        match get_layer_index(module) {
            Some(index) => index > own_index,
            None => module != "error" && !is_front,
        }
    };
    paths.filter(is_upward).map(|path| format!("crate::{path}")).collect()
}

#[test]
fn no_module_imports_from_a_later_layer() {
    let mut violations = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let directory = entry.unwrap().path();
        if !directory.is_dir() {
            continue;
        }
        let layer = directory.file_name().unwrap().to_str().unwrap();
        assert!(LAYERS.contains(&layer), "src/{layer} is not in LAYERS");
        for file in list_rust_files(&directory).iter().filter(|file| !file.ends_with("tests.rs")) {
            let imports = find_upward_imports(layer, &fs::read_to_string(file).unwrap());
            violations.extend(imports.iter().map(|path| format!("{}: {path}", file.display())));
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn an_upward_import_is_found_directly_or_through_the_crate_root() {
    let source = "use crate::util::bits;\nuse crate::server::Explorer;\nuse crate::AnyPosition;";
    let expected = ["crate::server::Explorer;", "crate::AnyPosition;"];
    assert_eq!(find_upward_imports("puzzles", source), expected);
}
