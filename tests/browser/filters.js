// Focus, hide and "My code" on the page, against the command's options on the same profile.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { goTo } from "./engine.js";
import {
  chips,
  chooseFunction,
  firstCells,
  headings,
  isInSight,
  rows,
  testReport,
  textOf,
} from "./report.js";

/** "NAME SELF TOTAL CALLS" for each function. */
function fromCommand(filters) {
  const options = filters.map((words) => `--${words.join("=")}`);
  const json = execFileSync(process.env.MCOUNT, [
    "report",
    "--format=json",
    ...options,
    "filters.pprof",
  ]);
  return JSON.parse(json)
    .functions.map(({ name, self, total, calls }) => `${name} ${self} ${total} ${calls}`)
    .sort();
}

async function fromPage(page) {
  const figures = (await rows(page, "Functions")).map((row) => {
    const [name, , ...cells] = row.split("|");
    return [
      name.replace(/ \(.*/, ""),
      ...cells.slice(0, 3).map((cell) => parseInt(cell) || 0),
    ].join(" ");
  });
  return figures.sort();
}

testReport("the buttons focus and hide, and the chips undo that", "filters.html", async (page) => {
  const all = await fromPage(page);
  await page.getByRole("button", { name: "Hide [profiler]" }).click();
  await chooseFunction(page, "deflate");
  await page.locator("#hide-module").click();
  await chooseFunction(page, "operator[]");
  await page.getByRole("button", { name: "Hide", exact: true }).click();
  const hidden = [
    ["hide", "[profiler]"],
    ["hide", "libz"],
    ["hide", "operator\\[\\]"],
  ];
  assert.deepEqual(await fromPage(page), fromCommand(hidden));
  await chooseFunction(page, "parse");
  await page.getByRole("button", { name: "Focus", exact: true }).click();
  assert.deepEqual(await fromPage(page), fromCommand([["focus", "^parse$"], ...hidden]));
  assert.equal((await headings(page, "Functions")).at(-1), "Calls");
  assert.deepEqual(await chips(page), [
    "Focus parse",
    "Hiding [profiler]",
    "Hiding module libz.so",
    "Hiding operator[]",
  ]);
  for (let left = 4; left > 0; left--) await page.locator(".chip").first().click();
  assert.deepEqual(await fromPage(page), all);
});

testReport("the button for one's own code is kept in the address", "filters.html", async (page) => {
  const all = await fromPage(page);
  const button = page.getByRole("button", { name: "My code" });
  await button.click();
  assert.deepEqual(await fromPage(page), fromCommand([["mine"]]));
  assert.notDeepEqual(await fromPage(page), all);
  assert.equal(new URL(page.url()).hash, "#code=mine");
  await page.locator(".chip").click();
  assert.deepEqual(await fromPage(page), all);
  await goTo(page, "code=mine");
  assert.equal(await button.getAttribute("aria-pressed"), "true");
});

testReport("a comparison hides the system's code on both sides", "diff.html", async (page) => {
  await goTo(page, "search=copy");
  assert.deepEqual(await firstCells(page, "Functions"), ["copy"]);
  await page.getByRole("button", { name: "My code" }).click();
  assert.deepEqual(await firstCells(page, "Functions"), []);
});

testReport("a function is not taken for its program or namesake", "app.html", async (page) => {
  const names = async () => (await firstCells(page, "Functions")).sort();
  await chooseFunction(page, "app (app)");
  await page.locator("#focus").click();
  assert.deepEqual(await names(), ["app (app)", "main"]);
  await page.locator(".chip").click();
  await page.locator("#hide").click();
  await page.reload();
  assert.deepEqual(await names(), ["app (libz.so)", "main", "other"]);
  await goTo(page, "function=main");
  await page.getByRole("button", { name: "Hide module app" }).click();
  assert.deepEqual(await names(), ["[hidden]", "app (libz.so)"]);
});

testReport("a pattern can be typed", "filters.html", async (page) => {
  const field = page.getByLabel("Pattern for");
  await field.fill(" ^pa(rse|ck ");
  await field.press("Enter");
  assert.match(await field.evaluate((input) => input.validationMessage), /not a regular/);
  assert.deepEqual(await chips(page), []);
  await field.fill(" ^pa(rse|ck)$ ");
  await field.press("Enter");
  await field.fill("map\\.h");
  await page.getByRole("button", { name: "Hide the pattern" }).click();
  assert.deepEqual(await chips(page), ["Focus pattern ^pa(rse|ck)$", "Hiding pattern map\\.h"]);
  assert.deepEqual(
    await fromPage(page),
    fromCommand([
      ["focus", "^pa(rse|ck)$"],
      ["hide", "map\\.h"],
    ]),
  );
});

testReport("the search has a chip where its field scrolls away", "filters.html", async (page) => {
  await goTo(page, "search=pa");
  assert.deepEqual(await chips(page), []);
  await page.setViewportSize({ width: 700, height: 500 });
  await page.locator("#source").scrollIntoViewIfNeeded();
  assert.ok(await isInSight(page.locator(".chip")));
  await page.getByRole("button", { name: "Clear search pa" }).click();
  assert.equal(await page.locator("#search").inputValue(), "");
});

testReport("a pattern that matches nothing is named", "filters.html", async (page) => {
  await goTo(page, "focus=Parse");
  assert.match(
    await textOf(page, "#warnings"),
    /No sample passes the focus.*Parse: no function, file/,
  );
  assert.deepEqual(await firstCells(page, "Functions"), []);
});
