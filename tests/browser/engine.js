// What is the same in Chromium, which Playwright drives, and in Firefox, which Puppeteer does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

export const WINDOW = { width: 1280, height: 900 };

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
  for (const event of ["pageerror", "console", "dialog"]) page.removeAllListeners(event);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => problems.push(message.text()));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  return problems;
}

/**
 * Makes a function that loads a report and runs `body(page)`, with no problem before or after. The
 * tests share one page, since each new one costs the browser a process.
 */
export function reportTester(page, load) {
  return (title, file, body, options) =>
    test(title, async () => {
      const problems = await load(page, file, options);
      assert.deepEqual(problems, []);
      await body(page);
      assert.deepEqual(problems, []);
    });
}

/** Waits until the page has been drawn. */
export function frames(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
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
