// Opens reports in headless Chromium. CHROMIUM names the program if it is not "chromium" on PATH.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export function launch() {
  const name = process.env.CHROMIUM ?? "chromium";
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", 'command -v "$0"', name], {
      encoding: "utf8",
    }).trim(),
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

/** `problems` gathers script errors, policy violations, dialogs, and requests for other files. */
export async function open(browser, file, options = {}) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({
    viewport: { width: 1280, height: 900 },
    offline: true,
    ...options,
  });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() !== url && problems.push(request.url()));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await page.goto(url);
  return { page, problems };
}
