// Creates DOM elements. A string child always becomes a text node, so user input is never markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Sets attributes and children. `true` is an empty attribute; `false`, `null` and `undefined` are
 * omitted.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function initialiseElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  setChildren(element, ...children);
  return element;
}

/** @param {string} id The id of an element of index.html. */
export function getElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces an element's children. Falsy children are omitted.
 * @param {Element} element
 * @param {Child[]} children
 */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createHtml(tag, attributes = {}, ...children) {
  return initialiseElement(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createSvg(tag, attributes = {}, ...children) {
  return initialiseElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function createButton(attributes, onClick, ...children) {
  const element = createHtml("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Returns `control` with `label` above it.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function createField(label, control) {
  return createHtml("label", { class: "field" }, createHtml("span", {}, label), control);
}

/**
 * @param {Attributes} attributes
 * @param {string[][]} options The value and the text of each option.
 */
export function createSelect(attributes, options) {
  const elements = options.map(([value, text]) => createHtml("option", { value }, text));
  return createHtml("select", attributes, ...elements);
}

/**
 * Returns a checkbox or a switch with `label` beside it.
 * @param {string} label
 * @param {HTMLInputElement} input
 * @param {string} [tooltip]
 */
export function createCheckbox(label, input, tooltip) {
  return createHtml("label", { class: "checkbox", title: tooltip }, input, label);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function createCard(title, ...children) {
  return createHtml(
    "section",
    { class: "card", "aria-label": title },
    createHtml("h2", {}, title),
    ...children,
  );
}

/** SVG path data, in a 24 by 24 box. */
const ICONS = {
  restart: "M6 5v14M19 5l-9 7 9 7z",
  undo: "M9 14l-5-5 5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  hint: "M9 18h6M10 21.5h4M9 15c0-2-3-3-3-6.5a6 6 0 0 1 12 0c0 3.5-3 4.5-3 6.5z",
  step: "M18 5v14M5 5l9 7-9 7z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 3v12M7 10l5 5 5-5M4 20h16",
  hardest: "M2 20l7-14 4 8 3-4 6 10z",
  best: "M5 12.5l5 5 9-10",
  free: "M6 9h12M6 15h12",
  wasteful: "M6 12h12",
  losing: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  hopeless: "M12 12h.01",
};

/** @param {keyof typeof ICONS} name */
export function createIconPath(name) {
  return createSvg("path", { d: ICONS[name] });
}

/** @param {keyof typeof ICONS} name */
export function createIcon(name) {
  return createSvg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    createIconPath(name),
  );
}
