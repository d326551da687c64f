// Reports of unusual profiles: hostile text, lost weight, no stacks, deep ones, and nothing at all.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { firstCells, rows, testReport } from "./report.js";

const MARKUP = "</script><img src=x onerror=alert(1)><!--<script>";

testReport("names and payloads stay text", "hostile.html", async (page) => {
  assert.deepEqual(await firstCells(page, "Functions"), [
    MARKUP,
    "a;b",
    "two\nlines",
    "\"quoted\" & 'so' \\ ]]>",
    "\u0001\u001b[31m",
    "bad\ufffd\ufffd",
    "größe→",
    "(7) @DATA@",
    "step 2",
    "main",
  ]);
  await page.getByRole("treeitem").nth(2).click();
  await page.getByRole("treeitem").nth(2).hover();
  for (const place of [
    "h1",
    "#warnings",
    "#threads",
    ".track",
    "#legend",
    "#tooltip",
    "#detail-title",
    "#source",
    "#lines",
    "#markers",
  ]) {
    assert.ok((await page.locator(place).first().textContent()).includes("<img src=x"), place);
  }
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
});

testReport("no name turns the text after it around", "turned.html", async (page) => {
  assert.deepEqual(await firstCells(page, "Functions"), [
    String.raw`a\xe2\x80\xaeb\xe2\x81\xa7\xe2\x80\xac`,
    "שלום…",
  ]);
  assert.doesNotMatch(await page.content(), /[\u202a-\u202e\u2066-\u2069]/);
});

testReport("the policy is in force", "hostile.html", async (page) => {
  page.removeAllListeners("console");
  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = "<b>")),
    /TrustedHTML/,
  );
  await assert.rejects(
    page.evaluate(() => fetch("data:,")),
    /Failed to fetch/,
  );
});

testReport("a script in the profile's place would not run", "hostile.html", async (page) => {
  page.removeAllListeners("console").removeAllListeners("request");
  const place = '<script id="profile"';
  const report = readFileSync("hostile.html", "utf8");
  writeFileSync(
    "tampered.html",
    report.replace(place, `<script>window.ran = true</script>${place}`),
  );
  await page.goto(new URL("tampered.html", page.url()).href);
  assert.equal(await page.locator("script").count(), 3);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

testReport("discarded weight is a loss", "lossy.html", async (page) => {
  assert.match(
    await page.locator("#warnings").innerText(),
    /25\.0% is \[discarded\]: the table of stacks was full/,
  );
  assert.ok(await page.locator("#timeline").isHidden());
});

testReport("inlined copies are neither callers nor calls", "flat.html", async (page) => {
  assert.deepEqual(await rows(page, "Functions"), [
    "inner|app|900 ns 100%|2|–",
    "outer|app|–|4|200 ns",
  ]);
});

testReport("a graph with too many boxes keeps its top rows", "deep.html", async (page) => {
  assert.equal(await page.locator(".box[aria-level='30']").count(), 50);
  assert.equal(await page.locator(".box[aria-level='200']").count(), 0);
  await page.getByRole("treeitem", { name: "top7," }).click();
  assert.equal(await page.locator(".box[aria-level='200']").count(), 1);
});

testReport("an empty profile says what to try", "empty.html", async (page) => {
  assert.match(await page.locator("#functions").textContent(), /no cpu samples.*more work/);
});
