// The view in the address: reload, links, Back and Forward. These run in both engines.

import assert from "node:assert/strict";
import { goTo, travel } from "./engine.js";

/** All that the reader has chosen, as the controls and the figures show it. */
function seen(page) {
  return page.evaluate(() => {
    const one = (selector) => document.querySelector(selector);
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
    return {
      address: location.hash,
      measure: one("#types :checked").parentElement.textContent,
      thread: one("#threads").selectedOptions[0].textContent.trim(),
      search: one("#search").value,
      markerSearch: one("#marker-search").value,
      isBottomUp: one("#invert").getAttribute("aria-pressed"),
      scope: one("#scope").textContent,
      chips: texts(".chip"),
      boxes: texts(".box"),
      sorted: texts("#functions [aria-sort]"),
      rows: texts("#functions td button"),
      markers: texts("#markers td button"),
      chosen: one("#detail-title").textContent,
      faults: texts("#faults:not([hidden]) li"),
    };
  });
}

async function press(page, selector, ...keys) {
  await page.focus(selector);
  for (const key of keys) await page.keyboard.press(key);
}

async function reloadKeepsEveryChoice(page) {
  await press(page, "#threads", "ArrowDown");
  await press(page, "#tracks", "+", "ArrowLeft");
  await page.click("#legend [aria-label='Hide libc.so.6']");
  await page.click("#invert");
  await page.click(".box[aria-label^='parse']");
  await press(page, "#search", "a");
  await press(page, "#marker-search", "k");
  await press(page, "#functions th button", "Enter");
  await press(page, "#functions td button", "Enter");
  await page.click("#focus");
  const before = await seen(page);
  assert.equal(
    decodeURIComponent(before.address),
    "#process=100&range=0.11875-0.59375&focus-function=main&hide-module=libc.so.6&direction=bottom-up" +
      "&zoom=parse&search=a&function=main&sort=Functions:Function:up&markers=k",
  );
  assert.match(before.scope, /^CPU time: 400 ms in Process 100/);
  assert.deepEqual(before.boxes, ["all", "parse", "main"]);
  await page.reload();
  assert.deepEqual(await seen(page), before);
}

async function backUndoesEachStep(page) {
  const steps = [await seen(page)];
  for (const act of [
    () => page.click(".box[aria-label^='worker']"),
    () => page.click("#types [title=alloc_space]"),
    () => press(page, "#threads", "ArrowDown"),
    () => press(page, "#search", "p", "a", "r"),
  ]) {
    await act();
    steps.push(await seen(page));
  }
  assert.equal(new Set(steps.map(({ address }) => address)).size, 5);
  for (const step of steps.slice(0, -1).reverse()) {
    await travel(page, -1);
    assert.deepEqual(await seen(page), step);
  }
  for (const step of steps.slice(1)) {
    await travel(page, 1);
    assert.deepEqual(await seen(page), step);
  }
}

async function controlsFollowTheFigures(page) {
  await goTo(page, "thread=101");
  await page.click("#types [title=alloc_space]");
  const before = await seen(page);
  assert.deepEqual([before.measure, before.thread], ["Allocated memory", "worker (101)"]);
  assert.match(before.scope, /^Allocated memory: 1\.00 MB in worker/);
  const leaveAndReturn = async () => {
    await page.goto("about:blank");
    await page.goBack();
  };
  await leaveAndReturn();
  assert.deepEqual(await seen(page), before);

  // A browser would put back what these controls showed, whatever the address says.
  for (const comeBack of [leaveAndReturn, () => page.reload()]) {
    await page.click("#types [title=calls]");
    await press(page, "#threads", "End");
    await press(page, "#search", "x");
    await page.evaluate(() => history.replaceState(null, "", "#"));
    await comeBack();
    const { measure, thread, search, scope } = await seen(page);
    assert.deepEqual([measure, thread, search], ["CPU time", "All threads", ""]);
    assert.equal(scope, "CPU time: 1.00 s in all threads.");
  }
}

