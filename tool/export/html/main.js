// Starts each view, then has them all draw.

import { startControls } from "./controls.js";
import { startDetail } from "./detail.js";
import { startFlame } from "./flame.js";
import { startFunctions } from "./functions.js";
import { startLines } from "./lines.js";
import { startMarkers } from "./markers.js";
import { startSource } from "./source.js";
import { update } from "./state.js";
import { startSummary } from "./summary.js";
import { startTimeline } from "./timeline.js";

startSummary();
startControls();
startTimeline();
startFlame();
startFunctions();
startDetail();
startLines();
startSource();
startMarkers();
update({ threads: null });
