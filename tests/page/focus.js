// The board keeps the keys, and quick input is not dropped.

import assert from "node:assert/strict";

import { testPage } from "./harness.js";

testPage(
  "after an example is selected, an arrow key plays a move",
  { puzzle: "bloxorz", position: "SooT" },
  async (explorer) => {
    await explorer.expectDistance(2);
    await explorer.selectOption("Examples", "level-1");
    await explorer.expectDistance(7);
    await explorer.pressKeys("ArrowRight");
    await explorer.expectDistance(6);
    // A drop-down that was opened and dismissed still has the focus.
    await explorer.page.getByRole("combobox", { name: "Examples" }).focus();
    await explorer.pressKeys("ArrowLeft");
    await explorer.expectText("Game", "2 rolls played · 2 wasted");
  },
);

testPage("a clicked control returns the focus to the board", {}, async (explorer) => {
  const { page } = explorer;
  await explorer.expectDistance(81);
  const actions = [
    () => explorer.clickButton("Step"),
    () => explorer.clickButton("Copy"),
    () => page.getByText("Verdicts", { exact: true }).click(),
    () => explorer.selectOption("Count in", "steps"),
    () => explorer.pastePosition("quzzle"),
    () => explorer.clickLink("Edit"),
  ];
  for (const action of actions) {
    await page.getByRole("application").blur();
    await action();
    await page.locator(".board:focus").waitFor();
  }
});

testPage(
  "a button keeps the focus when it is used with the keyboard",
  { puzzle: "bloxorz" },
  async (explorer) => {
    await explorer.expectDistance(7);
    await explorer.getButton("Step").focus();
    await explorer.pressKeys("Enter", "Space");
    await explorer.expectDistance(5);
    assert.equal(await explorer.page.locator(":focus").innerText(), "Step");
  },
);

testPage("every quick click on Step plays a move", {}, async (explorer) => {
  await explorer.expectDistance(81);
  await explorer.getButton("Step").evaluate((/** @type {HTMLElement} */ button) => {
    for (let count = 0; count < 6; count++) button.click();
  });
  await explorer.expectText("Game", "6 moves played · none wasted");
});
