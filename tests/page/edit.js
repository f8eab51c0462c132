// The Edit view: the tools of each puzzle.

import assert from "node:assert/strict";

import { PHONE, testPage } from "./harness.js";

const view = "edit";

testPage(
  "a wooden Klotski is drawn on an empty board, and then played",
  { view },
  async (explorer) => {
    await explorer.clickButton("Clear");
    await explorer.expectText("Distance", "No piece has a goal yet");
    await explorer.page.reload();
    await explorer.expectText("Distance", "No piece has a goal yet");
    await explorer.clickButton("Piece");
    await explorer.dragMouse([1, 0], [2, 0], [2, 1], [1, 1]);
    await explorer.expectDistance(1);
    await explorer.dragMouse([1, 3], [2, 3]);
    await explorer.expectPosition(".AA./.AA./..../.BB./....");
    await explorer.expectDistance(2);
    await explorer.clickButton("Play");
    await explorer.expectText("Moves", "Best");
    await explorer.expectPosition(".AA./.AA./..../.BB./....");
  },
);

testPage(
  "walls, goals and the size change the distance",
  { view, position: "A.B/...:..A/..." },
  async (explorer) => {
    await explorer.expectDistance(2);
    await explorer.dragMouse([2, 0], [0, 0]);
    await explorer.expectText("Draft", "Another piece is in the way");
    await explorer.dragMouse([2, 0], [0, 1]);
    await explorer.expectDistance(1);
    await explorer.clickButton("Wall");
    await explorer.dragMouse([1, 0], [1, 1]);
    await explorer.expectText("Distance", "Unsolvable");
    await explorer.clickButton("taller");
    await explorer.clickButton("taller");
    await explorer.expectDistance(2);
    await explorer.clickButton("Goal");
    await explorer.dragMouse([0, 0], [0, 2]);
    await explorer.expectPosition("A#./B#./.../...:.#./.#./A../...");
    await explorer.clickButton("Undo");
    await explorer.expectPosition("A#./B#./.../...:.#A/.#./.../...");
  },
);

testPage("one button finds the hardest start", { view, position: "quzzle" }, async (explorer) => {
  await explorer.expectDistance(84);
  await explorer.clickButton("Hardest start");
  await explorer.expectDistance(90);
});

testPage(
  "robots are placed by keys alone",
  { view, puzzle: "lunar", position: ".../.../1.." },
  async (explorer) => {
    await explorer.clickButton("Clear");
    await explorer.expectText("Distance", "no red robot");
    await explorer.clickButton("Red");
    await explorer.pressKeys("ArrowDown", "ArrowDown", "Enter");
    await explorer.clickButton("Robot");
    await explorer.pressKeys("ArrowRight", "ArrowRight", "Enter");
    await explorer.expectPosition(".../1.2/...");
    await explorer.expectDistance(1);
  },
);

testPage(
  "touch strokes remove and add paint",
  { view, puzzle: "cube" },
  async (explorer) => {
    await explorer.dragFinger([0, 0], [1, 0]);
    await explorer.expectPosition("c4x4:0710,10");
    await explorer.expectText("Distance", "paint for only 4 of the 6 faces");
    await explorer.dragFinger([0, 0], [1, 0]);
    await explorer.expectDistance(6);
    await explorer.clickButton("Tetrahedron");
    await explorer.page.waitForFunction(() =>
      document.querySelector("textarea")?.value.startsWith("t1x2:"),
    );
    await explorer.page.locator(".distance-panel:not(.stale)").waitFor();
    await explorer.expectText("Distance", /^\d+ rolls to go/);
  },
  PHONE,
);

testPage(
  "a switch is linked to a bridge",
  { view, puzzle: "bloxorz", position: "Soo--oT" },
  async (explorer) => {
    await explorer.expectText("Distance", "Unsolvable");
    await explorer.clickButton("Bridge");
    await explorer.dragMouse([3, 0], [4, 0]);
    await explorer.expectText("Distance", "Bridge a is never on");
    await explorer.clickButton("Soft switch");
    await explorer.clickCell([1, 0]);
    await explorer.expectText("Draft", "Pick the bridge");
    await explorer.clickCell([4, 0]);
    await explorer.expectPosition("SAoaaoT;a: bridge off;A: soft toggle a");
    await explorer.expectDistance(4);
    await explorer.clickButton("Erase");
    await explorer.clickCell([6, 0]);
    await explorer.expectText("Distance", "no hole yet");
    assert.equal(await explorer.page.locator(".board .disc").count(), 1);
  },
);

testPage(
  "another program's form is pasted, and the one-line form is copied",
  { view, position: "quzzle" },
  async (explorer) => {
    await explorer.expectDistance(84);
    await explorer.pastePosition("1A9BF0C00");
    await explorer.expectDistance(81);
    await explorer.clickButton("Copy");
    await explorer.expectText("Position", "Copied");
    assert.equal(
      await explorer.page.evaluate(() => navigator.clipboard.readText()),
      "BAAC/BAAC/DEEF/DGHF/I..J",
    );
  },
);

testPage("a diagonal drag makes one connected piece", { view }, async (explorer) => {
  await explorer.expectDistance(81);
  await explorer.clickButton("Clear");
  await explorer.clickButton("Piece");
  await explorer.dragMouse([1, 0], [2, 1]);
  await explorer.expectPosition(".AA./.AA./..../..../....");
});

testPage("the default goal of the 4x5 board can be removed", { view }, async (explorer) => {
  await explorer.expectDistance(81);
  await explorer.clickButton("Goal");
  await explorer.dragMouse([1, 0], [1, 3]);
  await explorer.expectText("Distance", "No piece has a goal yet");
});

testPage(
  "n-puzzle: swapping two tiles changes the parity",
  { view, puzzle: "n-puzzle", position: "1,2,3/4,5,6/7,0,8" },
  async (explorer) => {
    await explorer.expectDistance(1);
    await explorer.dragMouse([0, 0], [1, 0]);
    await explorer.expectPosition("2,1,3/4,5,6/7,0,8");
    await explorer.expectText("Distance", "Unsolvable");
  },
);

testPage(
  "rush-hour: erasing a car clears the exit",
  { view, puzzle: "rush-hour", position: "....B./....B./AA..B./....../....../......" },
  async (explorer) => {
    await explorer.expectDistance(2);
    await explorer.clickButton("Erase");
    await explorer.dragMouse([4, 0], [4, 2]);
    await explorer.expectDistance(1);
  },
);

const JAMMED_BOARD = [
  "A#....../##....../......../########/BBCDDEFF/GHCIJEKL/GMMIJNNL",
  "......../......../.......A/......../......../......../........",
].join(":");
testPage(
  "Hardest start says when it searched only what one layout reaches",
  // No piece can move, and the piece set is too large for a table.
  { view, position: JAMMED_BOARD },
  async (explorer) => {
    await explorer.clickButton("Hardest start");
    await explorer.expectText("Draft", "Other layouts were not searched.");
  },
);
