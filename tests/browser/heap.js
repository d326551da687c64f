// The report of fixtures/spike.profile.

import assert from "node:assert/strict";
import { testReport } from "./report.js";

testReport("each heap is drawn, the largest first", "spike.html", async (page) => {
  assert.deepEqual(await page.locator(".heap p").allTextContents(), [
    "Heap 100peak 250 MB",
    "Heap 200peak 20.0 MB",
  ]);
  const canvas = page.locator(".heap canvas").first();
  const painted = await canvas.evaluate((area) => {
    const { width, height, data } = area
      .getContext("2d")
      .getImageData(0, 0, area.width, area.height);
    const at = (x, y) => data[4 * (Math.floor(y * height) * width + Math.floor(x * width)) + 3] > 0;
    return [at(0.5, 0.3), at(0.25, 0.3), at(0.25, 0.9), at(0.05, 0.9)];
  });
  assert.deepEqual(painted, [true, false, true, false]);
  await canvas.hover();
  assert.match(await page.locator("#tooltip").textContent(), /^250 MB in use/);
});

testReport("the resident memory is beside the peak", "spike.html", async (page) => {
  assert.match(
    await page.locator("#figures").textContent(),
    /Sum of peak heaps270 MBLargest peak resident270 MB/,
  );
});
