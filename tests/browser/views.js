// The figures in each view of shop.html, which is made from fixtures/shop.profile.

import assert from "node:assert/strict";
import { boxes, chooseMeasure, firstCells, rows, scope, testReport } from "./report.js";

const shop = (title, body) => testReport(title, "shop.html", body);

shop("the summary has the totals and the losses", async (page) => {
  assert.equal(await page.title(), "shop · mcount report");
  assert.deepEqual(await page.locator("#figures dd").allTextContents(), [
    "1.00 s",
    "1,234,615",
    "4.00 MB",
    "1.00 MB",
  ]);
  assert.match(await page.locator("#subtitle").textContent(), /2 processes · 3 threads$/);
  assert.match(await page.locator("#warnings").innerText(), /12 calls \(out of memory\)/);
});

shop("the function table has exact calls, and counts recursion once", async (page) => {
  assert.deepEqual(await rows(page, "Functions"), [
    "parse|shop|550 ms 55.0%|650 ms 65.0%|1,234,600|526 ns",
    "walk|shop|250 ms 25.0%|250 ms 25.0%|7|35.7 ms",
    "memcpy|libc.so.6|100 ms 10.0%|100 ms 10.0%|–|–",
    "[GC]||100 ms 10.0%|100 ms 10.0%|–|–",
    "main|shop|–|650 ms 65.0%|1|650 ms",
    "worker|shop|–|250 ms 25.0%|–|–",
    "checkout||–|250 ms 25.0%|–|–",
    "tiny|shop|–|–|7|–",
  ]);
});

shop("columns sort both ways", async (page) => {
  const table = page.getByRole("table", { name: "Functions" });
  await table.getByRole("button", { name: "Calls", exact: true }).click();
  assert.deepEqual((await firstCells(page, "Functions")).slice(0, 4), [
    "parse",
    "walk",
    "tiny",
    "main",
  ]);
  await table.getByRole("button", { name: "Function" }).click();
  assert.deepEqual((await firstCells(page, "Functions")).slice(0, 3), ["[GC]", "checkout", "main"]);
  await table.getByRole("button", { name: "Function" }).click();
  assert.deepEqual((await firstCells(page, "Functions")).slice(0, 2), ["worker", "walk"]);
});

shop("a function has its callers, callees and source", async (page) => {
  assert.deepEqual(await rows(page, "Callers"), [
    "main|1,234,567|400 ms 40.0%",
    "checkout|–|250 ms 25.0%",
    "worker|33|–",
  ]);
  assert.deepEqual(await rows(page, "Callees"), ["memcpy|–|100 ms 10.0%"]);
  assert.deepEqual((await rows(page, "Source")).slice(2, 5), [
    "|||4|statement(4);",
    "550 ms|550 ms||5|statement(5);",
    "|100 ms||6|statement(6);",
  ]);
  await page.getByRole("table", { name: "Functions" }).getByText("walk").click();
  assert.deepEqual(await rows(page, "Callers"), ["main|5|250 ms 25.0%", "walk|2|200 ms 20.0%"]);
  assert.ok((await rows(page, "Source")).includes("|200 ms|2|11|statement(11);"));
});

shop("the hot lines have their text, and lead to the source", async (page) => {
  assert.deepEqual(await rows(page, "Hot lines"), [
    "550 ms 55.0%|parse|shop.c:5|statement(5);",
    "250 ms 25.0%|walk|shop.c:12|statement(12);",
  ]);
  await page.getByRole("table", { name: "Hot lines" }).getByText("walk").click();
  assert.match(await page.locator("#source [aria-current]").textContent(), /statement\(12\);$/);
});

shop("the flame graph zooms, and turns over", async (page) => {
  const whole = [
    "1 all 100",
    "2 main 65",
    "3 parse 40",
    "4 memcpy 10",
    "3 walk 25",
    "4 walk 20",
    "5 walk 20",
    "2 worker 25",
    "3 checkout 25",
    "4 parse 25",
    "2 [GC] 10",
  ];
  assert.deepEqual(await boxes(page), whole);
  await page.getByRole("treeitem", { name: "parse, 400 ms" }).click();
  assert.deepEqual(await boxes(page), ["1 all 100", "2 main 100", "3 parse 100", "4 memcpy 25"]);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.deepEqual(await boxes(page), whole);
  await page.getByRole("button", { name: "Bottom up" }).click();
  assert.deepEqual((await boxes(page)).slice(1, 5), [
    "2 parse 55",
    "3 main 30",
    "3 checkout 25",
    "4 worker 25",
  ]);
});

