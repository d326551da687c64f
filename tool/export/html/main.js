// Starts each view, then has them all draw what the address says.

import { startChips } from "./chips.js";
import { startControls } from "./controls.js";
import { startDetail } from "./detail.js";
import { startFlame } from "./flame.js";
import { startFunctions } from "./functions.js";
import { startLegend } from "./legend.js";
import { startLines } from "./lines.js";
import { startMarkers } from "./markers.js";
import { startNeighbours } from "./neighbours.js";
import { startRemarks } from "./remarks.js";
import { startSource } from "./source.js";
import { followAddress } from "./state.js";
import { startSteadying } from "./steady.js";
import { startSummary } from "./summary.js";
import { startTimeline } from "./timeline.js";
import { startTooltip } from "./tooltip.js";
import { startVerdict } from "./verdict.js";

startSummary();
startVerdict();
startControls();
startChips();
startRemarks();
startTimeline();
startFlame();
startLegend();
startFunctions();
startDetail();
startNeighbours();
startLines();
startSource();
startMarkers();
startTooltip();
startSteadying();
followAddress();
