// Makes and renews elements. Text goes in only as text nodes, so a name is never read as markup.

const SVG_TAGS = new Set(["svg", "path", "polygon", "circle", "line", "text"]);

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
    if (typeof value === "function") element.addEventListener(name, value);
    else if (Array.isArray(value)) element.style.setProperty("--paint", `rgb(${value})`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function nodesOf(children) {
  return children.flat().flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
}

/**
 * Makes these the parent's children. An element that looks the same stays, so that a press on it or a half-typed
 * name outlives an update. It keeps its old listeners too: what they depend on must show in its attributes.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function show(parent, ...children) {
  const wanted = nodesOf(children);
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (!(old instanceof Element && old.cloneNode().isEqualNode(node.cloneNode()))) {
      if (!old.isEqualNode(node)) old.replaceWith(node);
    } else if (!old.isEqualNode(node)) {
      if (old instanceof HTMLSelectElement) old.replaceWith(node);
      else show(old, [...node.childNodes]);
    }
  });
}

/**
 * Nothing, if there is no text.
 * @param {string} tagAndClasses
 * @param {string | null | undefined} text
 */
export function line(tagAndClasses, text) {
  return make(tagAndClasses, { hidden: !text }, text);
}
