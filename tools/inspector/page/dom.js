// Building and updating elements. Text only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | null | undefined | false | {length: number, [i: number]: Child}} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @param {ParentNode} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (!child) return;
  if (child instanceof Node || typeof child === "string") parent.append(child);
  else for (const one of Array.from(child)) append(parent, one);
}

/**
 * @param {string} selector A tag and its classes, such as "span.name".
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  append(element, children);
  return element;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchElement(old, fresh) {
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  // An input follows the machine if it was given a value, except while someone types in it.
  if (old instanceof HTMLInputElement && old.hasAttribute("value")) {
    old.checked = old.defaultChecked;
    if (old !== document.activeElement) old.value = old.defaultValue;
  }
  const chosen = fresh instanceof HTMLSelectElement ? fresh.selectedIndex : 0;
  patchChildren(old, fresh);
  if (old instanceof HTMLSelectElement && old.selectedIndex !== chosen) old.selectedIndex = chosen;
}

/**
 * @param {Element} parent
 * @param {ParentNode} fresh
 */
function patchChildren(parent, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) patchElement(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * Makes `parent` hold `children`. Its elements are kept, so that a click or the focus survives the
 * frames of a running game.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const fresh = document.createDocumentFragment();
  append(fresh, children);
  patchChildren(parent, fresh);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Calls `listener` for each event of this type inside an element that has the attribute data-NAME.
 * @param {string} type
 * @param {string} name
 * @param {(value: string, element: HTMLElement, event: Event) => void} listener
 */
export function delegate(type, name, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
    if (element instanceof HTMLElement) listener(element.dataset[name] ?? "", element, event);
  });
}
