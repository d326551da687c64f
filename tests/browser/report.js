// Tests of a report, and ways to read the page as its user does.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** Runs `body(page)` on a fresh page, which must have no problem before or after. */
export function testReport(title, file, body, options) {
  test(title, async () => {
    const { page, problems } = await open(browser, file, options);
    assert.deepEqual(problems, []);
    await body(page);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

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

export function chooseMeasure(page, title) {
  return page.getByRole("group", { name: "Measure" }).getByText(title, { exact: true }).click();
}
