// Times a report in Chromium: the median of a few runs, each up to the frame that shows the result.

import { launch, open } from "../tests/browser/chromium.js";

const RUNS = 5;

/** Milliseconds from a click on `selector`, or else from the start of loading, to the next frame. */
function timeToFrame(page, selector) {
  return page.evaluate(async (target) => {
    const start = target ? performance.now() : 0;
    if (target) document.querySelector(target).click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, selector);
}

const steps = { open: null, zoom: ".box[aria-level='4']", "bottom up": "#invert" };
const times = new Map(Object.keys(steps).map((name) => [name, []]));
const browser = await launch();
for (let run = 0; run < RUNS; run++) {
  const { page, problems } = await open(browser, process.argv[2]);
  for (const [name, selector] of Object.entries(steps))
    times.get(name).push(await timeToFrame(page, selector));
  if (problems.length > 0) throw new Error(problems.join("\n"));
  await page.close();
}
await browser.close();
for (const [name, runs] of times) {
  const median = runs.sort((a, b) => a - b)[Math.floor(RUNS / 2)];
  console.log(`  ${name}: ${(median / 1000).toFixed(2)} s`);
}
