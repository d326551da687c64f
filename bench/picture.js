// picture.js REPORT PICTURE: the top of a report.

import { launch, open } from "../tests/browser/chromium.js";

const browser = await launch();
const { page, problems } = await open(browser, process.argv[2]);
await page.setViewportSize({ width: 1280, height: 1440 });
await page.screenshot({ path: process.argv[3] });
await browser.close();
if (problems.length > 0) throw new Error(problems.join("\n"));
