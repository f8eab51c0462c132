// Times every call of the package in Node, beside the same call in native code on one thread.
// Run `js/build`, and then `node js/benchmark/run.js [FILTER]`.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @typedef {"distance" | "moves" | "hint" | "solve" | "board" | "export"} Call */
/** @typedef {import("../package/types.js").PuzzleName} PuzzleName */

const SECONDS_PER_CASE = 0.5;
/** @type {Call[]} */
const POSITION_CALLS = ["distance", "moves", "hint", "solve", "board"];
/** @type {[PuzzleName, start: string, exportOptions: object][]} */
const WORKLOADS = [
  ["klotski", "classic", { position: "classic", count: 100 }],
  ["rush-hour", "AA.B../...B.C/.PPB.C/...EEC/D...../D.FF..", { size: "4x4", count: 100 }],
  ["n-puzzle", "8,6,7/2,5,4/3,0,1", { size: "3x3", count: 100 }],
  ["lunar", "challenge-1", { robots: 4, count: 100 }],
  ["cube", "c4x4:C710,10", { count: 100 }],
  ["bloxorz", "level-1", { size: "8x6", count: 10 }],
];

const importStartTime = performance.now();
const startMemory = process.memoryUsage().rss;
/** @type {typeof import("../package/types.js")} */
const { open } = await import(new URL("../dist/node.js", import.meta.url).href);

/** Prints the time and memory from importing the package to the first Klotski hint. */
async function measureFirstHint() {
  (await open("klotski")).hint("classic");
  const milliseconds = performance.now() - importStartTime;
  const megabytes = (process.memoryUsage().rss - startMemory) / 1e6;
  console.log(`first Klotski hint: ${milliseconds.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`);
}

/**
 * Lists the positions of an optimal solution from `start`, without the solved one.
 * @param {PuzzleName} puzzle
 * @param {string} start
 */
async function listSolutionPositions(puzzle, start) {
  const tablebase = await open(puzzle);
  const positions = [tablebase.board(start).position];
  for (let move = tablebase.hint(start); move?.distance; move = tablebase.hint(move.position)) {
    positions.push(move.position);
  }
  return positions;
}

/**
 * Returns the seconds that the first call takes, with no table yet, and the mean of later calls.
 * @param {PuzzleName} puzzle
 * @param {Call} call
 * @param {any[]} inputs
 */
async function timeWasm(puzzle, call, inputs) {
  const tablebase = await open(puzzle);
  const runAll = () => inputs.forEach((input) => tablebase[call](input));
  let startTime = performance.now();
  const getElapsedSeconds = () => (performance.now() - startTime) / 1000;
  tablebase[call](inputs[0]);
  const first = getElapsedSeconds();

  const measureMean = () => {
    startTime = performance.now();
    let callCount = 0;
    for (; getElapsedSeconds() < SECONDS_PER_CASE; callCount += inputs.length) runAll();
    return getElapsedSeconds() / callCount;
  };
  // Repeated searches lead to a table, whose one build belongs to neither figure.
  measureMean();
  const later = measureMean();
  tablebase.close();
  return [first, later];
}

/**
 * Returns what `timeWasm` does, for `native.rs`.
 * @param {PuzzleName} puzzle
 * @param {Call} call
 * @param {unknown[]} inputs
 * @returns {number[]}
 */
function timeNative(puzzle, call, inputs) {
  const example = ["--package", "puzzlebase-wasm", "--example", "native-benchmark"];
  const output = execFileSync("cargo", ["run", "--quiet", "--release", ...example], {
    cwd: fileURLToPath(new URL(".", import.meta.url)),
    env: { ...process.env, RAYON_NUM_THREADS: "1" },
    input: JSON.stringify({ puzzle, call, inputs, seconds: SECONDS_PER_CASE }),
    encoding: "utf8",
  });
  return JSON.parse(output);
}

/** @param {number} value */
const round = (value) => Number(value.toPrecision(3));

await measureFirstHint();
/** @type {Record<string, object>} */
const results = {};
for (const [puzzle, start, exportOptions] of WORKLOADS) {
  const positions = await listSolutionPositions(puzzle, start);
  for (const call of [...POSITION_CALLS, /** @type {const} */ ("export")]) {
    const name = `${puzzle} ${call}`;
    if (!name.includes(process.argv[2] ?? "")) continue;
    const inputs = call === "export" ? [exportOptions] : positions;
    const [wasmFirst, wasmLater] = await timeWasm(puzzle, call, inputs);
    const [nativeFirst, nativeLater] = timeNative(puzzle, call, inputs);
    results[name] = {
      "first, ms": round(wasmFirst * 1e3),
      "native first": round(nativeFirst * 1e3),
      "later, µs": round(wasmLater * 1e6),
      "native later": round(nativeLater * 1e6),
      ratio: round(wasmLater / nativeLater),
    };
  }
}
console.table(results);
