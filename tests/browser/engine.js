// What is the same in Chromium, which Playwright drives, and in Firefox, which Puppeteer does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

export function findProgram(name) {
  try {
    return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  } catch {
    throw new Error(`${name} is missing: run scripts/packages readers`);
  }
}

/** Returns a list that gathers the page's script errors, console messages and dialogs. */
export function noteProblems(page) {
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => problems.push(message.text()));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  return problems;
}

/** Makes a function that runs `body(page)` on a fresh page, with no problem before or after. */
export function reportTester(open) {
  return (title, file, body, options) =>
    test(title, async () => {
      const { page, problems } = await open(file, options);
      assert.deepEqual(problems, []);
      await body(page);
      assert.deepEqual(problems, []);
      await page.close();
    });
}

/** Changes what follows "#", as in the address bar. */
export function goTo(page, query) {
  return page.evaluate(async (wanted) => {
    if (location.hash.slice(1) === wanted) return;
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, { once: true });
      location.hash = wanted;
    });
  }, query);
}

/** Back, for -1, or Forward. The step must stay within the report. */
export function travel(page, steps) {
  return page.evaluate(async (delta) => {
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, { once: true });
      history.go(delta);
    });
  }, steps);
}
