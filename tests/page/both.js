// The two sides of each test: the command, and the page's own scripts without a browser.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SEED } from "./random.js";

const { MCOUNT, SOURCE } = process.env;

/** Returns { status, stdout, stderr }. */
export function mcount(...words) {
  return spawnSync(MCOUNT, words, { encoding: "utf8" });
}

/** The output of a command that must succeed. */
export function outputOf(...words) {
  const { status, stdout, stderr } = mcount(...words);
  assert.equal(status, 0, `SEED=${SEED}: mcount ${words.join(" ")}: ${stderr}`);
  return stdout;
}

/** `lines` are as for make_profile in tests/tool/common.sh. */
export function makeProfile(file, lines) {
  const script = `${SOURCE}/tests/tool/make_profile.py`;
  writeFileSync(file, execFileSync("python3", [script], { input: lines.join("\n") }));
}

/** A name as make_profile takes it, whatever signs it has. */
export function spelledOut(name) {
  return Buffer.from(name).toString("hex").replace(/../g, "\\x$&");
}

/** Choices are pairs of an address, such as ["focus", "main"]. */
export function optionsOf(choices) {
  return choices.map(([key, value]) => (key === "code" ? `--${value}` : `--${key}=${value}`));
}

/** The scripts that compute, joined as the build joins them. They draw nothing. */
const folder = `${SOURCE}/tool/export/html`;
const scripts = execFileSync("awk", ["-v", `folder=${folder}`, "-f", `${folder}/bundle.awk`], {
  input:
    "/* @include state.js */\n/* @include comparison.js */\n/* @include tree.js */\n/* @include annotation.js */\n",
  encoding: "utf8",
});

/**
 * Runs the scripts on the data of the page that the command's `words` print. Returns all that the
 * scripts export, and `show`, which follows an address made of [key, value] pairs.
 */
export function openPage(...words) {
  const [, textContent] = outputOf(...words).match(/id="profile".*?>(.*?)<\/script/s);
  const document = { getElementById: () => ({ textContent }) };
  const location = {};
  const exported = [...scripts.matchAll(/^const \{ (.*)\} = \(\(\) => \{$/gm)].map(
    (line) => line[1],
  );
  const body = `"use strict"; ${scripts} return { ${exported.join("")} };`;
  const page = new Function("document", "location", "addEventListener", body)(
    document,
    location,
    () => {},
  );
  const show = (pairs) => {
    location.hash = `#${new URLSearchParams(pairs)}`;
    page.followAddress();
    return page.state;
  };
  return { ...page, show };
}

/** `input` is all that it takes to see the failure by hand. */
export function assertAgree(page, command, input) {
  if (isDeepStrictEqual(page, command)) return;
  assert.fail(`SEED=${SEED}: ${JSON.stringify({ input, page, command }, null, 1)}`);
}
