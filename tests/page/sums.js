// Under any focus, hide and mine, the page and the command give each function the same figures.

import { assertAgree, makeProfile, mcount, openPage, optionsOf, outputOf } from "./both.js";
import { below, oneIn, pick, several } from "./random.js";

const PROFILES = 12;
const COMPARISONS = 4;
const VIEWS_OF_EACH = 25;

const NAMES = ["main", "parse", "pack", "init", "grow", "copy", "std::sort"];
const MODULES = ["app", "app", "libz.so", "libc.so.6"];
const FILES = ["", "main.c", "pack.c", "util.h", "/usr/include/x.h"];
const ROWS_IN_BRACKETS = ["[profiler]", "[unknown]", "[hidden]"];
/** One function with lines in two files. The frame that says where it begins must come first. */
const SPLIT_FRAMES = ["split@app@main.c@5@4", "split@app@util.h@9"];
const PATTERNS = [
  ...NAMES.map((name) => `^${name}$`),
  ...ROWS_IN_BRACKETS,
  ...["main", "pa", "libz", "^app$", "util\\.h", "\\.c$", "init|copy", ".", "absent"],
];

function randomFunction(name) {
  return [name, pick(MODULES), pick(FILES)];
}

/** There are few functions, so stacks are often recursive. */
function randomProfile(functions) {
  const frame = ([name, module, file]) => `${name}@${module}@${file}@${file ? 1 + below(3) : 0}`;
  const withInlined = () => {
    const host = pick(functions);
    const guests = functions.filter(([, module]) => module === host[1]);
    return [host, ...several(0, oneIn(3) ? 2 : 0, () => pick(guests))].map(frame).join(";+");
  };
  const place = () => (oneIn(6) ? pick([...ROWS_IN_BRACKETS, ...SPLIT_FRAMES]) : withInlined());
  const sample = () =>
    `${several(1, 6, place).join(";")}|${1 + below(1000)} ${below(3)} 0|pid=1|tid=${1 + below(2)}`;
  const arc = () =>
    `${[...several(0, 1, withInlined), frame(pick(functions))].join(";")}|0 0 ${1 + below(1000)}|pid=1`;
  return [
    "type cpu nanoseconds",
    "type alloc_space bytes",
    "type calls count",
    `${SPLIT_FRAMES.join(";")}|1 0 0`,
    ...several(1, 25, sample),
    ...several(1, 15, arc),
  ];
}

function randomChoices() {
  const filters = ["focus", "hide"].flatMap((key) => several(0, 2, () => [key, pick(PATTERNS)]));
  if (oneIn(3)) filters.push(["code", "mine"]);
  return [["sample", pick(["cpu", "cpu", "alloc_space", "calls"])], ...filters];
}

function lines(rows) {
  return rows.map((row) => row.join(" ")).sort();
}

function identity(page, fn) {
  const { files, functions } = page.profile;
  return [page.plainName(fn), page.moduleName(fn), files[functions.file[fn]]?.path ?? ""];
}

function checkFunctions(page, report, input) {
  const { type, self, total, calls, whole } = page.state.view;
  // In the view of calls, the page shows no total.
  const totals = type.isArcs ? self : total;
  const shown = page.listedFunctions().filter((fn) => totals[fn] || calls.received[fn]);
  const ours = shown.map((fn) => [...identity(page, fn), self[fn], totals[fn], calls.received[fn]]);
  const theirs = report.functions
    .filter((row) => row.total || row.calls)
    .map((row) => [row.name, row.module, row.file, row.self, row.total, row.calls]);
  assertAgree([whole, lines(ours)], [report.total, lines(theirs)], input);
}

function checkNeighbours(page, name, report, input) {
  const { view } = page.state;
  const ours = [...view.self.keys()]
    .filter((fn) => page.plainName(fn) === name)
    .flatMap((fn) =>
      [
        ["caller", "callee"],
        ["callee", "caller"],
      ].flatMap(([far, near]) => {
        const weights = page.analyseFunction(view, fn)[`${far}s`];
        const counts = new Map();
        for (const arc of view.calls.arcs)
          if (arc[near] === fn) page.addTo(counts, arc[far], arc.count);
        return [...new Set([...weights.keys(), ...counts.keys()])].map((other) => [
          far,
          ...identity(page, other),
          weights.get(other) ?? 0,
          counts.get(other) ?? 0,
        ]);
      }),
    );
  const theirs = report.callers
    .filter((row) => row.relation !== "self")
    .map((row) => [row.relation, row.name, row.module, row.file, row.total, row.calls]);
  assertAgree(lines(ours), lines(theirs), { ...input, name });
}

