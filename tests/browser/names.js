// Reports with long names, and with names that are alike.

import assert from "node:assert/strict";
import { chips, chooseFunction, firstCells, testReport } from "./report.js";

testReport("a narrow box keeps the function's own name", "names.html", async (page) => {
  assert.deepEqual((await page.locator("#flame .box").allTextContents()).sort(), [
    "all",
    "find",
    "main",
    "std::list<int>::sort",
    "std::set<...>::insert",
  ]);
});

testReport("a box that cuts a name keeps its end", "server.html", async (page) => {
  const ends = await page.locator(".box[aria-label^='http_request']").evaluateAll((found) =>
    found.map((box) => {
      const end = box.lastElementChild;
      const isWhole = end.getBoundingClientRect().right <= box.getBoundingClientRect().right;
      return isWhole && end.textContent.split("_").at(-1);
    }),
  );
  assert.deepEqual(ends, ["headers", "body", "response"]);
});

testReport(
  "long names that are alike can be told apart",
  "alike.html",
  async (page) => {
    const names = (await firstCells(page, "Functions")).slice(0, 3);
    assert.deepEqual(names, [
      "store<...>::find (…apple>::find…)",
      "store<...>::find (…apricot, std::allo…) (…int>::find…)",
      "store<...>::find (…apricot, std::allo…) (…long>::find…)",
    ]);
    for (const name of names) {
      await chooseFunction(page, name);
      await page.locator("#hide").click();
    }
    assert.deepEqual(
      await chips(page),
      names.map((name) => `Hiding ${name}`),
    );
  },
  { viewport: { width: 700, height: 900 } },
);

testReport("a hot line's text is whole", "alike.html", async (page) => {
  const cell = page.locator("#lines td").last();
  assert.match(await cell.innerText(), /^word1 .* word50$/);
  assert.ok(await cell.evaluate((found) => found.scrollWidth <= found.clientWidth));
});

testReport("namesakes in two modules have two names", "filters.html", async (page) => {
  const names = await firstCells(page, "Functions");
  assert.deepEqual(names.filter((name) => name.startsWith("init")).sort(), [
    "init (app)",
    "init (libz.so)",
  ]);
});
