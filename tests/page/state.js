// The game, the edit and the settings survive a reload, Back, and a change of view or metric.

import assert from "node:assert/strict";

import { testPage } from "./harness.js";

/** @import { ExplorerPage } from "./explorer-page.js" */

/** A reaches its goal in 1 move, 2 slides or 3 steps. */
const SMALL_BOARD = "A../...:.../..A";

/** @param {ExplorerPage} explorer */
async function assertVerdictsHidden(explorer) {
  await explorer.page.getByText("Unaided").waitFor();
  const text = await explorer.page.locator("main").innerText();
  assert.doesNotMatch(text, /Best|Wastes|wasted|to go|to solve/);
  const revealing = ".move-marker.best, .move-marker.wasteful, .plot [aria-pressed=true]";
  assert.equal(await explorer.page.locator(revealing).count(), 0);
}

testPage("hidden verdicts stay hidden everywhere", { puzzle: "bloxorz" }, async (explorer) => {
  const { page } = explorer;
  await explorer.clickButton("Step");
  await explorer.expectDistance(6);
  await page.getByRole("switch", { name: "Verdicts" }).uncheck();
  await page.goBack();
  await explorer.expectText("Game", "0 rolls played");
  await assertVerdictsHidden(explorer);
  await page.reload();
  await assertVerdictsHidden(explorer);
  for (const name of ["Lunar", "Bloxorz", "Edit", "Browse"]) {
    await explorer.clickLink(name);
    await assertVerdictsHidden(explorer);
  }
  await explorer.clickButton("Play");
  await explorer.expectText("Game", "0 rolls played");
  await assertVerdictsHidden(explorer);
});

testPage(
  "a link can hide the verdicts, and Browse can show them again",
  { puzzle: "bloxorz", verdicts: "hidden" },
  async (explorer) => {
    await assertVerdictsHidden(explorer);
    await explorer.clickLink("Browse");
    await explorer.page.getByRole("switch", { name: "Verdicts" }).check();
    await explorer.expectText("Sample", "to solve");
    await explorer.page.goBack();
    await explorer.expectDistance(7);
  },
);

testPage(
  "the score and Undo survive a reload and a change of view",
  { position: SMALL_BOARD, metric: "steps" },
  async (explorer) => {
    await explorer.expectDistance(3);
    await explorer.pressKeys("ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight");
    await explorer.expectText("Game", "4 steps played · 2 wasted");
    await explorer.page.reload();
    await explorer.clickLink("Edit");
    await explorer.expectPosition(SMALL_BOARD);
    await explorer.clickLink("Explore");
    await explorer.clickButton("Step");
    await explorer.expectText("Game", "5 steps played · 2 wasted");
    await explorer.clickButton("Undo");
    await explorer.expectText("Game", "4 steps played");
  },
);

testPage("a change of metric recounts the game", { position: SMALL_BOARD }, async (explorer) => {
  await explorer.expectDistance(1);
  await explorer.dragMouse([0, 0], [2, 0]);
  await explorer.expectText("Game", "1 move played");
  await explorer.selectOption("Count in", "steps");
  await explorer.expectText("Game", "2 steps played · none wasted");
  await explorer.pressKeys("ArrowDown");
  await explorer.expectText("Game", "3 steps played · the fewest possible");
  await explorer.selectOption("Count in", "slides");
  await explorer.expectText("Game", "2 slides played · the fewest possible");
  await explorer.page.goBack();
  await explorer.expectText("Game", "1 slide played · none wasted");
});

testPage(
  "Back undoes a move, and returns to a replaced game",
  { puzzle: "bloxorz" },
  async (explorer) => {
    await explorer.clickButton("Step");
    await explorer.clickButton("Step");
    await explorer.expectDistance(5);
    await explorer.page.goBack();
    await explorer.expectDistance(6);
    await explorer.clickButton("Redo");
    await explorer.expectDistance(5);
    await explorer.selectOption("Examples", "ledges");
    await explorer.expectText("Game", "0 rolls played");
    await explorer.page.goBack();
    await explorer.expectText("Game", "2 rolls played · none wasted");
    await explorer.pressKeys("Control+z");
    await explorer.expectDistance(6);
  },
);

testPage(
  "an unfinished board survives Explore, a reload and another puzzle",
  { view: "edit" },
  async (explorer) => {
    await explorer.clickButton("Clear");
    await explorer.expectText("Distance", "Not a puzzle yet");
    await explorer.clickLink("Explore");
    await explorer.clickButton("Step");
    await explorer.expectDistance(80);
    await explorer.page.reload();
    for (const name of ["Bloxorz", "Edit", "Klotski"]) await explorer.clickLink(name);
    await explorer.expectText("Distance", "Not a puzzle yet");
    await explorer.clickButton("Undo");
    await explorer.expectDistance(81);
  },
);

testPage(
  "a test play leaves the edited level's start where it was",
  { view: "edit", puzzle: "bloxorz", position: "SoooooT/ooooooo" },
  async (explorer) => {
    await explorer.clickButton("Play");
    await explorer.clickButton("Step");
    await explorer.expectText("Game", "1 roll played");
    await explorer.clickLink("Edit");
    await explorer.clickButton("Erase");
    await explorer.clickCell([3, 1]);
    await explorer.expectPosition("SoooooT/ooo-ooo");
  },
);

testPage(
  "Edit opens a new game's start, or its played position on request",
  { view: "edit" },
  async (explorer) => {
    await explorer.expectDistance(81);
    await explorer.openRoute({ position: SMALL_BOARD, metric: "steps" });
    await explorer.clickButton("Step");
    await explorer.expectDistance(2);
    await explorer.clickLink("Edit");
    await explorer.expectDistance(3);
    await explorer.clickButton("Use the played position");
    await explorer.expectDistance(2);
  },
);

testPage(
  "Browse keeps its sample and its form",
  { view: "browse", puzzle: "bloxorz", size: "8x6" },
  async (explorer) => {
    await explorer.page.getByLabel("Seed").fill("12");
    await explorer.clickButton("Play");
    await explorer.expectText("Game", "0 rolls played");
    const position = await explorer.readPosition();
    await explorer.page.goBack();
    await explorer.page.reload();
    assert.equal(await explorer.page.getByLabel("Seed").inputValue(), "12");
    await explorer.clickButton("Play");
    await explorer.expectPosition(position);
  },
);
