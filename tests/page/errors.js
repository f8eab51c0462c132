// Slow requests, failed requests and bad input.

import assert from "node:assert/strict";

import { describeBuild } from "./explorer-page.js";
import { testPage } from "./harness.js";

const BLOXORZ = { puzzle: "bloxorz" };

testPage(
  "a slow request shows progress, and does not block the board",
  BLOXORZ,
  async (explorer) => {
    await explorer.expectText("Moves", "Best");
    await explorer.delayNextRequest("distance", {
      ...describeBuild("bloxorz"),
      stage: "searching",
    });
    await explorer.pressKeys("ArrowRight");
    await explorer.expectText("Distance", "Searching");
    // The delayed request never completes, so the next one has to replace it.
    await explorer.pressKeys("ArrowRight");
    await explorer.expectText("Game", "2 rolls played");
    await explorer.expectDistance(5);
    assert.equal(await explorer.page.getByRole("progressbar").count(), 0);
  },
);

testPage("a build can be cancelled and restarted", BLOXORZ, async (explorer) => {
  await explorer.expectText("Moves", "Best");
  await explorer.delayNextRequest("distance", describeBuild("bloxorz"));
  await explorer.pressKeys("ArrowRight");
  await explorer.expectText("Distance", "1,500 positions");
  assert.equal(await explorer.page.getByRole("progressbar").getAttribute("value"), "0.25");
  await explorer.clickButton("Cancel");
  await explorer.expectText("Distance", "Cancelled.");
  await explorer.clickButton("Try again");
  await explorer.expectDistance(6);
});

testPage("a move whose request fails is not counted", BLOXORZ, async (explorer) => {
  await explorer.expectText("Moves", "Best");
  await explorer.failNextRequest("board", "the connection was lost");
  await explorer.pressKeys("ArrowRight");
  await explorer.expectText("Game", "The connection was lost.");
  assert.ok(await explorer.getButton("Undo").isDisabled());
  await explorer.pressKeys("ArrowRight");
  await explorer.expectText("Game", "1 roll played · none wasted");
  assert.equal(await explorer.page.getByRole("alert").count(), 0);
});

testPage("a bad address removes the old game, and Back restores it", BLOXORZ, async (explorer) => {
  const { page } = explorer;
  await explorer.clickButton("Step");
  await explorer.expectDistance(6);
  /** @type {Record<string, string>[]} */
  const badRoutes = [{ position: "nonsense" }, { puzzle: "nonsense" }, { metric: "nonsense" }];
  for (const route of badRoutes) {
    await explorer.openRoute({ ...BLOXORZ, ...route });
    await page.getByRole("alert").filter({ hasText: "“nonsense”" }).waitFor();
    await explorer.pressKeys("ArrowRight");
    assert.equal(await page.locator(".figure, .move-list button, .controls :enabled").count(), 0);
    await page.goBack();
    await explorer.expectText("Game", "1 roll played · none wasted");
  }
});

testPage(
  "a table that is too large names the command that builds it",
  { view: "browse", puzzle: "cube", size: "7x7" },
  async (explorer) => {
    await explorer.expectText("Space", /memory.*puzzlebase generate cube/s);
    await explorer.getButton("Copy the command").waitFor();
  },
);

const MARKUP = "<img src=x onerror=alert(1)><b id=injected>";
for (const view of ["explore", "edit"]) {
  testPage(
    `${view}: user input is shown as text, without backticks`,
    { view, puzzle: "cube", position: MARKUP },
    async (explorer) => {
      await explorer.expectText("Distance", "“<img src=x");
      await explorer.pastePosition("<b id=injected>");
      await explorer.expectText("Position", "“<b id=injected>”");
      assert.equal(await explorer.page.locator("main img, #injected").count(), 0);
      assert.doesNotMatch(await explorer.page.locator("main").innerText(), /`/);
    },
  );
}
