// Keeps the page from moving under the reader, and one gesture from acting twice.

import { byId, styled } from "./dom.js";
import { wrapRedraws } from "./state.js";

/** What scrolls into view must come to rest below whichever part of the bar is sticky. */
function reserveRoom() {
  const height = Math.max(byId("bar").offsetHeight, byId("chips").offsetHeight);
  styled(document.documentElement, { "--bar-height": `${height}px` });
}

/** The part that the reader is using, or else the one in the middle of the window. */
function partInView() {
  const parts = [...document.querySelectorAll("main > :not([hidden])")];
  const isAbove = (part, y) => part.getBoundingClientRect().top < y;
  const used = parts.find((part) => part.contains(document.activeElement));
  const isSeen = used && isAbove(used, innerHeight) && used.getBoundingClientRect().bottom > 0;
  return isSeen ? used : parts.findLast((part) => isAbove(part, innerHeight / 2));
}

/**
 * Runs `redraw`, and keeps that part where it was though others grow or shrink. While the top of the
 * page is in sight, that stays instead.
 */
function holdStill(redraw) {
  const part = byId("bar").firstElementChild.getBoundingClientRect().top > 0 ? null : partInView();
  const place = () => (part ? part.getBoundingClientRect().top + scrollY : 0);
  const [scrolled, before] = [scrollY, place()];
  redraw();
  const wanted = scrolled + (part?.hidden ? 0 : place() - before);
  // The page may have become too short for that.
  styled(document.body, { "min-height": `${Math.floor(wanted) + innerHeight}px` });
  if (wanted !== scrollY) scrollTo(scrollX, wanted);
}

/** After a click, the same place often means something else, such as hiding the next function. */
function dropRepeat(event) {
  const isRepeat =
    event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (!isRepeat || !event.target.closest("button, #flame, #tracks")) return;
  event.preventDefault();
  event.stopPropagation();
}

export function startSteadying() {
  const observer = new ResizeObserver(reserveRoom);
  observer.observe(byId("bar"));
  observer.observe(byId("chips"));
  wrapRedraws(holdStill);
  addEventListener("click", dropRepeat, { capture: true });
  addEventListener("keydown", dropRepeat, { capture: true });
}
