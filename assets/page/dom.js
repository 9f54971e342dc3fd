// Makes and renews elements. Text goes in only as text nodes, so a name is never read as markup.

const SVG_TAGS = new Set(["svg", "path", "polygon", "circle", "line", "text"]);
const IDENTITY = ["class", "name", "type", "data-key", "data-does"];
const NOT_OURS = ["aria-disabled", "open"]; // arming.js and the browser set these
const FOCUSABLE = "button, select, input";

/** @typedef {Record<string, string | number | boolean | null | undefined | Rgb | ((event: Event) => void)>} Traits */

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A function among the traits is a listener, and a colour becomes the element's `--paint`.
 * @param {string} tagAndClasses such as "p.quiet"
 * @param {Traits} traits
 * @param {...(Child | Child[])} children
 */
export function make(tagAndClasses, traits = {}, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") listen(element, name, value);
    else if (Array.isArray(value)) element.style.setProperty("--paint", `rgb(${value})`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @type {WeakMap<EventTarget, Record<string, (event: Event) => void>>} */
const listeners = new WeakMap();

/** @param {Event} event */
function passOn(event) {
  if (event.currentTarget) listeners.get(event.currentTarget)?.[event.type]?.(event);
}

/** @type {(element: Element, type: string, listener: (event: Event) => void) => void} */
function listen(element, type, listener) {
  listeners.set(element, { ...listeners.get(element), [type]: listener });
  element.addEventListener(type, passOn);
}

/** @param {(Child | Child[])[]} children */
function nodesOf(children) {
  return children.flat().flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
}

/**
 * Makes these the parent's children. An element that is the same thing stays, and takes on the new one's attributes and
 * listeners, so that its focus, a press on it or a half-typed name outlives an update.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function show(parent, ...children) {
  const focused = document.activeElement;
  renewChildren(parent, nodesOf(children));
  if (focused && !focused.isConnected) successorOf(focused, parent)?.focus({ preventScroll: true });
}

/** @type {(parent: Element, wanted: Node[]) => void} */
function renewChildren(parent, wanted) {
  const olds = [...parent.childNodes];
  for (const node of wanted) {
    const index = olds.findIndex((old) => isSameThing(old, node));
    const skipped = olds.slice(0, Math.max(index, 0));
    if (index < 0 || skipped.some((old) => old.contains(document.activeElement))) {
      parent.insertBefore(node, olds[0] ?? null);
      if (index >= 0 && olds[index] === node) olds.splice(index, 1);
    } else {
      for (const old of skipped) old.remove();
      renew(olds[index], node);
      olds.splice(0, index + 1);
    }
  }
  for (const old of olds) old.remove();
}

/** @type {(old: Node, node: Node) => boolean} */
function isSameThing(old, node) {
  if (!(old instanceof Element && node instanceof Element)) return old.nodeName === node.nodeName;
  if (old.matches("canvas, img")) return old.isEqualNode(node); // what it shows is not in its children
  return old.tagName === node.tagName && IDENTITY.every((name) => old.getAttribute(name) === node.getAttribute(name));
}

/** @type {(old: Node, node: Node) => void} */
function renew(old, node) {
  if (old === node) return;
  if (!(old instanceof Element && node instanceof Element)) {
    if (old.nodeValue !== node.nodeValue) old.parentNode?.replaceChild(node, old);
    return;
  }
  const [before, value] = [givenValue(old), givenValue(node)];
  renewAttributes(old, node);
  listeners.delete(old);
  for (const [type, listener] of Object.entries(listeners.get(node) ?? {})) listen(old, type, listener);
  renewChildren(old, [...node.childNodes]);
  // While someone is choosing, an update that says nothing new must not take their choice back.
  const overrules = value !== before || old !== document.activeElement;
  const isField = old instanceof HTMLSelectElement || old instanceof HTMLInputElement;
  if (isField && typeof value === "string" && overrules && old.value !== value) old.value = value;
}

/** @param {Element} field */
function givenValue(field) {
  return (field instanceof HTMLSelectElement ? field.querySelector("[selected]") : field)?.getAttribute("value");
}

/** @type {(old: Element, node: Element) => void} */
function renewAttributes(old, node) {
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (value === old.getAttribute(name) || NOT_OURS.includes(name)) continue;
    if (value === null) old.removeAttribute(name);
    // The page's policy forbids a style to be set as an attribute.
    else if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
}

/**
 * The same control elsewhere; or a switch that now does the opposite.
 * @type {(gone: Element, parent: Element) => HTMLElement | undefined}
 */
function successorOf(gone, parent) {
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(FOCUSABLE)]);
  const isSwitch = gone.hasAttribute("aria-pressed");
  const alike = controls.filter((each) => each.tagName === gone.tagName && each.textContent === gone.textContent);
  return alike.find((each) => isSameThing(each, gone)) ?? (isSwitch && alike.length === 1 ? alike[0] : undefined);
}

/**
 * Nothing, if there is no text.
 * @param {string} tagAndClasses
 * @param {string | null | undefined} text
 */
export function line(tagAndClasses, text) {
  return make(tagAndClasses, { hidden: !text }, text);
}
