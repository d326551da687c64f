// The page of `mcount diff --format html`.

import assert from "node:assert/strict";
import { goTo } from "./engine.js";
import { chooseMeasure, firstCells, headings, rows, scope, testReport, textOf } from "./report.js";

/** Each box as "LABEL PERCENT COLOUR". */
function paintedBoxes(page) {
  return page.locator(".box.painted").evaluateAll((found) =>
    found.map((box) => {
      const [red, , blue] = getComputedStyle(box).backgroundColor.match(/\d+/g).map(Number);
      const colour = Math.abs(red - blue) < 20 ? "grey" : red > blue ? "red" : "blue";
      return `${box.ariaLabel} ${Math.round((100 * box.offsetWidth) / box.parentElement.offsetWidth)} ${colour}`;
    }),
  );
}

testReport("the table has old, new and change, largest first", "diff.html", async (page) => {
  assert.equal(await scope(page), "CPU time: 3.00 s → 4.00 s (+1.00 s, +33.5%).");
  assert.deepEqual((await headings(page, "Functions")).slice(2), [
    "Old",
    "New",
    "Change",
    "New total",
    "Total change",
  ]);
  assert.deepEqual(await rows(page, "Functions"), [
    "fresh over the limit|app|–|2.00 s|+2.00 s +66.7%|2.00 s|+2.00 s",
    "gone|app|1.00 s|–|−1.00 s −33.3%|–|−1.00 s",
    "same|app|1.00 s|1.00 s|+4.00 ms +0.1%|2.00 s|+4.00 ms",
  ]);
  await page.getByRole("button", { name: "Show more (2 left)" }).click();
  assert.deepEqual((await firstCells(page, "Functions")).slice(3), ["main", "copy"]);
  assert.deepEqual(await rows(page, "Callers"), ["main|–|2.00 s|+2.00 s"]);
  assert.deepEqual(await page.locator("#verdict p.grew").allTextContents(), [
    "1 function grew by more than 5% of the old total.",
  ]);
  assert.match(await textOf(page, "#verdict"), /failed.*fresh.*The total did not grow/s);
  assert.match(await textOf(page, "#warnings"), /old\.pprof: not recorded: 3 calls/);
});

testReport(
  "the graph has what is new and gone, and greys out chance",
  "diff.html",
  async (page) => {
    assert.deepEqual(await paintedBoxes(page), [
      "main, 3.00 s → 4.00 s (+1.00 s, +33.5%) 100 red",
      "same, 2.00 s → 2.00 s (+4.00 ms, +0.2%) 40 grey",
      "copy, 1.00 s → 1.00 s (no change) 20 grey",
      "fresh, 0 → 2.00 s (+2.00 s, new) 40 red",
      "gone, 1.00 s → 0 (−1.00 s, gone) 20 blue",
    ]);
    await goTo(page, "direction=bottom-up&zoom=gone");
    assert.equal((await paintedBoxes(page))[1], "main, 1.00 s → 0 (−1.00 s, gone) 100 blue");
  },
);

testReport("a comparison has the other measures, and the filters", "diff.html", async (page) => {
  await chooseMeasure(page, "Calls");
  assert.equal((await rows(page, "Functions"))[0], "same|app|100|101|+1 +1.0%");
  assert.match((await paintedBoxes(page))[1], /^same, .* red$/);
  await goTo(page, "focus=^same$&hide=libc");
  assert.match((await rows(page, "Functions"))[0], /^same\|app\|2\.00 s\|2\.00 s\|\+4\.00 ms/);
});

testReport("what failed the gate is outlined, and can be reached", "diff.html", async (page) => {
  assert.deepEqual(await page.locator(".box.over").allTextContents(), ["fresh"]);
  assert.match(await textOf(page, "#legend"), /Over the limit/);
  await goTo(page, "sample=calls&hide=fresh");
  assert.doesNotMatch(await textOf(page, "#legend"), /Over the limit/);
  await page.locator("#verdict button").click();
  assert.equal(await textOf(page, "#detail-title"), "fresh");
});

testReport("the caller that explains a change comes first", "callers.html", async (page) => {
  await goTo(page, "function=hash");
  assert.equal((await headings(page, "Callers")).at(-1), "Change in self");
  assert.deepEqual(await rows(page, "Callers"), [
    "insert|10 ns|60 ns|+50 ns",
    "lookup|100 ns|100 ns|0",
    "erase|30 ns|–|−30 ns",
    "hash|–|–|0",
  ]);
  await goTo(page, "function=lookup");
  assert.deepEqual(await rows(page, "Callers"), ["main|200 ns|1.00 µs|+800 ns"]);
});

testReport("callers that have only calls are compared by those", "callers.html", async (page) => {
  await goTo(page, "function=tiny");
  assert.equal((await headings(page, "Callers")).at(-1), "Change in calls");
  assert.deepEqual(await rows(page, "Callers"), ["insert|1|9|+8", "main|500|500|0"]);
});
