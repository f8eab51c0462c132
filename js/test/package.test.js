// Tests the package as a user gets it: `.ci/js` runs this where the packed package is installed.
// PUZZLEBASE is the path of the native command, whose output the package must match.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "puzzlebase";

/** @typedef {import("puzzlebase").PuzzleName} PuzzleName */

const tablesDirectory = mkdtempSync(join(tmpdir(), "puzzlebase-"));
after(() => rmSync(tablesDirectory, { recursive: true }));

/**
 * Runs the command, and returns its standard output.
 * @param {string} commandLine The arguments, separated by spaces.
 */
function runCommand(commandLine, directory = tablesDirectory) {
  const words = [...commandLine.split(" "), "--tables", directory];
  const command = process.env.PUZZLEBASE ?? "puzzlebase";
  return execFileSync(command, words, { encoding: "utf8", stdio: "pipe" });
}

/** @param {string} text */
function parseJsonLines(text) {
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

test("the module is under 1 MB gzipped", () => {
  const module = readFileSync(new URL("bindings_bg.wasm", import.meta.resolve("puzzlebase")));
  const byteCount = gzipSync(module).length;
  assert.ok(byteCount < 1_000_000, `${byteCount} bytes`);
});

test("hints solve the classic Klotski in the published 81 moves", async () => {
  const klotski = await open("klotski");
  let [position, moveCount] = ["classic", 0];
  for (let move; (move = klotski.hint(position)); position = move.position) moveCount++;
  assert.deepEqual([moveCount, klotski.board(position).solved], [81, true]);
  assert.equal((await open("klotski", { metric: "steps" })).distance("classic"), 116);
});

test("solve gives what the command prints", async () => {
  /** @type {[PuzzleName, string][]} */
  const cases = [
    ["klotski", "quzzle"],
    ["klotski", "A.#./..#.:...A/...."],
    ["rush-hour", "AA.B../...B.C/.PPB.C/...EEC/D...../D.FF.."],
    ["n-puzzle", "8,6,7/2,5,4/3,0,1"],
    ["lunar", "challenge-1"],
    ["cube", "t1x2#1"],
    ["bloxorz", "splitter"],
  ];
  for (const [puzzle, position] of cases) {
    const expected = JSON.parse(runCommand(`solve ${puzzle} ${position} --json`));
    const actual = (await open(puzzle)).solve(position);
    assert.deepEqual(actual, { ...expected, method: actual.method }, position);
  }
});

// Seeded output must not depend on the width of `usize`, which is 32 bits here.
test("export gives the rows that the command writes", async () => {
  const fields = /** @type {const} */ (["id", "family", "optimal_solutions", "prompt"]);
  /** @type {[PuzzleName, import("puzzlebase").ExportOptions<any>, string][]} */
  const cases = [
    ["cube", { count: 20, distance: [8, 12], seed: 3 }, "--count 20 --distance 8..12 --seed 3"],
    ["cube", { count: 9, uniform: true, fields }, `--count 9 --uniform --fields ${fields}`],
    [
      "lunar",
      { robots: 4, per_distance: 2, distance: [3, Infinity], seed: 2n ** 63n + 1n },
      "--robots 4 --per-distance 2 --distance 3.. --seed 9223372036854775809",
    ],
    [
      "lunar",
      { robots: 4, count: 30, split: { train: 0.8, test: 0.2 }, side: "test" },
      "--robots 4 --count 30 --split train=0.8,test=0.2 --side test",
    ],
    ["klotski", { position: "quzzle", count: 9, pack: true }, "quzzle --count 9 --pack"],
    ["klotski", { position: "classic", count: 9, seed: 5 }, "classic --count 9 --seed 5"],
    ["n-puzzle", { size: [3, 3], count: 9 }, "--size 3x3 --count 9"],
    ["rush-hour", { size: "4x4", count: 9 }, "--size 4x4 --count 9"],
    ["bloxorz", { size: "8x6", count: 3, seed: 7 }, "--size 8x6 --count 3 --seed 7"],
  ];
  for (const [puzzle, options, flags] of cases) {
    const expected = parseJsonLines(runCommand(`export ${puzzle} ${flags}`));
    assert.deepEqual((await open(puzzle)).export(options), expected, flags);
  }
});

test("invalid input throws, and the tablebase stays usable", async () => {
  const cube = await open("cube");
  for (const position of ["", "nonsense", "\u{D800}", "c99x99:0,0", "x".repeat(2 ** 20 + 1)]) {
    assert.throws(() => cube.distance(position), { name: "Error" });
  }
  // @ts-expect-error A position is a string.
  assert.throws(() => cube.moves(7), TypeError);
  assert.throws(() => cube.export({ count: NaN }), { option: "count" });
  assert.throws(() => cube.export({ cuont: 3 }), { option: "cuont" });
  assert.throws(() => cube.export({ size: "7x7" }), { command: /^puzzlebase generate cube/ });
  assert.equal(cube.distance("c4x4:C710,10"), 6);

  // @ts-expect-error There is no such puzzle.
  await assert.rejects(open("chess"), { option: "puzzle" });
  await assert.rejects(open("cube", { metric: "steps" }), { option: "metric" });
  // @ts-expect-error There is no such option.
  await assert.rejects(open("cube", { metrik: "rolls" }), TypeError);
  cube.close();
  assert.throws(() => cube.distance("c4x4:C710,10"), /closed/);
});

test("open uses the bytes of table files, and rejects other bytes", async () => {
  const directory = join(tablesDirectory, "one-table");
  runCommand("generate bloxorz level-1", directory);
  const [name] = readdirSync(directory).filter((name) => name.endsWith(".pzb"));
  const bytes = readFileSync(join(directory, name));
  assert.equal((await open("bloxorz")).solve("level-1").method, "search");
  const solution = (await open("bloxorz", { tables: [bytes] })).solve("level-1");
  assert.deepEqual([solution.distance, solution.method], [7, "table"]);

  await assert.rejects(open("bloxorz", { tables: [bytes.subarray(0, -1)] }), { name: "Error" });
  await assert.rejects(open("cube", { tables: [bytes] }), { name: "Error" });
});
