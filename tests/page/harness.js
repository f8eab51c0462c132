// Starts one back end and one Chromium for all the tests, and gives each test a new browser
// context.
//
// PAGE_BACKEND=static tests the static site instead of `puzzlebase serve`. PUZZLEBASE_BIN,
// PUZZLEBASE_SITE and CHROMIUM override the paths of the command, the site and the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { ExplorerPage } from "./explorer-page.js";
import { startCommandServer, startStaticServer } from "./servers.js";

/** @import { Browser, BrowserContextOptions } from "playwright-core" */

export const IS_STATIC_SITE = process.env.PAGE_BACKEND === "static";
export const PUZZLE_NAMES = ["klotski", "lunar", "cube", "bloxorz", "rush-hour", "n-puzzle"];
export const PHONE = describePhone(375, 720);

const ACTION_TIMEOUT_MS = 30_000;
const CHROMIUM_ARGUMENTS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** @type {import("./servers.js").RunningServer} */
let server;
/** @type {Browser} */
let browser;

before(async () => {
  server = await (IS_STATIC_SITE ? startStaticServer() : startCommandServer());
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  browser = await chromium.launch({ executablePath, args: CHROMIUM_ARGUMENTS });
});

after(() => Promise.all([browser?.close(), server?.stop()]));

/**
 * @param {number} width
 * @param {number} height
 * @returns {BrowserContextOptions}
 */
export function describePhone(width, height) {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

/**
 * Defines a test of the page. It also fails if a script throws, if the content security policy is
 * violated, or if the page requests a URL outside its own directory.
 * @param {string} name
 * @param {Record<string, string>} route The parameters of the initial URL.
 * @param {(explorer: ExplorerPage) => Promise<void>} body
 * @param {BrowserContextOptions} device
 */
export function testPage(name, route, body, device = {}) {
  test(name, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ reducedMotion: "reduce", permissions, ...device });
    context.setDefaultTimeout(ACTION_TIMEOUT_MS);
    const page = await context.newPage();
    /** @type {string[]} */
    const failures = [];
    page.on("pageerror", (error) => failures.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security")) failures.push(message.text());
    });
    page.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(server.url) && !url.startsWith("blob:")) failures.push(url);
    });
    try {
      const explorer = new ExplorerPage(page, server.url, IS_STATIC_SITE);
      await explorer.openRoute(route);
      await body(explorer);
      assert.deepEqual(failures, []);
    } finally {
      await context.close();
    }
  });
}
