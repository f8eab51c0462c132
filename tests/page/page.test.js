// All the Chromium tests share one back end and one browser, so the server builds each table once.

import "./explore.js";
import "./edit.js";
import "./browse.js";
import "./state.js";
import "./focus.js";
import "./errors.js";
import "./layout.js";
