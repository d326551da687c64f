// speedscope.js FILE...: checks each file against speedscope's schema, opens it in speedscope
// itself, and saves what that exports as FILE.read: the profiles as it has understood them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { launch } from "../browser/chromium.js";

const release = new URL("../../node_modules/speedscope/dist/release/", import.meta.url);
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const validate = new Ajv().compile(readJson(new URL("file-format-schema.json", release)));

const browser = await launch();
try {
  const page = await browser.newPage({ offline: true, viewport: { width: 800, height: 200 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  for (const file of process.argv.slice(2)) {
    assert(validate(readJson(file)), JSON.stringify(validate.errors));
    await page.goto(new URL("index.html", release).href);
    await page.locator("input[type=file]").first().setInputFiles(file);
    await page.getByText(/Time Order$/).waitFor();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText(/Export$/).dispatchEvent("click"),
    ]);
    await download.saveAs(`${file}.read`);
    assert.deepEqual(problems, []);
  }
} finally {
  await browser.close();
}
