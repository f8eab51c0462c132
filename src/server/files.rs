//! The page's files. They are embedded in the binary, so a request path never reaches the disk.

use crate::registry::api::Response;

/// Expands to `(name, contents)` for each named file of the `page` directory.
macro_rules! embed_files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed_files![
    "api.js",
    "base.css",
    "board.css",
    "board.js",
    "browse.css",
    "browse.js",
    "difficulty.js",
    "distance-panel.js",
    "dom.js",
    "download.js",
    "edit.js",
    "errors.js",
    "explore.js",
    "figures.js",
    "focus.js",
    "format.js",
    "geometry.js",
    "header.js",
    "histogram.js",
    "http-backend.js",
    "icon.svg",
    "index.html",
    "keys.js",
    "main.js",
    "messages.js",
    "move-list.js",
    "phone.css",
    "piece-input.js",
    "position-form.js",
    "progress.js",
    "route.js",
    "sample-panel.js",
    "score.js",
    "session.js",
    "settings.js",
    "solver-controls.js",
    "space-form.js",
    "tasks.js",
    "tool-input.js",
    "types.js",
    "undo-history.js",
    "views.css",
    "worker-backend.js",
    "workspace.js",
];

/// Returns the file that the URL path `path` names. `/` is `index.html`.
pub fn find_file(path: &str) -> Option<Response> {
    let requested_name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == requested_name)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Response::new(content_type, text))
}
