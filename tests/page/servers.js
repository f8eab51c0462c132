// Starts either of the page's back ends on a free loopback port.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {{url: string, stop: () => Promise<void>}} RunningServer */

const REPOSITORY_ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.PUZZLEBASE_BIN ?? join(REPOSITORY_ROOT, "target/debug/puzzlebase");
const SITE_DIRECTORY = process.env.PUZZLEBASE_SITE ?? join(REPOSITORY_ROOT, "js/site");
/** The site is not served at the root, so an absolute URL in the page fails the tests. */
const SITE_PATH = "/games/explorer/";
/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Runs `puzzlebase serve` with an empty table directory.
 * @returns {Promise<RunningServer>}
 */
export async function startCommandServer() {
  const tableDirectory = await mkdtemp(join(tmpdir(), "puzzlebase-page-"));
  const child = spawn(BINARY, ["serve", "--port", "0", "--tables", tableDirectory], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [url] = await once(createInterface(child.stdout), "line");
  const stop = async () => {
    child.kill();
    await once(child, "exit");
    await rm(tableDirectory, { recursive: true, force: true });
  };
  return { url, stop };
}

/**
 * Serves the files of the static site, and nothing else.
 * @returns {Promise<RunningServer>}
 */
export async function startStaticServer() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const fileName = pathname.slice(SITE_PATH.length) || "index.html";
    const body =
      pathname.startsWith(SITE_PATH) &&
      (await readFile(join(SITE_DIRECTORY, fileName)).catch(() => undefined));
    if (body)
      response.writeHead(200, { "content-type": CONTENT_TYPES[extname(fileName)] }).end(body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const stop = async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  return { url: `http://127.0.0.1:${port}${SITE_PATH}`, stop };
}
