// The page stays still, and a gesture acts once. These run in both engines.

import assert from "node:assert/strict";
import { frames, goTo } from "./engine.js";

function topOf(page, selector) {
  return page.$eval(selector, (found) => Math.round(found.getBoundingClientRect().top));
}

/** With the mouse alone, since a driver would scroll to the element by itself. */
async function click(page, selector, options) {
  const { x, y } = await page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
  await page.mouse.click(x + 8, y + 8, options);
}

async function controlsDoNotScroll(page) {
  await page.$eval("#by-function", (card) => card.scrollIntoView());
  await page.evaluate(() => scrollBy(0, 30));
  await frames(page);
  const top = await topOf(page, "#by-function");
  for (const act of [
    () => click(page, "#search"),
    () => page.keyboard.type("wa"),
    () => page.keyboard.type("nothing"),
    () => page.keyboard.press("Escape"),
    () => click(page, "#types [title=alloc_space]"),
    () => page.keyboard.press("ArrowLeft"),
    () => page.keyboard.press("/"),
    () => click(page, "#pattern"),
    () => page.keyboard.type("walk"),
  ]) {
    await act();
    await frames(page);
    assert.ok(Math.abs((await topOf(page, "#by-function")) - top) <= 1, `${act}`);
  }
}

async function narrowSearchComesToTheReader(page) {
  await page.$eval("#by-function", (card) => card.scrollIntoView());
  const top = await topOf(page, "#by-function");
  await page.keyboard.type("/wa");
  await frames(page);
  assert.ok(Math.abs((await topOf(page, "#by-function")) - top) <= 1);
  assert.ok((await topOf(page, "#search")) >= 0);
}

async function emptyViewStaysInSight(page) {
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await click(page, "#pattern");
  await page.keyboard.type("nothing\n");
  await frames(page);
  const end = await page.$eval("main", (main) => main.getBoundingClientRect().bottom);
  assert.ok(end > 200, `the page ends at ${end}`);
}

async function doubleClickActsOnce(page) {
  const address = () => page.evaluate(() => location.hash);
  const twice = async (selector) => {
    await page.$eval(selector, (found) => found.scrollIntoView({ block: "center" }));
    await frames(page);
    await click(page, selector, { clickCount: 2, count: 2 });
  };
  await goTo(page, "hide-module=libc.so.6");
  await twice("#hide");
  assert.equal(await address(), "#hide-module=libc.so.6&hide-function=parse");
  await twice(".chip");
  assert.equal(await address(), "#hide-function=parse");
  await page.focus("#hide");
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.equal(await address(), "#hide-function=parse&hide-function=main");
}

export function testSteadiness(testReport) {
  testReport("typing and choosing a measure move nothing", "shop.html", controlsDoNotScroll, {
    viewport: { width: 1280, height: 700 },
  });
  testReport("nor does a search in a narrow window", "shop.html", narrowSearchComesToTheReader, {
    viewport: { width: 700, height: 700 },
  });
  testReport("a view that shrinks stays in sight", "server.html", emptyViewStaysInSight, {
    viewport: { width: 1280, height: 500 },
  });
  testReport("a double click or a held key acts once", "shop.html", doubleClickActsOnce);
}
