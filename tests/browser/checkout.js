// The report of a real run of programs/checkout.c.

import assert from "node:assert/strict";
import { chooseMeasure, firstCells, rows, testReport } from "./report.js";

testReport(
  "the runtime's calls, labels, lines, memory and markers arrive",
  "checkout.html",
  async (page) => {
    const row = async (name) =>
      (await rows(page, "Functions")).find((text) => text.startsWith(`${name}|`));
    assert.match(await row("scan_item"), /\|1,234\|/);
    await page.getByRole("table", { name: "Functions" }).getByText("pay", { exact: true }).click();
    assert.deepEqual(await firstCells(page, "Callers"), ["checkout", "serve"]);
    assert.match(await page.locator("#source [aria-current]").textContent(), /BURN\(0\.3\);/);
    const markers = await rows(page, "Markers");
    assert.match(markers[0], /\|order\|worker\|.*s\|number 7$/);
    assert.match(markers[1], /\|paid\|worker\|–\|in fullStackpaycheckoutserve/);
    await chooseMeasure(page, "Live memory");
    assert.match(await row("pay"), /\|5\.00 MB [^|]*\|1\|/);
  },
);
