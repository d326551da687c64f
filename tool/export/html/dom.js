// Making elements. Strings only ever become text nodes, so nothing in a profile can become markup.

export function byId(id) {
  return document.getElementById(id);
}

/** An attribute that is false, null or undefined is left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

/** The content security policy forbids the style attribute, but allows setProperty(). */
export function styled(target, properties) {
  for (const [name, value] of Object.entries(properties)) target.style.setProperty(name, value);
  return target;
}

/** A name as text that wraps between its words, if it has to. */
export function wrappable(name) {
  return name
    .split(/(?<=[^_]_|::)(?=[^_])/)
    .flatMap((word, i) => (i ? [element("wbr"), word] : [word]));
}

/** Fills a description list from [term, value] pairs. */
export function fillFigures(list, figures) {
  list.replaceChildren(
    ...figures.map(([term, value]) =>
      element("div", {}, element("dt", {}, term), element("dd", {}, value)),
    ),
  );
}

/** Takes an element or its id, and returns the element. */
export function onClick(target, action) {
  const found = typeof target === "string" ? byId(target) : target;
  found.addEventListener("click", action);
  return found;
}

/** Runs `actions[event.key]`, and leaves the browser's own shortcuts alone. */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key))
      return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** Scrolls a card into view, unless its upper part is there to be read. */
export function reveal(card) {
  const { top, height } = card.getBoundingClientRect();
  const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  if (top < covered || top + Math.min(height, innerHeight / 3) > innerHeight)
    card.scrollIntoView({ block: "nearest" });
}

export function onWidthChange(target, action) {
  let width = target.clientWidth;
  new ResizeObserver(() => {
    if (target.clientWidth === width) return;
    width = target.clientWidth;
    requestAnimationFrame(action);
  }).observe(target);
}
