// What can be read, at several sizes of window. These run in both engines.

import assert from "node:assert/strict";
import { frames } from "./engine.js";

/** The names, places and percentages of the tables that are hidden or cut short. */
function unreadable(page) {
  return page.$$eval(
    "td.name button, td.place span, #lines td.wrapped:not(:empty), .percent:not(:empty)",
    (found) =>
      found
        .filter((part) => {
          const { right, width } = part.getBoundingClientRect();
          const isCut = part.scrollWidth > part.clientWidth + 1;
          return (
            width === 0 || isCut || right > part.closest(".card").getBoundingClientRect().right
          );
        })
        .map((part) => part.textContent),
  );
}

function isInWindow(page, selector) {
  return page.$eval(selector, (found) => {
    const { top, bottom } = found.getBoundingClientRect();
    return (
      top >= document.querySelector("#bar").getBoundingClientRect().bottom && bottom <= innerHeight
    );
  });
}

/** Clicks on what is at the window's lower edge, as a reader who has scrolled just that far. */
async function clickAtTheFold(page, selector) {
  const { x, y } = await page.$eval(selector, (found) => {
    found.scrollIntoView({ block: "end" });
    const { left, top } = found.getBoundingClientRect();
    return { x: left + 8, y: top + 8 };
  });
  await page.mouse.click(x, y);
}

async function namesAreWholeAndChoicesSeen(page) {
  assert.deepEqual(await unreadable(page), []);
  const names = await page.$$eval("#functions td button", (all) => all.map((e) => e.textContent));
  assert.equal(new Set(names).size, 8);
  assert.ok(
    names.includes("step (request_parser.c)") && names.includes("step (response_writer.c)"),
  );

  await clickAtTheFold(page, "#functions tr:nth-child(2) td button");
  assert.equal(await page.$eval("#detail-title", (title) => title.textContent), names[1]);
  assert.ok(await isInWindow(page, "#detail-title"));
  assert.ok(await isInWindow(page, "#detail-figures"));
  await clickAtTheFold(page, "#lines td button");
  assert.ok(await isInWindow(page, "#source [aria-current]"));
}

async function escapeGoesBackOneZoom(page) {
  const address = () => page.evaluate(() => location.hash.replace(/&?function=.*/, ""));
  await page.click(".box[aria-label^='main']");
  await page.click(".box[aria-label^='walk'][aria-level='5']");
  await page.keyboard.press("Escape");
  assert.equal(await address(), "#zoom=main");
  await page.keyboard.press("Escape");
  assert.equal(await address(), "#");
}

async function tooltipGoesWithScrolling(page) {
  const isShown = () => page.$eval("#tooltip", (tooltip) => !tooltip.hidden);
  await page.$eval("#flame", (graph) => graph.focus({ preventScroll: true }));
  await page.keyboard.press("ArrowDown");
  await frames(page);
  assert.ok(await page.evaluate(() => scrollY > 0), "the key must have scrolled its box into view");
  assert.ok(await isShown());
  await page.evaluate(() => scrollBy(0, 40));
  await frames(page);
  assert.ok(!(await isShown()));
}

export function testReading(testReport) {
  for (const width of [1280, 1100, 700]) {
    const title = `at ${width} pixels, names are whole and a choice can be seen`;
    testReport(title, "server.html", namesAreWholeAndChoicesSeen, {
      viewport: { width, height: 700 },
    });
  }
  testReport("Esc goes back one zoom", "shop.html", escapeGoesBackOneZoom);
  testReport("a tooltip goes when its box scrolls away", "shop.html", tooltipGoesWithScrolling, {
    viewport: { width: 1280, height: 400 },
  });
}
