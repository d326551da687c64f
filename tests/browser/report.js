// Tests of a report in Chromium, and ways to read the page as its user does.

import { after } from "node:test";
import { launch, load } from "./chromium.js";
import { reportTester } from "./engine.js";

const browser = await launch();
after(() => browser.close());

export const testReport = reportTester(await browser.newPage({ offline: true }), load);

/** The rows of a table, each as its cells' text between bars. */
export function rows(page, name) {
  return page
    .getByRole("table", { name, exact: true })
    .locator("tbody tr")
    .evaluateAll((found) =>
      found.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")),
    );
}

export async function firstCells(page, name) {
  return (await rows(page, name)).map((row) => row.split("|")[0]);
}

/** The flame graph's boxes as "LEVEL NAME PERCENT", by the width that they have on the screen. */
export function boxes(page) {
  return page.getByRole("treeitem").evaluateAll((found) =>
    found.map((box) => {
      const percent = (100 * box.offsetWidth) / box.parentElement.offsetWidth;
      return `${box.ariaLevel} ${box.ariaLabel.replace(/, [^,]*$/, "")} ${Math.round(percent)}`;
    }),
  );
}

export function scope(page) {
  return page.locator("#scope").textContent();
}

/** The filters that can be seen. */
export function chips(page) {
  return page.locator(".chip:visible").allTextContents();
}

export function chooseMeasure(page, title) {
  return page.getByRole("group", { name: "Measure" }).getByText(title, { exact: true }).click();
}

export function headings(page, name) {
  return page.getByRole("table", { name, exact: true }).locator("th").allTextContents();
}

export function textOf(page, selector) {
  return page.locator(selector).textContent();
}

export function chooseFunction(page, name) {
  return page
    .getByRole("table", { name: "Functions" })
    .getByRole("button", { name, exact: true })
    .click();
}

/** Whether all of an element is in the window, and nothing lies over its middle. */
export function isInSight(locator) {
  return locator.evaluate((found) => {
    const { top, bottom, left, right } = found.getBoundingClientRect();
    const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && right <= innerWidth && found.contains(above);
  });
}
