// Keeps the page from moving under the reader, and one gesture from acting twice.

import { byId, styled } from "./dom.js";
import { wrapRedraws } from "./state.js";

/** Of whichever part of the bar is sticky. */
function barHeight() {
  return Math.max(byId("bar").offsetHeight, byId("chips").offsetHeight);
}

/** What scrolls into view must come to rest below the bar. */
function reserveRoom() {
  styled(document.documentElement, { "--bar-height": `${barHeight()}px` });
}

/** The part that the reader is using, or else the one a third of the way down the window. */
function partInView() {
  const parts = [...document.querySelectorAll("main > :not([hidden])")];
  const isAbove = (part, y) => part.getBoundingClientRect().top < y;
  const used = parts.find((part) => part.contains(document.activeElement));
  const isSeen = used && isAbove(used, innerHeight) && used.getBoundingClientRect().bottom > 0;
  return isSeen ? used : parts.findLast((part) => isAbove(part, innerHeight / 3));
}

/**
 * Runs `redraw`, and keeps that part where it was though others grow or shrink. If it shrinks itself,
 * it stays in sight. While the top of the page is in sight, that stays instead.
 */
function holdStill(redraw) {
  const isAtTop = byId("bar").firstElementChild.getBoundingClientRect().top > 0;
  const part = isAtTop ? null : partInView();
  const before = part?.getBoundingClientRect();
  redraw();
  if (!part || part.hidden) return;
  const after = part.getBoundingClientRect();
  const isLost = after.height < before.height && before.top + after.height < innerHeight / 3;
  const top = isLost ? Math.max(before.top, barHeight()) : before.top;
  const wanted = scrollY + after.top - top;
  // The page may have become too short for that.
  styled(document.body, { "min-height": `${Math.floor(wanted) + innerHeight}px` });
  if (wanted !== scrollY) scrollTo(scrollX, wanted);
}

/** After a click, the same place often means something else, such as hiding the next function. */
function dropRepeat(event) {
  const isRepeat =
    event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (!isRepeat || !event.target.closest("button:not(th *), #flame, #tracks")) return;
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
