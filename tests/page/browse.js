// The Browse view: histograms, samples, generated puzzles and downloads.

import assert from "node:assert/strict";

import { describeBuild } from "./explorer-page.js";
import { PHONE, PUZZLE_NAMES, testPage } from "./harness.js";

const view = "browse";
const CUBE = { view, puzzle: "cube", size: "3x3" };
const LEVELS = { view, puzzle: "bloxorz" };

for (const puzzle of PUZZLE_NAMES) {
  testPage(
    `${puzzle}: a bar samples a puzzle at its distance`,
    { view, puzzle },
    async (explorer) => {
      await explorer.page.locator('.plot [data-distance="7"]').click();
      await explorer.expectText("Sample", /^7 \w+ to solve/);
      await explorer.clickButton("Play");
      await explorer.expectDistance(7);
    },
  );
}

testPage(
  "a bad option is named, and removes the old sample",
  { view, puzzle: "cube" },
  async (explorer) => {
    await explorer.expectText("Space", "up to 17 rolls");
    await explorer.page.getByRole("slider").press("Home");
    await explorer.expectText("Sample", /^6 rolls/);
    await explorer.page.getByLabel("Size").fill("huge");
    await explorer.pressKeys("Enter");
    await explorer.expectText("Space", "“Size” cannot be “huge”");
    assert.equal(await explorer.page.locator(".board .figure").count(), 0);
    assert.ok(await explorer.getButton("Play").isDisabled());

    await explorer.page.goBack();
    await explorer.expectText("Sample", /^6 rolls/);
    assert.equal(await explorer.page.getByRole("alert").count(), 0);
  },
);

testPage("a failed first sample shows its error", { puzzle: "bloxorz" }, async (explorer) => {
  await explorer.expectText("Moves", "Best");
  await explorer.failNextRequest("deal", "the disk is full");
  await explorer.clickLink("Browse");
  await explorer.expectText("Sample", "The disk is full.");
  await explorer.clickButton("Another puzzle");
  await explorer.expectText("Sample", "to solve");
  assert.equal(await explorer.page.getByRole("alert").count(), 0);
});

testPage("new levels are offered by name, at a chosen difficulty", LEVELS, async (explorer) => {
  await explorer.selectOption("Puzzles from", { label: "New levels, 8x6" });
  // An 8x6 level has 4 to 16 rolls.
  await explorer.page.getByRole("button", { name: /^Hard ?13 to 16 rolls/ }).click();
  await explorer.expectText("Sample", /^1[3-6] rolls/);
  await explorer.page.getByRole("button", { name: /^Easy ?4 to 8 rolls/ }).click();
  await explorer.expectText("Sample", /^[4-8] rolls/);
  assert.equal(await explorer.page.getByRole("alert").count(), 0);
  await explorer.clickButton("Play");
  await explorer.expectText("Distance", /^[4-8] rolls to go/);
});

testPage("a set is downloaded with its filters", { view, puzzle: "cube" }, async (explorer) => {
  await explorer.page.getByLabel("How many").fill("6");
  await explorer.page.getByLabel("Distances").fill("9..11");
  await explorer.page.getByLabel("One best solution").check();
  const { fileName, rows } = await explorer.captureDownload();
  assert.equal(fileName, "cube.jsonl");
  assert.deepEqual(
    rows.map(({ distance }) => distance),
    [9, 9, 10, 10, 11, 11],
  );
});

for (const [deviceName, device] of Object.entries({ desktop: {}, phone: PHONE })) {
  testPage(
    `${deviceName}: Download stays under the pointer when an option changes`,
    LEVELS,
    async (explorer) => {
      const { page } = explorer;
      await explorer.expectText("Sample", "to solve");
      await page.getByLabel("How many").fill("2");
      await page.getByLabel("Size").fill("6x5");
      const { rows } = await explorer.captureDownload(async () => {
        await explorer.getButton("Download").hover();
        // The press moves the focus, which applies the size. The page changes before the release.
        await page.mouse.down();
        await explorer.expectText("Space", "New puzzles");
        await explorer.expectText("Sample", "to solve");
        await page.mouse.up();
      });
      assert.equal(rows.length, 2);
      for (const { position } of rows) assert.match(position, /^[^/]{1,6}\//);
    },
    device,
  );
}

testPage(
  "a download continues through a change of option and of view",
  LEVELS,
  async (explorer) => {
    await explorer.expectText("Sample", "to solve");
    await explorer.page.getByLabel("How many").fill("3");
    const resumeRequest = await explorer.delayNextRequest("export", describeBuild("bloxorz"));
    const { rows } = await explorer.captureDownload(async () => {
      await explorer.clickButton("Download");
      await explorer.page.getByLabel("Size").fill("6x5");
      await explorer.clickLink("Explore");
      await explorer.clickLink("Browse");
      await explorer.expectText("Download a set", "1,500 positions");
      await resumeRequest();
    });
    assert.equal(rows.length, 3);
  },
);

testPage("an empty set is reported in the form's terms, and not saved", CUBE, async (explorer) => {
  let downloadCount = 0;
  explorer.page.on("download", () => downloadCount++);
  await explorer.page.getByLabel("Distances").fill("90..");
  await explorer.clickButton("Download");
  await explorer.expectText("Download a set", /Nothing was saved.*“Distances” \(90\.\.\)/);

  await explorer.page.getByLabel("How many").fill("20000");
  assert.equal(await explorer.page.getByRole("alert").count(), 0);
  await explorer.clickButton("Download");
  await explorer.expectText("Download a set", "“How many” can be at most 10,000");
  assert.equal(downloadCount, 0);
});

testPage(
  "rush-hour: the 6x6 catalog is offered as a command",
  { view, puzzle: "rush-hour", size: "6x6" },
  async (explorer) => {
    await explorer.expectText("Space", "puzzlebase generate rush-hour");
    await explorer.page.getByLabel("Size").fill("4x4");
    await explorer.pressKeys("Enter");
    await explorer.expectText("Sample", "to solve");
  },
);

testPage(
  "n-puzzle: 4x4 puzzles are generated",
  { view, puzzle: "n-puzzle", size: "4x4", distance: "10" },
  async (explorer) => {
    await explorer.page.getByRole("group", { name: "Difficulty" }).waitFor();
    await explorer.clickButton("Play");
    await explorer.expectDistance(10);
  },
);
