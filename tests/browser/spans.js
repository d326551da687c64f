// Ranges and spans: choosing them, seeing that they filter the page, and clearing them.

import assert from "node:assert/strict";
import { goTo } from "./engine.js";
import { isInSight, scope, testReport, textOf } from "./report.js";

for (const width of [1280, 600]) {
  testReport(
    `at ${width} pixels, a span can be seen and cleared from the tables`,
    "shop.html",
    async (page) => {
      await page.getByRole("button", { name: "collection", exact: true }).click();
      await page.reload();
      await page.locator("#markers").scrollIntoViewIfNeeded();
      const chip = page.locator(".chip").last();
      assert.equal(await chip.textContent(), "Span collection");
      assert.ok(await isInSight(chip));
      await chip.click();
      await chip.click();
      assert.equal(await scope(page), "CPU time: 1.00 s in all threads.");
      await goTo(page, "range=0.2-0.5");
      assert.equal(await chip.textContent(), "Range 0.200 s to 0.500 s");
    },
    { viewport: { width, height: 700 } },
  );
}

testReport("the timeline goes on to the run's end", "spans.html", async (page) => {
  assert.equal(await page.locator(".axis span").last().textContent(), "3.5 s");
});

testReport("a span with no sample says so", "spans.html", async (page) => {
  await page.getByRole("button", { name: "blink", exact: true }).click();
  for (const place of ["#warnings", "#functions", "#lines"])
    assert.match(
      await textOf(page, place),
      /No sample passes the thread filter and range\. Clear them .* each 4\.00 ms/,
    );
  assert.doesNotMatch(await page.locator("main").innerText(), /-g/);
});
