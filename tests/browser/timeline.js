// Which threads have tracks, how waits are drawn, and what a click on one shows.

import assert from "node:assert/strict";
import { goTo } from "./engine.js";
import { chips, firstCells, isInSight, scope, testReport, textOf } from "./report.js";

const WAIT_LANE = 34;

function trackNames(page) {
  return page.locator(".track p").allTextContents();
}

/** A place in the first lane of a thread's track, as a share of its width. */
async function spot(page, name, share) {
  const canvas = page.locator(".track", { hasText: name }).locator("canvas");
  const { width } = await canvas.boundingBox();
  return [canvas, { position: { x: share * width, y: WAIT_LANE } }];
}

async function clickLane(page, name, share, action = "click") {
  const [canvas, position] = await spot(page, name, share);
  await canvas[action](position);
}

testReport("a thread that leads in any one thing has a track", "crowd.html", async (page) => {
  const names = await trackNames(page);
  assert.equal(names.length, 16);
  for (const name of ["busy 30", "waiter 41", "holder 42", "reader 43", "marker 44"])
    assert.ok(names.includes(name), `${name} among ${names}`);
  await page.getByRole("button", { name: "More threads (18 left)" }).click();
  await page.getByRole("button", { name: "More threads (2 left)" }).click();
  assert.equal((await trackNames(page)).length, 34);
  assert.ok(await page.locator("#more-tracks").isHidden());
});

testReport(
  "a track that is chosen from far down stays in sight",
  "crowd.html",
  async (page) => {
    await clickLane(page, "reader", 0.5);
    assert.ok(await isInSight(page.locator(".track canvas")));
  },
  { viewport: { width: 1280, height: 450 } },
);

testReport("a renamed thread is one thread everywhere", "tight.html", async (page) => {
  assert.deepEqual(await trackNames(page), ["early / late 1", "chatty 2", "sleeper 3"]);
  assert.match(await textOf(page, "#subtitle"), /^3 threads$/);
  assert.equal(await page.locator("#threads option", { hasText: /\(\d\)/ }).count(), 3);
});

testReport("threads with no sample count as in the report", "unsampled.html", async (page) => {
  assert.match(await textOf(page, "#subtitle"), /^41 threads \(2 with samples\)/);
});

testReport("no thread has more time than the range lasts", "tight.html", async (page) => {
  for (const [sample, amount] of [
    ["wall", "137 ms"],
    ["wait", "112 ms"],
    ["cpu", "25.3 ms"],
  ]) {
    await goTo(page, `sample=${sample}&thread=1&range=0.1-0.237`);
    assert.match(await scope(page), new RegExp(`: ${amount} in early`));
  }
});

testReport("short waits do not pass for a long one", "tight.html", async (page) => {
  await clickLane(page, "chatty", 0.3, "hover");
  assert.match(await textOf(page, "#tooltip"), /several shorter waits.*for 2\.00 ms$/);
  const paintedRows = (name) =>
    page
      .locator(".track", { hasText: name })
      .locator("canvas")
      .evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0.2 * canvas.width, 29, 20, 11);
        return [data.slice(0, 80), data.slice(-80)].map((row) => row.some(Boolean));
      });
  assert.deepEqual(await paintedRows("chatty"), [false, true]);
  assert.deepEqual(await paintedRows("sleeper"), [true, true]);
});

testReport(
  "a wait that a checkpoint cut is one, and the next another",
  "tight.html",
  async (page) => {
    await clickLane(page, "sleeper", 0.1, "hover");
    assert.match(await textOf(page, "#tooltip"), /^nap: nanosleepWaitingAt 0\.000 s, for 600 ms$/);
    await clickLane(page, "sleeper", 0.8, "hover");
    assert.match(await textOf(page, "#tooltip"), /At 0\.601 s, for 399 ms$/);
  },
);

testReport("a long weight that few looks met may be several waits", "crowd.html", async (page) => {
  await clickLane(page, "busy 30", 0.3, "hover");
  assert.match(await textOf(page, "#tooltip"), /several shorter waits.*for 400 ms$/);
  await clickLane(page, "reader", 0.3, "hover");
  assert.match(await textOf(page, "#tooltip"), /WaitingAt .* for 900 ms$/);
});

testReport("no label is painted over", "tight.html", async (page) => {
  const covered = await page.evaluate(() => {
    const pen = CanvasRenderingContext2D.prototype;
    const { fillText, fillRect } = pen;
    const labels = [];
    const found = [];
    pen.fillText = function (text, x, y) {
      labels.push({ canvas: this.canvas, text, x, y, end: x + this.measureText(text).width });
      fillText.call(this, text, x, y);
    };
    pen.fillRect = function (x, y, width, height) {
      const isUnder = (label) =>
        label.canvas === this.canvas &&
        label.x < x + width &&
        x < label.end &&
        y < label.y &&
        label.y < y + height;
      found.push(...labels.filter(isUnder).map(({ text }) => text));
      fillRect.call(this, x, y, width, height);
    };
    document.querySelector("#tracks").dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
    return labels.length > 0 ? found : ["no label was drawn"];
  });
  assert.deepEqual(covered, []);
});

for (const address of ["sample=cpu", "sample=cpu&focus=work&zoom=serve&zoom=work"]) {
  testReport(`a click on a wait shows it, from ${address}`, "queue.html", async (page) => {
    await goTo(page, address);
    await clickLane(page, "queuer", 0.1);
    assert.match(await scope(page), /^Wall-clock time: 800 ms in queuer/);
    assert.deepEqual(await chips(page), ["Only queuer (102)", "Wait take: futex"]);
    assert.equal(await textOf(page, "#detail-title"), "take");
    assert.equal(await textOf(page, "#flame-remark"), "");
  });
}

testReport("a span that only waited is shown in wall-clock time", "tight.html", async (page) => {
  await page.getByRole("button", { name: "rest", exact: true }).click();
  assert.match(await scope(page), /^Wall-clock time: 100 ms in sleeper/);
  await goTo(page, "thread=3&range=0.1-0.2");
  assert.match(await textOf(page, "#warnings"), /“Wall-clock time” shows the waiting here/);
});

testReport("clearing a span leaves its thread", "spans.html", async (page) => {
  await clickLane(page, "one", 0.1, "dblclick");
  assert.deepEqual(await chips(page), ["Only one (1)", "Span request"]);
  assert.deepEqual(await firstCells(page, "Functions"), ["serve"]);
  await page.getByRole("button", { name: "Clear span request" }).click();
  assert.deepEqual(await chips(page), ["Only one (1)"]);
});
