// The Explore view: moving pieces, verdicts, hints and the score.

import assert from "node:assert/strict";

import { PHONE, testPage } from "./harness.js";

const CLASSIC = "BAAC/BAAC/DEEF/DGHF/I..J";

testPage(
  "the first page is the classic Klotski, with a verdict on every move",
  {},
  async (explorer) => {
    await explorer.expectDistance(81);
    await explorer.expectText("Moves", "Best");
    // Four small pieces can each reach both empty cells.
    assert.equal(await explorer.page.locator(".move-list button .verdict").count(), 8);
    assert.ok(explorer.page.url().endsWith(`position=${CLASSIC}`));
  },
);

testPage(
  "a piece is dragged round a corner, or clicked and sent to a marker",
  {},
  async (explorer) => {
    await explorer.dragMouse([1, 3], [1, 4], [2, 4]);
    await explorer.expectPosition("BAAC/BAAC/DEEF/D.HF/I.GJ");
    await explorer.clickCell([0, 4]);
    await explorer.clickCell([1, 3]);
    await explorer.expectPosition("BAAC/BAAC/DEEF/DIHF/..GJ");
    await explorer.expectText("Game", "2 moves played");
    await explorer.dragMouse([1, 0], [1, 2]);
    await explorer.clickButton("Undo");
    await explorer.expectPosition("BAAC/BAAC/DEEF/D.HF/I.GJ");
  },
);

for (const [metric, played] of [
  ["moves", "1 move"],
  ["slides", "2 slides"],
  ["steps", "3 steps"],
]) {
  const position = "A../...:.../..A";
  testPage(
    `quick key presses are all played, and counted in ${metric}`,
    { position, metric },
    async (explorer) => {
      await explorer.expectPosition(position);
      await explorer.pressKeys("a", "ArrowRight", "ArrowUp", "ArrowRight", "ArrowDown");
      await explorer.expectText("Game", `${played} played · the fewest possible`);
    },
  );
}

const STARTS = [
  { puzzle: "klotski", position: "AAB./..B./....:..AA/..../....;rails" },
  { puzzle: "lunar", position: "challenge-1" },
  { puzzle: "cube", position: "easiest" },
  { puzzle: "bloxorz", position: "level-1" },
  { puzzle: "n-puzzle", position: "1,2,3/4,0,6/7,5,8" },
  { puzzle: "rush-hour", position: "....B./....B./AA..B./....../....../......" },
];
for (const route of STARTS) {
  testPage(
    `${route.puzzle}: a hint is a best move, and Solve plays the whole solution`,
    route,
    async (explorer) => {
      await explorer.expectText("Moves", "Best");
      await explorer.clickButton("Hint");
      await explorer.expectText("Game", "Try ");
      const hint = (await explorer.page.locator(".message").innerText()).replace("Try ", "");
      await explorer.clickButton(`${hint}. Best`);
      await explorer.expectText("Game", "none wasted");
      await explorer.clickButton("Solve");
      await explorer.expectText("Game", "the fewest possible");
      await explorer.expectDistance(0);
    },
  );
}

testPage(
  "a losing move is marked, and the unsolvable position is explained",
  { puzzle: "lunar" },
  async (explorer) => {
    await explorer.page.getByRole("button", { name: "Losing" }).first().click();
    await explorer.expectText("Distance", /Unsolvable.*(none is solved|No move is possible)/);
    await explorer.clickButton("Hint");
    await explorer.expectText("Game", "There is no solution from here.");
  },
);

const SPLIT = "oooo/oooo/oooT;@: 0,0 2,0";
testPage(
  "either half of a split block moves",
  { puzzle: "bloxorz", position: SPLIT },
  async (explorer) => {
    await explorer.dragMouse([0, 2], [1, 2]);
    await explorer.expectPosition("oooo/oooo/oooT;@: 2,1 0,0");
    await explorer.pressKeys("Space", "ArrowRight");
    await explorer.expectPosition("oooo/oooo/oooT;@: 0,1 2,1");
  },
);

testPage(
  "a swipe moves a robot",
  { puzzle: "lunar" },
  async (explorer) => {
    await explorer.dragFinger([4, 4], [4, 3.4]);
    await explorer.expectPosition("....2/..3.1/.4.../...5./.....");
    await explorer.dragFinger([3, 1]);
    await explorer.expectDistance(2);
  },
  PHONE,
);

testPage("a verdict on the same piece's next move agrees with the score", {}, async (explorer) => {
  await explorer.expectDistance(81);
  // G down is best, and G down then right wastes 1, however many drags it takes.
  await explorer.dragMouse([1, 3], [1, 4]);
  await explorer.expectText("Game", "1 move played · none wasted");
  await explorer.page.locator('button[data-move="G:R"]', { hasText: "Wastes 1" }).click();
  await explorer.expectText("Game", "1 move played · 1 wasted");
  await explorer.page.locator('button[data-move="G:L"]', { hasText: "Saves 1" }).click();
  await explorer.expectText("Game", "1 move played · none wasted");
});

testPage(
  "the marker of a roll onto a splitter is on the splitter",
  { puzzle: "bloxorz", position: "SooAooo/ooooooo/ooooooT;A: split 2,0 2,4" },
  async (explorer) => {
    await explorer.expectText("Moves", "Best");
    await explorer.pressKeys("ArrowRight");
    await explorer.expectText("Game", "1 roll played");
    const marker = explorer.page.locator('.move-marker[data-move="R"]');
    assert.match(String(await marker.getAttribute("transform")), /^translate\(3\.5 0\.5\)/);
    await explorer.clickCell([3, 0]);
    await explorer.expectText("Game", "2 rolls played");
  },
);

testPage("an L-shaped piece's label is inside it", { position: "mas-puzzle" }, async (explorer) => {
  // A covers [3, 0], [4, 0] and [4, 1], so its centroid is next to the inner corner.
  const label = explorer.page.locator(".block text", { hasText: "A" });
  assert.match(String(await label.getAttribute("transform")), /^translate\(4\.5 0\.5\)/);
});

testPage(
  "n-puzzle: arrows alone move tiles, and two digits select one",
  { puzzle: "n-puzzle", position: "1,2,3,4/5,6,7,8/9,10,0,11/13,14,15,12", verdicts: "hidden" },
  async (explorer) => {
    await explorer.expectText("Game", "0 steps played");
    await explorer.pressKeys("ArrowLeft", "ArrowDown");
    await explorer.expectPosition("1,2,3,4/5,6,7,0/9,10,11,8/13,14,15,12");
    await explorer.pressKeys("1", "2");
    await explorer.page.locator(".figure.selected", { hasText: /^12$/ }).waitFor();
  },
);
