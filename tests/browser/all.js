// Every test in Chromium. They share one browser.

import "./access.js";
import "./annotate.js";
import "./checkout.js";
import "./comparison.js";
import "./filters.js";
import "./heap.js";
import "./inputs.js";
import "./names.js";
import "./remarks.js";
import "./spans.js";
import "./timeline.js";
import "./truth.js";
import "./views.js";
import "./waits.js";
import { testAddress } from "./address.js";
import { testReading } from "./reading.js";
import { testReport } from "./report.js";
import { testSteadiness } from "./steady.js";

testAddress(testReport);
testReading(testReport);
testSteadiness(testReport);
