// The page says what the text report says, and nothing that is untrue.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { goTo } from "./engine.js";
import { firstCells, headings, rows, testReport, textOf } from "./report.js";

/** Each line of a file of the text report's remarks must be on the page. */
async function assertSays(page, file) {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const text = (await page.locator("main").innerText()).toLowerCase();
  for (const line of lines) {
    assert.ok(line && text.includes(line.replace(/^mcount: /, "").toLowerCase()), line);
  }
}

testReport("a short run gets the text report's advice", "short.html", async (page) => {
  await assertSays(page, "short.txt");
  assert.doesNotMatch(await page.locator("main").innerText(), /-g\b/);
});

testReport("so does a run with no allocations", "doubtful.html", async (page) => {
  await assertSays(page, "doubtful.txt");
  await goTo(page, "sample=alloc_space");
  await assertSays(page, "unallocated.txt");
  assert.doesNotMatch(await page.locator("main").innerText(), /-g\b/);
});

testReport("-g is advised to a program that lacks it", "plain.html", async (page) => {
  assert.match(
    await textOf(page, "#lineless"),
    /\(100%\) with no line, in plain\. Compile with -g/,
  );
});

testReport("a warning from reading the files is on the page", "unnamed.html", async (page) => {
  await assertSays(page, "unnamed.txt");
  assert.doesNotMatch(await page.locator("main").innerText(), /-g\b/);
});

testReport("time of no process is not counted as a process", "killed.html", async (page) => {
  assert.match(await textOf(page, "#subtitle"), /1 thread$/);
  assert.doesNotMatch(await textOf(page, "#subtitle"), /processes/);
  assert.ok(await page.locator("#threads").isHidden());
});

testReport("the end of a killed run does not pass for idle", "killed.html", async (page) => {
  assert.match(await textOf(page, "#tracks-remark"), /^500 ms \(25\.0%\) .* may not be idle\.$/);
  await goTo(page, "range=1.6-2");
  assert.match(await textOf(page, "#functions"), /500 ms \(25\.0%\) .* may belong here\.$/);
});

testReport("a range says when the figures do not follow it", "killed.html", async (page) => {
  await goTo(page, "range=0-1");
  assert.equal(await textOf(page, ".chip"), "Range 0.00 s to 1.00 s");
  await goTo(page, "range=0-1&sample=calls");
  assert.match(await textOf(page, ".chip"), /the figures cover the whole run/);
});

testReport("the filters of the export are named", "filtered.html", async (page) => {
  assert.match(await textOf(page, "#subtitle"), /filtered by --thread worker --focus parse$/);
  assert.match(await textOf(page, "#remarks"), /The filters keep 25\.0% of 1\.00 s/);
  await goTo(page, "sample=calls");
  assert.equal(await textOf(page, "#functions"), "Nothing passed --thread worker --focus parse.");
});

testReport(
  "a gmon.out has no totals, and its unchanged source no mark",
  "gmon.html",
  async (page) => {
    assert.deepEqual(await headings(page, "Functions"), [
      "Function",
      "Module",
      "Self",
      "Calls",
      "Per call",
    ]);
    assert.match((await rows(page, "Hot lines"))[0], /\|leaf\|tiny\.c:1\|void leaf/);
    assert.doesNotMatch(await page.locator("main").innerText(), /Total|changed/);
    await goTo(page, "function=main");
    assert.deepEqual(await rows(page, "Callees"), ["leaf|1"]);
    assert.doesNotMatch(await page.locator("main").innerText(), /Total/);
  },
);

testReport("a source that was edited after a gmon.out is marked", "edited.html", async (page) => {
  assert.match((await rows(page, "Hot lines"))[0], /\|leaf\|tiny\.c:1 \(changed\)\|/);
  assert.match(await textOf(page, "#source"), /tiny\.c \(changed since/);
});

testReport("in a sum, each source is judged by its own run", "sum.html", async (page) => {
  const places = (await rows(page, "Hot lines")).map((row) => row.split("|")[2]);
  assert.deepEqual(places.sort(), ["first.c:1 (changed)", "second.c:1"]);
});

for (const file of ["sum.html", "merged.html"]) {
  testReport(`${file} leaves out the time between its runs`, file, async (page) => {
    assert.match(await textOf(page, "#subtitle"), / 4\.00 s by the clock ·/);
    assert.equal(await page.locator(".axis span").last().textContent(), "3.5 s");
    assert.equal(await page.locator(".seams div").count(), 1);
    await goTo(page, "range=2.1-4");
    assert.deepEqual(await firstCells(page, "Functions"), ["second"]);
  });
}

testReport("counts agree with the rows under them", "shop.html", async (page) => {
  assert.equal(
    await textOf(page, "#lineless"),
    "Left out: 200 ms (20.0%) with no line, in libc.so.6, [GC].",
  );
  await goTo(page, "search=tiny");
  assert.deepEqual(await firstCells(page, "Functions"), ["tiny"]);
  assert.match(await textOf(page, "#matches"), /^1 function,/);
  await goTo(page, "thread=worker&function=parse");
  assert.match(await textOf(page, "#detail-figures"), /Calls \(unfiltered\)1,234,600$/);
  assert.deepEqual(await rows(page, "Callers"), [
    "checkout|–|250 ms 71.4%",
    "main|1,234,567|–",
    "worker|33|–",
  ]);
  await goTo(page, "function=main");
  assert.match(await textOf(page, "#other-callers"), /^1 call from a caller that is unknown/);
});

testReport("the page opens on what has the weight", "script.html", async (page) => {
  assert.equal(await textOf(page, "#detail-title"), "spin (orders.lua:3)");
  await goTo(page, "sample=alloc_space");
  assert.equal(await textOf(page, "#detail-title"), "luaM_malloc");
});
