// Remarks are true of what the filters leave, and their advice is for the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { goTo } from "./engine.js";
import { scope, testReport, textOf } from "./report.js";

/** The shares and margins that a text states, such as "25.0% is [truncated]". */
function claims(text) {
  const found = text.match(
    /[\d.]+% is (\[\w+\]|in \w+)|\d+ samples?: a share may be off by [\d.]+/g,
  );
  return (found ?? []).map((claim) => claim.replace("100.0%", "100%")).sort();
}

testReport("remarks follow the filters as the command's do", "flawed.html", async (page) => {
  for (const [filters, count] of [
    [[], 3],
    [["thread=1"], 1],
    [["thread=2"], 3],
    [["focus=deep"], 2],
    [["range=0.7-1"], 2],
    [["hide=[truncated]"], 2],
    [["hide=helper"], 3],
  ]) {
    await goTo(page, filters.join("&"));
    const words = ["report", ...filters.map((filter) => `--${filter}`), "flawed.pprof"];
    const expected = claims(execFileSync(process.env.MCOUNT, words, { encoding: "utf8" }));
    assert.equal(expected.length, count, `${filters}: ${expected}`);
    assert.deepEqual(claims(await page.locator("main").innerText()), expected, `${filters}`);
  }
});

testReport("a comparison's margin follows the filters", "diff.html", async (page) => {
  for (const pattern of ["^same$", "^gone$"]) {
    await goTo(page, `focus=${pattern}`);
    const words = ["diff", `--focus=${pattern}`, "old.pprof", "new.pprof"];
    const printed = execFileSync(process.env.MCOUNT, words, { encoding: "utf8", stdio: "pipe" });
    assert.equal(await textOf(page, "#remarks"), /^Time is sampled.*/m.exec(printed)[0]);
  }
});

testReport("a figure of the whole profile goes with a filter", "spike.html", async (page) => {
  assert.match(await textOf(page, "#remarks"), /largest heap was 250 MB; the thread filter has/);
  await goTo(page, "process=200");
  assert.doesNotMatch(await textOf(page, "#remarks"), /250 MB/);
});

testReport("idle threads are named only if they are shown", "queue.html", async (page) => {
  await goTo(page, "focus=serve");
  assert.doesNotMatch(await scope(page), /idle/);
  await goTo(page, "focus=rest");
  assert.match(await scope(page), /includes 1 idle thread/);
});

for (const file of ["spike.html", "locks.html", "brief.html", "callsonly.html"]) {
  testReport(`${file} advises no option that it has a control for`, file, async (page) => {
    for (const measure of await page.locator("#types label").all()) {
      await measure.click();
      assert.doesNotMatch(await page.locator("main").innerText(), /--sample|--by process|options/);
    }
  });
}

testReport("a gmon.out with no time names the measure to try", "callsonly.html", async (page) => {
  assert.match(await textOf(page, "#warnings"), /more work, or .* the measure “Calls”.*--wall/);
});

testReport("a run that no sample met says so", "brief.html", async (page) => {
  assert.match(await textOf(page, "#warnings"), /too little CPU time for a sample.*more work/);
});

testReport("a gmon.out says where hidden time goes", "gmon.html", async (page) => {
  assert.match(await textOf(page, "#remarks"), /libmcount did not write.*record with 'mcount run'/);
  await page.locator("#hide").click();
  assert.match(await scope(page), /hidden weight goes to \[hidden\]/);
  await goTo(page, "focus-function=main");
  assert.match(await textOf(page, "#warnings"), /a focus keeps only self weight/);
});
