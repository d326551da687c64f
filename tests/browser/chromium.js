// Opens reports in headless Chromium. CHROMIUM names the program if it is not "chromium" on PATH.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findProgram, noteProblems } from "./engine.js";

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

const contexts = new WeakMap();

/** `problems` gathers script errors, policy violations, dialogs, and requests for other files. */
export async function open(
  browser,
  file,
  { viewport = { width: 1280, height: 900 }, colorScheme = "light" } = {},
) {
  if (!contexts.has(browser)) contexts.set(browser, await browser.newContext({ offline: true }));
  const page = await contexts.get(browser).newPage();
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
  const url = pathToFileURL(file).href;
  const problems = noteProblems(page);
  page.on(
    "request",
    (request) => request.url().split("#")[0] !== url && problems.push(request.url()),
  );
  await page.goto(url);
  return { page, problems };
}
