// The reports of fixtures/queue.profile and locks.profile.

import assert from "node:assert/strict";
import { scope, testReport } from "./report.js";

testReport("a track names the wait under the pointer", "queue.html", async (page) => {
  await page
    .locator(".track canvas")
    .nth(1)
    .hover({ position: { x: 100, y: 34 } });
  assert.match(await page.locator("#tooltip").textContent(), /^take: futex.*for 800 ms$/);
});

testReport("idle threads can be left out", "queue.html", async (page) => {
  assert.match(await scope(page), /^Wall-clock time: 3\.00 s.*includes 1 idle thread/);
  await page.locator("#threads").selectOption("Threads that are not idle");
  assert.match(await scope(page), /^Wall-clock time: 2\.00 s/);
  assert.equal(await page.locator(".track").count(), 2);
});

testReport("a range has just its part of a long wait", "queue.html", async (page) => {
  await page.locator("#tracks").press("+");
  assert.match(await scope(page), /^Wall-clock time: 1\.50 s/);
});

testReport("one step leads from a wait to its holder", "locks.html", async (page) => {
  const open = (name) =>
    page.evaluate((hash) => (location.hash = hash), `sample=wait&function=${name}`);
  await open("rest");
  await page.getByText("Waits for queue. Its holder is not known.").waitFor();
  assert.ok(await page.locator("#holder").isHidden());
  await open("lookup");
  await page.getByText("Waits for cache. compact held it most.").waitFor();
  await page.locator("#holder").click();
  assert.match(await scope(page), /^Blocking others: 900 ms/);
  assert.equal(await page.locator("#detail-title").textContent(), "compact");
  assert.ok(await page.locator("#lock").isHidden());
});
