// Focus, hide and "My code" on the page, against the command's options on the same profile.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { goTo } from "./engine.js";
import { chooseFunction, firstCells, headings, rows, testReport, textOf } from "./report.js";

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
  const chips = await page.locator(".chip").allTextContents();
  assert.deepEqual(chips, [
    "Focus parse",
    "Hiding [profiler]",
    "Hiding libz.so",
    "Hiding operator[]",
  ]);
  for (let left = chips.length; left > 0; left--) await page.locator(".chip").first().click();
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

testReport("a pattern that matches nothing is named", "filters.html", async (page) => {
  await goTo(page, "focus=Parse");
  assert.match(
    await textOf(page, "#warnings"),
    /No sample passes the focus.*Parse: no function, file/,
  );
  assert.deepEqual(await firstCells(page, "Functions"), []);
});
