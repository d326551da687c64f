// Reports from the keyboard alone, in both themes, and on a narrow screen.

import assert from "node:assert/strict";
import axe from "axe-core";
import { goTo } from "./engine.js";
import { boxes, firstCells, scope, testReport } from "./report.js";

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

testReport("the controls and the timeline follow the keyboard", "shop.html", async (page) => {
  await press(page, "Tab", "ArrowRight", "ArrowRight");
  assert.match(await scope(page), /^Allocated memory: 4\.00 MB/);
  await press(page, "ArrowLeft", "ArrowLeft", "Tab", "ArrowDown", "ArrowDown");
  assert.match(await scope(page), /^CPU time: 600 ms in main/);
  await press(page, "Home", "/", "t", "i");
  assert.deepEqual(await firstCells(page, "Functions"), ["tiny"]);
  await press(page, "Escape");
  await tabTo(page, "#tracks");
  await press(page, "+", "ArrowRight", "ArrowRight");
  assert.match(await scope(page), /^CPU time: 550 ms in all threads, from 0\.475 s to 0\.950 s/);
  await press(page, "Escape");
  assert.match(await scope(page), /^CPU time: 1\.00 s/);
});

testReport("the flame graph and the tables follow the keyboard", "shop.html", async (page) => {
  const chosen = () => page.locator("#detail-title").textContent();
  await tabTo(page, "#flame");
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight");
  assert.equal(
    await page.getByRole("treeitem", { selected: true }).getAttribute("aria-label"),
    "walk, 250 ms (25.0%)",
  );
  await press(page, "Enter");
  assert.deepEqual((await boxes(page)).slice(2), ["3 walk 100", "4 walk 80", "5 walk 80"]);
  assert.equal(await chosen(), "walk");
  await press(page, "Escape");
  assert.equal((await boxes(page)).length, 11);
  await tabTo(page, "#functions td button");
  await press(page, "End", "Enter");
  assert.equal(await chosen(), "tiny");
  await tabTo(page, "#callers td button");
  await press(page, "Enter");
  assert.equal(await chosen(), "main");
});

testReport("the keyboard reaches boxes and rows that were not drawn", "wide.html", async (page) => {
  assert.deepEqual(await boxes(page), ["1 all 100", "2 main 100"]);
  await tabTo(page, "#flame");
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.deepEqual(await boxes(page), ["1 all 100", "2 main 100", "3 f1999 100"]);
  await tabTo(page, "#functions td button");
  await press(page, "End", "ArrowDown", "Enter");
  assert.equal(await page.locator("#detail-title").textContent(), "f1900");
});

for (const [file, address, colorScheme, width] of [
  ["shop.html", "", "light", 1280],
  ["shop.html", "range=0.1-0.9&hide=libc&sample=none", "dark", 1280],
  ["shop.html", "thread=101&focus=parse", "light", 360],
  ["diff.html", "", "light", 360],
  ["diff.html", "", "dark", 1280],
]) {
  const options = { colorScheme, viewport: { width, height: 900 } };
  testReport(
    `${file}#${address}, ${colorScheme} at ${width} pixels, passes axe and fits`,
    file,
    async (page) => {
      await goTo(page, address);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const red = await page.evaluate(
        () => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0],
      );
      assert.equal(red < 128, colorScheme === "dark");
    },
    options,
  );
}
