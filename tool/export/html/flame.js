// The flame graph. To assistive technology it is a tree with one active item.

import { colourOfChange, describeChange } from "./comparison.js";
import { bindSwitch } from "./controls.js";
import { byId, element, onClick, onKeys, onWidthChange, styled } from "./dom.js";
import { formatShare, formatWeight } from "./format.js";
import { originOf, paint } from "./palette.js";
import {
  NONE,
  comparison,
  fittingName,
  functionName,
  moduleName,
  readableName,
  sum,
} from "./profile.js";
import { isOverLimit, state, update, subscribe } from "./state.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { bottomUp, layOut, topDown } from "./tree.js";

const LEAST_BOX_PIXELS = 3;
const LEAST_TEXT_PIXELS = 28;
const LETTER_PIXELS = 7;
const LEAST_FOR_BOTH_ENDS = 12;
const MOST_BOXES = 3000;

const graph = byId("flame");
let root = null;
let zoomed = null;
let cursor = null;
/** The depths of the zooms that led here, for going back. */
let trail = [];
let boxOfElement = new Map();
let elementOfNode = new Map();

function nameOf(node) {
  return node === root ? "all" : functionName(node.fn);
}

function amount(weight) {
  return `${formatWeight(weight, state.type.unit)} (${formatShare(weight, root.weight)})`;
}

function weigh(node) {
  return comparison ? describeChange(state.type, node.pair) : amount(node.weight);
}

function describe({ node, crowd, width }) {
  if (!node) {
    const weight = comparison ? "" : amount(width * zoomed.weight);
    return [`${crowd} too narrow to draw`, weight, "Zoom in to see more"];
  }
  if (node === root) return [nameOf(node), weigh(node)];
  const self = node.weight - sum(node.children.map((child) => child.weight));
  const own = state.inverted || comparison ? "" : `, self ${amount(self)}`;
  return [nameOf(node), weigh(node) + own, moduleName(node.fn)];
}

/** Names that begin alike differ at the end, so a box with room for both ends cuts the middle. */
function labelOf(node, letters) {
  const name = node === root ? nameOf(node) : fittingName(node.fn, letters);
  if (name.length < 0.75 * letters || letters < LEAST_FOR_BOTH_ENDS) return [name];
  const signs = [...name];
  const end = signs.splice(-Math.floor(letters / 2));
  return [signs, end].map((part) => element("span", {}, part.join("")));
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
  box.setAttribute("aria-label", `${nameOf(node)}, ${weigh(node)}`);
  if (width * pixels >= LEAST_TEXT_PIXELS)
    box.append(...labelOf(node, (width * pixels) / LETTER_PIXELS));
  const faded = state.matches ? !state.matches[node.fn] : depth < zoomed.depth || node === root;
  if (faded) box.classList.add("faded");
  else if (comparison) paint(box, colourOfChange(state.type, node.pair));
  else paint(box, originOf(node.fn), node.fn + 1);
  if (comparison && node.pair[1] === 0) box.classList.add("gone");
  // Outline it, because growth that is spread over many paths may colour none of them.
  if (!faded && isOverLimit(node.fn)) box.classList.add("over");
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
  // While there are too many boxes, merge more of the narrow ones, the deepest first. This ends,
  // because there is always room for the kept nodes and their merged siblings.
  for (let slope = 0; !boxes; slope = 1.5 * slope + 0.02) {
    const leastAt = (depth) => (LEAST_BOX_PIXELS + slope * (depth - zoomed.depth)) / pixels;
    boxes = layOut(zoomed, leastAt, kept, MOST_BOXES + 3 * kept.size);
  }
  boxes = boxes.filter((box) => box.node || box.width * pixels >= 1);
  boxOfElement = new Map(boxes.map((box) => [makeBox(box, pixels), box]));
  elementOfNode = new Map([...boxOfElement].map(([made, box]) => [box.node, made]));
  graph.replaceChildren(...boxOfElement.keys());
  styled(graph, { "--rows": Math.max(...boxes.map((box) => box.depth)) + 1 });
  byId("unzoom").setAttribute("aria-disabled", state.zoom.length === 0);
  markCursor();
}

/** Zooms on as much of the state's path as the tree has, and says if that is not all. */
function findZoom() {
  const path = state.zoom.filter((fn) => !state.table.isHidden[fn]);
  zoomed = root;
  for (const fn of path) {
    const next = zoomed.children.find((child) => child.fn === fn);
    if (!next) break;
    zoomed = next;
  }
  cursor = zoomed;
  const missing = path[zoomed.depth];
  byId("flame-remark").textContent =
    missing === undefined
      ? ""
      : `The zoom stops short of ${readableName(missing)}, which has no box there.`;
}

function pathTo(node) {
  return node.path.slice(1).map(({ fn }) => fn);
}

function zoomTo(node) {
  trail = [...trail.filter((depth) => depth < zoomed.depth), zoomed.depth];
  hideTooltip();
  update({ zoom: pathTo(node), ...(node.fn !== NONE && { picked: node.fn }) });
}

/** After a reload or from a link there is no trail, and it goes up one level. */
function zoomBack() {
  const depth = trail.findLast((earlier) => earlier < zoomed.depth) ?? zoomed.depth - 1;
  zoomTo(zoomed.path[Math.max(0, depth)]);
}

function moveTo(node) {
  if (!node) return;
  // Moving the cursor off the zoomed path also moves the zoom.
  if (node.path[zoomed.depth] !== zoomed && zoomed.path[node.depth] !== node)
    update({ zoom: pathTo(node) }, "step");
  cursor = node;
  if (elementOfNode.has(node)) markCursor();
  else draw();
  const box = elementOfNode.get(node);
  box.scrollIntoView({ block: "nearest" });
  const { left, bottom } = box.getBoundingClientRect();
  showTooltip(box, left, bottom, ...describe(boxOfElement.get(box)));
}

function sibling(step) {
  const siblings = cursor.parent?.children ?? [];
  return siblings[siblings.indexOf(cursor) + step];
}

export function startFlame() {
  onClick(graph, (event) => {
    const node = boxOfElement.get(event.target)?.node;
    if (node) zoomTo(node);
  });
  graph.addEventListener("pointermove", (event) => {
    const box = boxOfElement.get(event.target);
    if (box) showTooltip(event.target, event.clientX, event.clientY, ...describe(box));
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
    Escape: zoomBack,
  });
  onClick("unzoom", () => zoomTo(root));
  bindSwitch("invert", "inverted", { zoom: [] });
  onClick("to-detail", () => {
    byId("detail").scrollIntoView({ block: "nearest" });
    byId("detail-title").focus();
  });
  onWidthChange(graph, draw);
  subscribe(["view", "inverted", "zoom", "matches"], (changed) => {
    const isNewTree = changed.has("view") || changed.has("inverted");
    if (isNewTree) root = (state.inverted ? bottomUp : topDown)(state.view);
    if (isNewTree || changed.has("zoom")) findZoom();
    draw();
  });
  subscribe(["chosen"], () => (byId("to-detail").hidden = state.chosen === NONE));
}
