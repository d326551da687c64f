// The table of markers, with their payloads and stacks.

import { NOTHING } from "./columns.js";
import { bindSearch } from "./controls.js";
import { byId, element } from "./dom.js";
import { formatDuration, formatMoment } from "./format.js";
import { NONE, functionName, functionsOf, profile, threadName } from "./profile.js";
import { showEvent, state, subscribe } from "./state.js";
import { Table, rowButton } from "./table.js";

function payload({ text, stack }) {
  if (stack === NONE) return text;
  const frames = functionsOf(stack).map((fn) => element("li", {}, functionName(fn)));
  const details = element(
    "details",
    {},
    element("summary", {}, "Stack"),
    element("ol", { class: "code" }, ...frames),
  );
  return element("div", {}, text, details);
}

const thread = (marker) => threadName(marker.thread);

const COLUMNS = [
  {
    title: "Time",
    class: "number",
    rising: true,
    value: ({ time }) => time,
    cell: ({ time }) => formatMoment(time, 1000),
  },
  {
    title: "Marker",
    class: "narrow",
    rising: true,
    value: ({ name }) => name,
    cell: ({ name }) => rowButton({ title: name }, name),
  },
  { title: "Thread", class: "narrow minor quiet", rising: true, value: thread, cell: thread },
  {
    title: "Duration",
    class: "number",
    value: ({ duration }) => duration ?? -1,
    cell: ({ duration }) => (duration === null ? NOTHING : formatDuration(duration)),
  },
  { title: "Text", class: "wrapped", rising: true, value: ({ text }) => text, cell: payload },
];

export function startMarkers() {
  if (profile.markers.length === 0) return;
  byId("marker-card").hidden = false;
  bindSearch(byId("marker-search"), "markerSearch");
  const table = new Table(byId("markers"), {
    label: "Markers",
    sortBy: "Time",
    page: 50,
    choose(marker) {
      showEvent(marker);
      byId("tracks").focus();
    },
  });
  const draw = () => {
    const [from, to] = state.range ?? [-Infinity, Infinity];
    const wanted = state.markerSearch.trim().toLowerCase();
    const rows = profile.markers.filter(
      (marker) =>
        (state.threads?.members.has(marker.thread) ?? true) &&
        marker.time <= to &&
        marker.time + marker.duration >= from &&
        `${marker.name}\n${marker.text}`.toLowerCase().includes(wanted),
    );
    table.show(COLUMNS, rows, "No marker passes the search, the thread filter and the range.");
  };
  subscribe(["threads", "range", "markerSearch"], draw);
}
