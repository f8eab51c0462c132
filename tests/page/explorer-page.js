// The page object: operates the explorer through what a user sees.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { interceptHttpRequest, interceptWorkerRequest } from "./interceptors.js";

/** @import { Page } from "playwright-core" */
/** @import { Cell, JobProgress } from "../../src/server/page/types.js" */

export class ExplorerPage {
  #baseUrl;
  #interceptRequest;

  /**
   * @param {Page} page
   * @param {string} baseUrl
   * @param {boolean} isStaticSite
   */
  constructor(page, baseUrl, isStaticSite) {
    this.page = page;
    this.#baseUrl = baseUrl;
    this.#interceptRequest = isStaticSite ? interceptWorkerRequest : interceptHttpRequest;
  }

  /**
   * Opens a URL as if it had been typed.
   * @param {Record<string, string>} route
   */
  async openRoute(route) {
    await this.page.goto(`${this.#baseUrl}#${new URLSearchParams(route)}`);
  }

  /** @param {string} name */
  getRegion(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  /** @param {string} name */
  getButton(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /**
   * Waits until the region called `regionName` contains `expected`.
   * @param {string} regionName
   * @param {string | RegExp} expected
   */
  async expectText(regionName, expected) {
    const region = this.getRegion(regionName);
    try {
      await region.filter({ hasText: expected }).waitFor();
    } catch {
      assert.fail(`${regionName} does not contain ${expected}: ${await region.allTextContents()}`);
    }
  }

  /** @param {number} expected */
  async expectDistance(expected) {
    const pattern = expected === 0 ? /^Solved/ : new RegExp(`^${expected} \\w+ to go`);
    await this.expectText("Distance", pattern);
    await this.page.locator(".distance-panel:not(.stale)").waitFor();
  }

  /** @param {string} expected The one-line form. */
  async expectPosition(expected) {
    const isShown = (/** @type {string} */ text) =>
      document.querySelector("textarea")?.value === text;
    await this.page.waitForFunction(isShown, expected).catch(async () => {
      assert.equal(await this.readPosition(), expected);
    });
  }

  readPosition() {
    return this.page.locator("textarea").inputValue();
  }

  /** @param {string} name */
  async clickButton(name) {
    await this.getButton(name).click();
  }

  /** @param {string} name A puzzle or a view. */
  async clickLink(name) {
    await this.page.getByRole("link", { name }).click();
  }

  /** @param {string[]} keys */
  async pressKeys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * Selects an option of a drop-down, which takes the focus as it does under a pointer.
   * @param {string} name
   * @param {string | {label: string}} option
   */
  async selectOption(name, option) {
    const select = this.page.getByRole("combobox", { name });
    await select.focus();
    await select.selectOption(option);
  }

  /** @param {string} text */
  async pastePosition(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.locator("textarea").focus();
    await this.pressKeys("ControlOrMeta+A", "ControlOrMeta+V");
  }

  /**
   * Returns the viewport coordinates of a square cell's centre.
   * @param {Cell} cell
   */
  async locateCell(cell) {
    const drawnElements = this.page.locator(".board .figure, .board .cell-outlines[d^=M]");
    await drawnElements.first().waitFor({ state: "attached" });
    await this.page.locator(".board").scrollIntoViewIfNeeded();
    return this.page.locator(".board").evaluate((board, [column, row]) => {
      const toViewport = /** @type {SVGSVGElement} */ (board).getScreenCTM() ?? undefined;
      const { x, y } = new DOMPoint(column + 0.5, row + 0.5).matrixTransform(toViewport);
      return { x, y };
    }, cell);
  }

  /**
   * Drags the mouse through `cells`.
   * @param {Cell[]} cells
   */
  async dragMouse(...cells) {
    for (const [index, cell] of cells.entries()) {
      const { x, y } = await this.locateCell(cell);
      await this.page.mouse.move(x, y, { steps: 2 });
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** @param {Cell} cell */
  clickCell(cell) {
    return this.dragMouse(cell);
  }

  /**
   * Drags a finger through `cells`, or taps a single cell.
   * @param {Cell[]} cells
   */
  async dragFinger(...cells) {
    const devTools = await this.page.context().newCDPSession(this.page);
    for (const [index, cell] of cells.entries()) {
      const type = index === 0 ? "touchStart" : "touchMove";
      const touchPoints = [await this.locateCell(cell)];
      await devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /**
   * Runs `action`, and returns the name and the JSON Lines rows of the file that it downloads.
   * @param {() => Promise<void>} action
   */
  async captureDownload(action = () => this.clickButton("Download")) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
    return { fileName: download.suggestedFilename(), rows: lines.map((line) => JSON.parse(line)) };
  }

  /**
   * Makes the next request to `endpoint` fail with status 500.
   * @param {string} endpoint
   * @param {string} error
   */
  async failNextRequest(endpoint, error) {
    await this.page.evaluate(this.#interceptRequest, { endpoint, error });
  }

  /**
   * Delays the next request to `endpoint` until the returned function is called.
   * @param {string} endpoint
   * @param {JobProgress} progress What the back end reports in the meantime.
   * @returns {Promise<() => Promise<unknown>>}
   */
  async delayNextRequest(endpoint, progress) {
    await this.page.evaluate(this.#interceptRequest, { endpoint, progress });
    return () => this.page.evaluate(() => dispatchEvent(new Event("resume-request")));
  }
}

/**
 * Returns the progress of a table build that is a quarter complete.
 * @param {string} puzzle
 * @returns {JobProgress}
 */
export function describeBuild(puzzle) {
  return { puzzle, stage: "building", table: "slow", done: 1500, total: 6000, depth: 3 };
}
