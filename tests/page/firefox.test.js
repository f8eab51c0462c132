// A smoke test of the static site in Firefox, over WebDriver BiDi. FIREFOX overrides its path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { startStaticServer } from "./servers.js";

/** Turns off the requests that Firefox makes by itself. */
const OFFLINE_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.remote.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
};

test("Firefox plays, reloads, edits and browses the static site", async (context) => {
  const server = await startStaticServer();
  context.after(server.stop);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"]).toString().trim(),
    extraPrefsFirefox: OFFLINE_PREFERENCES,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  /** @type {unknown[]} */
  const scriptErrors = [];
  page.on("pageerror", (error) => scriptErrors.push(error));
  const expectText = (/** @type {string} */ expected) =>
    page.waitForFunction((text) => document.body.textContent.includes(text), {}, expected);

  await page.goto(server.url);
  await expectText("81 moves to go");
  await page.click("button::-p-text(Step)");
  await expectText("80 moves to go");
  await page.reload();
  await expectText("1 move played · none wasted");

  await page.click("nav a::-p-text(Bloxorz)");
  await expectText("7 rolls to go");
  await page.keyboard.press("ArrowRight");
  await expectText("6 rolls to go");
  await page.click("nav a::-p-text(Edit)");
  await expectText("7 rolls to go");
  await page.click("button::-p-text(Clear)");
  await expectText("Not a puzzle yet");
  await page.click("nav a::-p-text(Browse)");
  await expectText("rolls to solve");
  assert.deepEqual(scriptErrors, []);
});
