// Formats numbers and API messages for display.

/** @typedef {{name: string, singular: string}} Unit `name` is the plural. */

/** @param {number} number */
export function formatNumber(number) {
  return number.toLocaleString("en");
}

/**
 * Returns, for example, "1 slide" or "81 moves".
 * @param {number} count
 * @param {Unit} unit
 */
export function formatCount(count, unit) {
  return `${formatNumber(count)} ${count === 1 ? unit.singular : unit.name}`;
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Converts an API message to a sentence. The API puts parameter names and values in backticks:
 * a parameter becomes the label of its form field, and anything else is put in quotation marks.
 * @param {string} message
 * @param {Map<string, string>} fieldLabels By parameter name.
 */
export function formatSentence(message, fieldLabels = new Map()) {
  const text = message.replace(/`([^`]*)`/g, (_, quoted) => {
    const [name, ...value] = quoted.split("=");
    const label = fieldLabels.get(name);
    if (!label) return `“${quoted}”`;
    return value.length > 0 ? `“${label}” (${value.join("=")})` : `“${label}”`;
  });
  return capitalise(text) + (/[.:?]$/.test(text) ? "" : ".");
}
