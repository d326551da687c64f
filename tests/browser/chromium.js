// Opens reports in headless Chromium. CHROMIUM names the program if it is not "chromium" on PATH.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { WINDOW, findProgram, noteProblems } from "./engine.js";

export function launch() {
  return chromium.launch({
    executablePath: findProgram(process.env.CHROMIUM ?? "chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Returns a list that gathers the page's problems, and its requests for other files. */
export async function load(page, file, { viewport = WINDOW, colorScheme = "light" } = {}) {
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
  const url = pathToFileURL(file).href;
  const problems = noteProblems(page);
  page.removeAllListeners("request");
  page.on(
    "request",
    (request) => request.url().split("#")[0] !== url && problems.push(request.url()),
  );
  await page.goto(url);
  return problems;
}

/** The same in a page of its own. */
export async function open(browser, file) {
  const page = await browser.newPage({ offline: true });
  return { page, problems: await load(page, file) };
}
