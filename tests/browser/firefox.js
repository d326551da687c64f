// The tests that run in headless Firefox too, over WebDriver BiDi: Playwright drives only a Firefox
// of its own. FIREFOX names the program if it is not "firefox-esr" on PATH.

import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { testAddress } from "./address.js";
import { WINDOW, findProgram, noteProblems, reportTester } from "./engine.js";
import { testReading } from "./reading.js";
import { testSteadiness } from "./steady.js";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram(process.env.FIREFOX ?? "firefox-esr"),
  timeout: 100_000,
  // Back then builds the page anew, as it does in Chromium, and does not just thaw it.
  extraPrefsFirefox: { "browser.sessionhistory.max_total_viewers": 0 },
});
after(() => browser.close());

async function load(page, file, { viewport = WINDOW } = {}) {
  await page.setViewport(viewport);
  const problems = noteProblems(page);
  await page.goto(pathToFileURL(file).href);
  return problems;
}

const testReport = reportTester(await browser.newPage(), load);
testAddress(testReport);
testReading(testReport);
testSteadiness(testReport);
