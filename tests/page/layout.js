// Small screens, in both orientations.

import assert from "node:assert/strict";

import { PUZZLE_NAMES, describePhone, testPage } from "./harness.js";

/** @import { Page } from "playwright-core" */

const PORTRAIT = describePhone(320, 568);
const LANDSCAPE = describePhone(667, 320);

/**
 * Asserts that each element is entirely in view, without scrolling.
 * @param {Page} page
 * @param {string} context Identifies the case in a failure's message.
 * @param {string[]} selectors
 */
async function assertInViewport(page, context, selectors) {
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    const isInside =
      box && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    assert.ok(isInside, `${context}: ${selector} is at ${JSON.stringify(box)}`);
  }
}

const ALWAYS_VISIBLE = [".board", ".board-panel .controls", ".distance-panel .headline"];
const VISIBLE_BY_VIEW = {
  explore: ALWAYS_VISIBLE,
  edit: [...ALWAYS_VISIBLE, ".tools"],
  browse: [],
};

for (const [orientation, device] of Object.entries({ portrait: PORTRAIT, landscape: LANDSCAPE })) {
  testPage(
    `${orientation}: every view of every puzzle fits a small phone`,
    // With the verdicts hidden, only Browse waits for a table.
    { verdicts: "hidden" },
    async (explorer) => {
      const { page } = explorer;
      for (const puzzle of PUZZLE_NAMES) {
        await explorer.clickLink(puzzle === "rush-hour" ? "Rush Hour" : puzzle);
        for (const [view, selectors] of Object.entries(VISIBLE_BY_VIEW)) {
          if (view === "browse" && puzzle !== "bloxorz") continue;
          await explorer.clickLink(view);
          await page.locator(".board .figure").first().waitFor();
          const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
          assert.equal(pageWidth, device.viewport?.width, `${puzzle} ${view}`);
          await assertInViewport(page, `${puzzle} ${view}`, selectors);
          await explorer.clickLink("explore");
        }
      }
    },
    device,
  );
}

testPage(
  "at 320 px, the reason that a position is unsolvable is shown in full",
  { puzzle: "bloxorz", position: "SooaaoT;a: bridge off" },
  async (explorer) => {
    await explorer.expectText("Distance", "Bridge a is never on");
    const hiddenHeights = await explorer.page
      .locator(".distance-panel, .distance-panel .detail")
      .evaluateAll((elements) =>
        elements.map((element) => element.scrollHeight - element.clientHeight),
      );
    assert.deepEqual(hiddenHeights, [0, 0]);
  },
  PORTRAIT,
);
