// The lines and instructions of a function, in the report of tests/tool/programs/lines.c.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chooseFunction, rows, testReport, textOf } from "./report.js";

/** "CALLS TEXT" for each row that has calls. */
async function callsIn(page, table) {
  const cells = (await rows(page, table)).map((row) => row.split("|").slice(-3));
  return cells.filter(([calls]) => calls).map(([calls, , text]) => `${calls} ${text.trim()}`);
}

testReport("lines have their calls, callees and inlined code", "lines.html", async (page) => {
  await chooseFunction(page, "work");
  assert.deepEqual((await callsIn(page, "Source")).slice(0, 7), [
    "700 leaf(); /* often */",
    "30 choices[i % 3](); /* indirect */",
    "20 → twig",
    "10 → leaf",
    "5 outer(5 * scale);     /* five */",
    "5 outer (lines.c:28)  inner(); /* between */",
    "5 inner (lines.c:22)  leaf(); /* innermost */",
  ]);
});

testReport("a tail call is not among a line's calls", "lines.html", async (page) => {
  await chooseFunction(page, "main");
  assert.deepEqual((await callsIn(page, "Source")).slice(-1), ["1 relay(); /* relayed */"]);
  assert.match(await textOf(page, "#source"), /→ twig, by tail calls: 1/);
});

testReport("the instructions are the command's", "lines.html", async (page) => {
  await page.getByRole("button", { name: "Instructions" }).click();
  assert.equal(new URL(page.url()).hash, "#source=instructions");
  const words = ["annotate", "--asm", "--format=json", "leaf", "lines.pprof"];
  const json = execFileSync(process.env.MCOUNT, words, { stdio: "pipe" });
  const shown = (await rows(page, "Instructions")).map((row) => row.split("|"));
  assert.deepEqual(
    shown.filter((row) => /^[0-9a-f]+$/.test(row.at(-2))).map((row) => [row[0], ...row.slice(-2)]),
    JSON.parse(json).functions[0].instructions.map(({ self, address, text }) => [
      self ? String(self) : "",
      address.toString(16),
      `  ${text}`,
    ]),
  );
  assert.ok(shown.some((row) => row.at(-1) === "lines.c:10  sink++;"));
  await chooseFunction(page, "main");
  assert.match(await textOf(page, "#source"), /does not hold .*mcount annotate --asm/);
});

testReport("a source that has moved is named", "sourceless.html", async (page) => {
  await chooseFunction(page, "work");
  assert.match(await textOf(page, "#source"), /lines\.c \(not found; .*--source/);
});
