// Elements are changed in place, never rebuilt, so that focus and animations outlive a render.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** A screen reader repeats a live region that is set to the same text. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * The children of `parent`, added or removed until there are `count`.
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {number} count
 */
export function children(parent, tag, count) {
  if (parent.firstElementChild?.localName !== tag) parent.replaceChildren();
  while (parent.childElementCount < count) parent.append(document.createElement(tag));
  while (parent.childElementCount > count) parent.lastElementChild?.remove();
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/**
 * A child of `parent` for each key. An element keeps its key, so the focus follows it.
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string[]} keys
 */
export function keyedChildren(parent, tag, keys) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const old = new Map(all(":scope > *", parent).map((child) => [child.dataset.key, child]));
  for (const [key, child] of old) if (!keys.includes(key ?? "")) child.remove();
  const placed = keys.map((key, place) => {
    const child = old.get(key) ?? document.createElement(tag);
    child.dataset.key = key;
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place]);
    return child;
  });
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  return placed;
}

/** @param {string} selector @param {ParentNode} [within] */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** The child of this class, which is made the first time. @param {HTMLElement} parent @param {string} name */
export function part(parent, name) {
  const [found] = all(`:scope > .${name}`, parent);
  if (found) return found;
  return parent.appendChild(Object.assign(document.createElement("span"), { className: name }));
}

/** @param {Element} element @param {Record<string, string | boolean>} attributes Without `aria-`. */
export function setAria(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(`aria-${name}`, String(value));
  }
}

/** @param {string} id Of a form. @param {() => unknown} action */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * A screen's keys, wherever the focus is, unless a dialog has it.
 * @param {string} id Of the screen.
 * @param {(key: string) => unknown} action Gives false for a key that it has no use for.
 */
export function onKey(id, action) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (byId(id).hidden || all("dialog[open]").length) return;
    if (action(event.key) !== false) event.preventDefault();
  });
}

/** @param {string} selector @param {(data: DOMStringMap, event: MouseEvent) => unknown} action */
export function onTap(selector, action) {
  document.addEventListener("click", (event) => {
    // The path, since an earlier action may have redrawn what was tapped.
    const tapped = event.composedPath().find((at) => at instanceof Element && at.matches(selector));
    if (tapped instanceof HTMLElement) action(tapped.dataset, event);
  });
}
