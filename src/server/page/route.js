// Converts between a route and the URL fragment. The fragment is never sent to a server, so it has
// no size limit and needs nothing from a static host.

/** @typedef {Record<string, string | undefined>} Route The fragment's parameters. */

/**
 * @param {string} fragment With its leading `#`.
 * @returns {Route}
 */
export function parseRoute(fragment) {
  return Object.fromEntries(new URLSearchParams(fragment.slice(1)));
}

/**
 * Omits empty parameters, and leaves the punctuation of positions (`/:,;~`) unescaped.
 * @param {Route} route
 */
export function formatRoute(route) {
  const pairs = Object.entries(route).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const encoded = new URLSearchParams(pairs).toString();
  return `#${encoded.replace(/%(2F|3A|2C|3B|7E)/g, decodeURIComponent)}`;
}
