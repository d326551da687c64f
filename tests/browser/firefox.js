// The tests that run in headless Firefox too, over WebDriver BiDi: Playwright drives only a Firefox
// of its own. FIREFOX names the program if it is not "firefox-esr" on PATH.

import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { testAddress } from "./address.js";
import { findProgram, noteProblems, reportTester } from "./engine.js";
import { testReading } from "./reading.js";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram(process.env.FIREFOX ?? "firefox-esr"),
  timeout: 100_000,
});
after(() => browser.close());

const testReport = reportTester(async (file, { viewport = { width: 1280, height: 900 } } = {}) => {
  const page = await browser.newPage();
  await page.setViewport(viewport);
  const problems = noteProblems(page);
  await page.goto(pathToFileURL(file).href);
  return { page, problems };
});

testAddress(testReport);
testReading(testReport);