/** Each path from a leaf, with its weight. Of a call, the page keeps only the callee and the caller. */
function checkBottomUp(page, words, input) {
  const { view } = page.state;
  const pathsUnder = (node, above) =>
    node.children.flatMap((child) => {
      const path = [...above, identity(page, child.fn)];
      return [[...path, child.weight], ...pathsUnder(child, path)];
    });
  const { tree } = JSON.parse(
    outputOf(...words, "--bottom-up", ...(view.type.isArcs ? ["--depth=2"] : [])),
  );
  const path = [];
  const theirs = tree.map((row) => {
    path.splice(row.depth, Infinity, [row.name, row.module, row.file]);
    return [...path, row.total];
  });
  assertAgree(lines(pathsUnder(page.bottomUp(view), [])), lines(theirs), input);
}

/** The figures of each line of the functions of that name, and of the lines inlined there. */
function checkLines(page, name, words, input) {
  const { view } = page.state;
  const rowsOf = (all, depth) =>
    [...all.values()].flatMap(({ fn, file, line, self, total, calls, inlined }) => [
      [depth, page.plainName(fn), file?.path ?? "", line, self, total, calls],
      ...rowsOf(inlined, depth + 1),
    ]);
  const hasLines = (rows) => rows.some(([depth, , , line]) => depth === 0 && line > 0);
  const ours = page.profile.functions.name.map((_, fn) =>
    page.plainName(fn) === name ? rowsOf(page.annotate(view, fn), 0) : [],
  );
  const { stdout } = mcount("annotate", name, ...words.slice(1));
  const theirs = (stdout ? JSON.parse(stdout).functions : []).map((fn) =>
    fn.lines
      .flatMap((line) => [{ ...line, depth: 0, name: fn.name }, ...line.inlined])
      .map((row) =>
        ["depth", "name", "file", "line", "self", "total", "calls"].map((key) => row[key]),
      ),
  );
  const weighty = (functions) =>
    lines(
      functions
        .map((rows) => rows.filter((row) => row[5] || row[6]))
        .filter(hasLines)
        .flat(),
    );
  assertAgree(weighty(ours), weighty(theirs), { ...input, name });
  return weighty(ours).length > 0;
}

/** The command lists the functions that changed. */
function checkComparison(page, diff, input) {
  const { type, sides } = page.state.view;
  const ours = [...sides[0].self.keys()].map((fn) => [
    page.plainName(fn),
    ...sides.flatMap(({ self, total }) => [self[fn], type.isArcs ? self[fn] : total[fn]]),
  ]);
  const changed = ours.filter(([, self, total, ...after]) => `${[self, total]}` !== `${after}`);
  const theirs = diff.functions.map((row) => [
    row.name,
    row.old,
    row.old_total,
    row.new,
    row.new_total,
  ]);
  assertAgree(lines(changed), lines(theirs), input);
}

let annotated = 0;
for (let round = 0; round < PROFILES; round++) {
  const profile = randomProfile(several(3, 10, () => randomFunction(pick(NAMES))));
  makeProfile("random.pprof", profile);
  const page = openPage("export", "--format=html", "-o", "-", "random.pprof");
  for (let view = 0; view < VIEWS_OF_EACH; view++) {
    const choices = randomChoices();
    const input = { profile, options: optionsOf(choices) };
    const words = ["report", "--format=json", ...input.options, "random.pprof"];
    const { whole } = page.show(choices).view;
    const { status, stdout, stderr } = mcount(...words);
    // The command gives no report if nothing is left.
    assertAgree(whole === 0, status !== 0 || JSON.parse(stdout).total === 0, { ...input, stderr });
    if (whole === 0) continue;
    checkFunctions(page, JSON.parse(stdout), input);
    if (oneIn(3)) checkBottomUp(page, words, input);
    const name = page.plainName(pick(page.listedFunctions()));
    checkNeighbours(page, name, JSON.parse(outputOf(...words, `--callers=${name}`)), input);
    annotated += checkLines(page, name, words, input);
  }
}

assertAgree(annotated > PROFILES, true, { annotated });

for (let round = 0; round < COMPARISONS; round++) {
  const functions = NAMES.map(randomFunction);
  const profiles = [randomProfile(functions), randomProfile(functions)];
  const files = ["old.pprof", "new.pprof"];
  files.forEach((file, side) => makeProfile(file, profiles[side]));
  const page = openPage("diff", "--format=html", ...files);
  for (let view = 0; view < VIEWS_OF_EACH; view++) {
    const choices = randomChoices();
    const input = { profiles, options: optionsOf(choices) };
    const { whole } = page.show(choices).view;
    const { status, stdout, stderr } = mcount("diff", "--format=json", ...input.options, ...files);
    if (status === 0) checkComparison(page, JSON.parse(stdout), input);
    else assertAgree(whole, 0, { ...input, stderr });
  }
}