shop("search marks the boxes and narrows the tables", async (page) => {
  await page.getByLabel("Search functions").fill("W");
  assert.equal(await page.locator("#matches").textContent(), "2 functions, 50.0% of the total");
  assert.deepEqual(await page.locator(".box.painted").allTextContents(), [
    "walk",
    "walk",
    "walk",
    "worker",
  ]);
  assert.deepEqual(await firstCells(page, "Functions"), ["walk", "worker"]);
});

shop("the measure switches to memory and to calls", async (page) => {
  await chooseMeasure(page, "Allocated memory");
  assert.equal(
    (await rows(page, "Functions"))[0],
    "parse|shop|4.00 MB 100%|4.00 MB 100%|1,234,600|3.24 B",
  );
  await chooseMeasure(page, "Live memory");
  assert.deepEqual(await boxes(page), [
    "1 all 100",
    "2 worker 100",
    "3 checkout 100",
    "4 parse 100",
  ]);
  await chooseMeasure(page, "Calls");
  assert.equal((await rows(page, "Functions"))[0], "parse|shop|1,234,600 100%");
});

shop("a thread's filter says that it cannot filter calls", async (page) => {
  await page.getByLabel("Threads").selectOption({ index: 3 });
  assert.match(
    await scope(page),
    /^CPU time: 350 ms in worker \(101\)\. That is 35\.0% of 1\.00 s\. Calls are not counted by thread/,
  );
  assert.equal(
    (await rows(page, "Functions"))[0],
    "parse|shop|250 ms 71.4%|250 ms 71.4%|1,234,600",
  );
  assert.equal(await page.locator("#functions th").last().textContent(), "Calls (unfiltered)");
  assert.deepEqual(await page.locator(".track").allTextContents(), ["worker 101"]);
});

shop("a process's filter does filter calls", async (page) => {
  await page.getByLabel("Threads").selectOption({ label: "Process 200, shop" });
  assert.equal((await rows(page, "Functions"))[0], "walk|shop|50.0 ms 100%|50.0 ms 100%|4|12.5 ms");
});

shop("the timeline draws samples where they were taken", async (page) => {
  assert.deepEqual(await page.locator(".track").allTextContents(), ["main 100", "worker 101"]);
  const busy = await page.locator("canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 15, canvas.width, 1);
      return [0.1, 0.5, 0.8].map((x) => data[4 * Math.round(x * canvas.width) + 3] > 0);
    }),
  );
  assert.deepEqual(busy, [
    [true, true, false],
    [false, false, true],
  ]);
});

shop("a drag on the timeline chooses a range", async (page) => {
  const { x, y, width } = await page.locator("canvas").first().boundingBox();
  await page.mouse.move(x + 0.35 * width, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 0.7 * width, y + 10);
  await page.mouse.up();
  assert.match(await scope(page), /^CPU time: 300 ms in all threads, from 0\.33\d s to 0\.66\d s/);
  await page.getByRole("button", { name: "Whole run" }).click();
  assert.match(await scope(page), /^CPU time: 1\.00 s in all threads\.$/);
});

shop("markers have payloads and stacks, and a span chooses its range", async (page) => {
  assert.deepEqual(await rows(page, "Markers"), [
    "0.700000 s|cache miss|worker|–|key 42Stackparsecheckoutworker",
    "0.860000 s|collection|worker|90.0 ms|minor",
  ]);
  const track = page.locator("canvas").last();
  await track.hover({ position: { x: 0.95 * (await track.boundingBox()).width, y: 34 } });
  assert.match(
    await page.locator("#tooltip").textContent(),
    /^collectionminorAt 0\.86.* for 90\.0 ms$/,
  );
  await page.getByRole("button", { name: "collection" }).click();
  assert.deepEqual(await boxes(page), ["1 all 100", "2 [GC] 100"]);
});
