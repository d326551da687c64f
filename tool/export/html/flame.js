// The flame graph and its legend. To assistive technology it is a tree with one active item.

import { byId, element, onKeys, onWidthChange, styled } from "./dom.js";
import { formatShare, formatWeight } from "./format.js";
import { originOf, paint, swatch } from "./palette.js";
import { NONE, addTo, fittingName, functionName, moduleName, sum } from "./profile.js";
import { state, update, watch } from "./state.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { bottomUp, layOut, topDown } from "./tree.js";

const LEAST_BOX_PIXELS = 3;
const LEAST_TEXT_PIXELS = 28;
const LETTER_PIXELS = 7;
const MOST_BOXES = 3000;
const MOST_LEGEND_ITEMS = 8;

const graph = byId("flame");
let inverted = false;
let root = null;
let zoomed = null;
let cursor = null;
let boxOfElement = new Map();
let elementOfNode = new Map();

function nameOf(node) {
  return node === root ? "all" : functionName(node.fn);
}

function amount(weight) {
  return `${formatWeight(weight, state.type.unit)} (${formatShare(weight, root.weight)})`;
}

function describe({ node, crowd, width }) {
  if (!node)
    return [`${crowd} too narrow to draw`, amount(width * zoomed.weight), "Zoom in to see more"];
  const self = node.weight - sum(node.children.map((child) => child.weight));
  if (node === root) return [nameOf(node), amount(node.weight)];
  const own = inverted ? "" : `, self ${amount(self)}`;
  return [nameOf(node), amount(node.weight) + own, moduleName(node.fn)];
}

function makeBox({ node, depth, left, width }, pixels) {
  const box = styled(element("div", { class: "box" }), {
    "--depth": depth,
    left: `${100 * left}%`,
    width: `${100 * width}%`,
  });
  if (!node) {
    box.classList.add("crowd");
    box.setAttribute("aria-hidden", "true");
    return box;
  }
  box.setAttribute("role", "treeitem");
  box.setAttribute("aria-level", depth + 1);
  box.setAttribute("aria-label", `${nameOf(node)}, ${amount(node.weight)}`);
  if (width * pixels >= LEAST_TEXT_PIXELS)
    box.textContent =
      node === root ? nameOf(node) : fittingName(node.fn, (width * pixels) / LETTER_PIXELS);
  const faded = state.matches ? !state.matches[node.fn] : depth < zoomed.depth || node === root;
  if (faded) box.classList.add("faded");
  else paint(box, originOf(node.fn), node.fn + 1);
  return box;
}

function markCursor() {
  const previous = byId("flame-cursor");
  previous?.removeAttribute("id");
  previous?.removeAttribute("aria-selected");
  const box = elementOfNode.get(cursor);
  box.id = "flame-cursor";
  box.setAttribute("aria-selected", "true");
  graph.setAttribute("aria-activedescendant", box.id);
}

function draw() {
  const pixels = Math.max(graph.clientWidth, 100);
  const kept = new Set(cursor.path);
  let boxes = null;
  // A crowded graph loses detail from its deep end. In the end only the kept nodes and their crowds
  // are left, and those fit.
  for (let slope = 0; !boxes; slope = 1.5 * slope + 0.02) {
    const leastAt = (depth) => (LEAST_BOX_PIXELS + slope * (depth - zoomed.depth)) / pixels;
    boxes = layOut(zoomed, leastAt, kept, MOST_BOXES + 3 * kept.size);
  }
  boxes = boxes.filter((box) => box.node || box.width * pixels >= 1);
  boxOfElement = new Map(boxes.map((box) => [makeBox(box, pixels), box]));
  elementOfNode = new Map([...boxOfElement].map(([made, box]) => [box.node, made]));
  graph.replaceChildren(...boxOfElement.keys());
  styled(graph, { "--rows": Math.max(...boxes.map((box) => box.depth)) + 1 });
  byId("unzoom").setAttribute("aria-disabled", zoomed === root);
  markCursor();
}

function drawLegend() {
  const { self, whole } = state.view;
  const origins = new Map();
  state.view.total.forEach((total, fn) => total > 0 && addTo(origins, originOf(fn), self[fn]));
  const items = [...origins].sort((a, b) => b[1] - a[1]).slice(0, MOST_LEGEND_ITEMS);
  byId("legend").replaceChildren(
    ...items.map(([origin, weight]) => {
      const share = element(
        "span",
        { class: "quiet" },
        weight ? `${formatShare(weight, whole)} self` : "",
      );
      return element("li", {}, swatch(origin), `${origin.title} `, share);
    }),
  );
}

/** Stays zoomed on as much of the same path as the new tree has. */
function rebuild(path) {
  root = (inverted ? bottomUp : topDown)(state.view);
  zoomed = root;
  for (const { fn } of path.slice(1)) {
    const next = zoomed.children.find((child) => child.fn === fn);
    if (!next) break;
    zoomed = next;
  }
  cursor = zoomed;
  draw();
}

function zoomTo(node) {
  zoomed = cursor = node;
  hideTooltip();
  draw();
  if (node.fn !== NONE) update({ chosen: node.fn });
}

function moveTo(node) {
  if (!node) return;
  cursor = node;
  // A step to the side of the zoomed path takes the zoom along.
  if (node.path[zoomed.depth] !== zoomed && zoomed.path[node.depth] !== node) zoomed = node;
  if (elementOfNode.has(node)) markCursor();
  else draw();
  const box = elementOfNode.get(node);
  box.scrollIntoView({ block: "nearest" });
  const { left, bottom } = box.getBoundingClientRect();
  showTooltip(left, bottom, ...describe(boxOfElement.get(box)));
}

function sibling(step) {
  const siblings = cursor.parent?.children ?? [];
  return siblings[siblings.indexOf(cursor) + step];
}

export function startFlame() {
  graph.addEventListener("click", (event) => {
    const node = boxOfElement.get(event.target)?.node;
    if (node) zoomTo(node);
  });
  graph.addEventListener("pointermove", (event) => {
    const box = boxOfElement.get(event.target);
    if (box) showTooltip(event.clientX, event.clientY, ...describe(box));
    else hideTooltip();
  });
  graph.addEventListener("pointerleave", hideTooltip);
  graph.addEventListener("blur", hideTooltip);
  onKeys(graph, {
    ArrowDown: () => moveTo(cursor.children[0]),
    ArrowUp: () => moveTo(cursor.parent),
    ArrowLeft: () => moveTo(sibling(-1)),
    ArrowRight: () => moveTo(sibling(1)),
    Home: () => moveTo(root),
    Enter: () => zoomTo(cursor),
    " ": () => zoomTo(cursor),
    Escape: () => zoomTo(root),
  });
  byId("unzoom").addEventListener("click", () => zoomTo(root));
  byId("invert").addEventListener("click", () => {
    inverted = !inverted;
    byId("invert").setAttribute("aria-pressed", inverted);
    rebuild([]);
  });
  onWidthChange(graph, draw);
  watch(["view"], () => {
    rebuild(zoomed?.path ?? []);
    drawLegend();
  });
  watch(["matches"], draw);
}
