// The call tree by function, from the top or from the bottom. A node's children are found when
// they are first asked for, so the cost follows what is drawn and not the size of the profile.

import { NONE, sum } from "./profile.js";

class Node {
  #children = null;

  /**
   * Stands for `members`. The tree's `expand(members, add)` calls add(fn, member, weight) for the
   * next level, and its `weighSides(member)` gives a member's old and new weight.
   */
  constructor(fn, parent, tree) {
    this.fn = fn;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.weight = 0;
    this.members = [];
    this.tree = tree;
  }

  /** Heaviest first. */
  get children() {
    if (this.#children) return this.#children;
    const found = new Map();
    this.tree.expand(this.members, (fn, member, weight) => {
      if (!found.has(fn)) found.set(fn, new Node(fn, this, this.tree));
      const child = found.get(fn);
      child.members.push(member);
      child.weight += weight;
    });
    this.#children = [...found.values()].sort((a, b) => b.weight - a.weight || a.fn - b.fn);
    return this.#children;
  }

  /** In a comparison: [old, new]. */
  get pair() {
    const pairs = this.members.map(this.tree.weighSides);
    return [0, 1].map((side) => sum(pairs.map((pair) => pair[side])));
  }

  /** From the root down to this node. */
  get path() {
    const nodes = [];
    for (let node = this; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }
}

function makeRoot(view, members, tree) {
  return Object.assign(new Node(NONE, null, tree), { members, weight: view.whole });
}

/** The weight of each stack and all below it. The slot after the last stack is the root's. */
function totalsOf({ table: { parent, count }, weights }) {
  const totals = new Float64Array(count + 1);
  totals.set(weights);
  for (let stack = count - 1; stack >= 0; stack--)
    totals[parent[stack] === NONE ? count : parent[stack]] += totals[stack];
  return totals;
}

/** Members are stacks. */
export function topDown(view) {
  const { parent, fn, count: top } = view.table;
  const totals = totalsOf(view);
  const sides = view.sides?.map(totalsOf);
  const firstChild = new Int32Array(top + 1).fill(NONE);
  const nextSibling = new Int32Array(top);
  for (let stack = top - 1; stack >= 0; stack--) {
    if (totals[stack] <= 0) continue;
    const outer = parent[stack] === NONE ? top : parent[stack];
    nextSibling[stack] = firstChild[outer];
    firstChild[outer] = stack;
  }
  return makeRoot(view, [top], {
    expand(members, add) {
      for (const member of members) {
        for (let at = firstChild[member]; at !== NONE; at = nextSibling[at])
          add(fn[at], at, totals[at]);
      }
    },
    weighSides: (member) => sides.map((side) => side[member]),
  });
}

/** A member is a sampled stack, with `rest` as its outer part that is not yet expanded. */
export function bottomUp(view) {
  const { parent, fn } = view.table;
  const leaves = view.stacks.map((stack) => ({ stack, rest: stack }));
  return makeRoot(view, leaves, {
    expand(members, add) {
      for (const { stack, rest } of members) {
        if (rest !== NONE) add(fn[rest], { stack, rest: parent[rest] }, view.weights[stack]);
      }
    },
    weighSides: ({ stack }) => view.sides.map((side) => side.weights[stack]),
  });
}

/**
 * The boxes { node, depth, left, width } of a graph in which `zoomed` has the width 1, each before
 * its children. Siblings narrower than leastAt(depth) share one box, which has their number as
 * `crowd` in place of a node; the nodes in `kept` always get their own. Null if there would be more
 * than `limit`.
 */
export function layOut(zoomed, leastAt, kept, limit) {
  const boxes = zoomed.path
    .slice(0, -1)
    .map((node) => ({ node, depth: node.depth, left: 0, width: 1 }));
  const pending = [{ node: zoomed, depth: zoomed.depth, left: 0, width: 1 }];
  while (pending.length > 0) {
    const box = pending.pop();
    if (boxes.push(box) > limit) return null;
    if (!box.node) continue;
    const row = [];
    let { left } = box;
    for (const node of box.node.children) {
      const width = node.weight / zoomed.weight;
      const last = row.at(-1);
      if (width >= leastAt(node.depth) || kept.has(node))
        row.push({ node, depth: node.depth, left, width });
      else if (last?.crowd)
        Object.assign(last, { crowd: last.crowd + 1, width: last.width + width });
      else row.push({ crowd: 1, depth: node.depth, left, width });
      left += width;
    }
    pending.push(...row.reverse());
  }
  return boxes;
}