async function badAddressIsReported(page) {
  const plain = await seen(page);
  for (const [query, fault] of [
    ["sample=nonsense", /^sample=nonsense: this report has only cpu, calls, /],
    ["function=%", /^function=%: this report has no such function/],
    ["function=%3Cimg%20src=x%3E", /^function=<img src=x>: /],
    ["thread=999", /no such thread/],
    ["process=101", /no such process/],
    ["range=0.5-0.2", /within 0-0\.95\.$/],
    ["range=7-9", /within 0-0\.95\.$/],
    ["range=NaN-1e999", /FROM-TO/],
    ["zoom=gone", /no such function/],
    ["focus=(", /not a regular expression/],
    ["hide-function=gone", /no such function/],
    ["hide-module=", /no such module/],
    ["line=shop.c:999", /no such FILE:LINE/],
    ["direction=constructor", /neither/],
    ["sort=Functions", /TABLE:COLUMN/],
    ["sort=Nothing:Self:up", /with one of Functions, /],
    ["__proto__=1", /no such key/],
  ]) {
    await goTo(page, query);
    const now = await seen(page);
    assert.match(now.faults.join("\n"), fault);
    assert.deepEqual({ ...now, address: "", faults: [] }, plain);
  }
  await goTo(page, "sample=calls&thread=gone&zoom=main&zoom=worker");
  const stale = await seen(page);
  assert.deepEqual([stale.measure, stale.faults.length], ["Calls", 1]);
  assert.match(await page.$eval("#flame-remark", (p) => p.textContent), /short of worker/);
  await page.click("#unzoom");
  assert.deepEqual((await seen(page)).faults, []);
}

async function missingSortColumnIsNamed(page) {
  const remark = () => page.$eval("#functions p", (first) => first.textContent);
  await goTo(page, "sort=Functions:Speed:up");
  assert.equal(await remark(), "This table has no column “Speed”, so it is sorted by Self.");
  await goTo(page, "sort=Functions:Total:up");
  assert.equal(await remark(), "");
}

async function hotLineIsInTheAddress(page) {
  const marked = () =>
    page.$$eval("#by-line [aria-current]", (all) => all.map((row) => row.lastChild.textContent));
  await page.click("#types [title=alloc_space]");
  await page.click("#lines tr:nth-child(2) td button");
  assert.deepEqual(await marked(), ["statement(8);", "statement(8);"]);
  assert.match((await seen(page)).address, /&function=parse&line=shop\.c%3A8$/);
  await page.reload();
  assert.deepEqual(await marked(), ["statement(8);", "statement(8);"]);
  await page.click("#functions td button");
  assert.deepEqual(await marked(), ["statement(7);"]);
}

async function sortOutlastsFilters(page) {
  for (const filter of ["thread=101", "range=0.1-0.9", "focus=main", "sample=calls"]) {
    await goTo(page, `sort=Functions:Calls:up&${filter}`);
    assert.match((await seen(page)).sorted[0], /^Calls/);
  }
  await goTo(page, "sort=Callers:CPU+time:up&sample=alloc_space");
  assert.equal(
    await page.$eval("#callers [aria-sort=ascending]", (th) => th.textContent),
    "Allocated memory",
  );
  await goTo(page, "thread=101");
  await page.click("#functions th:last-child button");
  await page.click(".chip");
  assert.deepEqual((await seen(page)).sorted, ["Calls"]);
}

async function anyNameSurvivesTheAddress(page) {
  const { rows } = await seen(page);
  for (const [i, name] of rows.entries()) {
    await press(page, `#functions tr:nth-child(${i + 1}) td button`, "Enter");
    await travel(page, -1);
    await travel(page, 1);
    assert.equal((await seen(page)).chosen, name);
  }
  await press(page, "#functions td button", "Enter");
  await press(page, "#focus", "Enter");
  await page.reload();
  const { chips, rows: left } = await seen(page);
  assert.deepEqual([chips, left], [[`Focus ${rows[0]}`], [rows[0], "main"]]);
  assert.equal(await page.$("img"), null);
}

export function testAddress(testReport) {
  testReport("a reload keeps every choice", "shop.html", reloadKeepsEveryChoice);
  testReport("Back and Forward take one step each", "shop.html", backUndoesEachStep);
  testReport("the controls say what the figures are", "shop.html", controlsFollowTheFigures);
  testReport("a bad or stale address is reported", "shop.html", badAddressIsReported);
  testReport("a column that is not there is named", "shop.html", missingSortColumnIsNamed);
  testReport("a hot line is in the address", "twolines.html", hotLineIsInTheAddress);
  testReport("a sort outlasts the filters", "shop.html", sortOutlastsFilters);
  testReport("any name survives the address", "hostile.html", anyNameSurvivesTheAddress);
}
