// A report with long C++ names.

import assert from "node:assert/strict";
import { testReport } from "./report.js";

testReport("a narrow box keeps the function's own name", "names.html", async (page) => {
  assert.deepEqual((await page.locator("#flame .box").allTextContents()).sort(), [
    "all",
    "find",
    "main",
    "std::list<int>::sort",
    "std::set<...>::insert",
  ]);
});
