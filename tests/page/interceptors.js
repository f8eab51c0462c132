// Functions that run in the page, and make its next request to an endpoint fail or wait.
//
// Playwright's `page.route` is not used, because Chromium starts and stops its interception
// asynchronously: a request that is sent just afterwards can bypass it, or hang.

/** @import { JobProgress } from "../../src/server/page/types.js" */

/**
 * With `error`, the request fails with status 500. With `progress`, the back end reports that
 * progress, and the request waits for a "resume-request" event.
 * @typedef {{endpoint: string, error?: string, progress?: JobProgress}} Interception
 */

/**
 * Intercepts a request to `puzzlebase serve`.
 * @param {Interception} interception
 */
export function interceptHttpRequest({ endpoint, error, progress }) {
  const originalFetch = window.fetch;
  let hasIntercepted = false;
  window.fetch = async (url, options) => {
    if (progress && url === "api/progress") return Response.json([progress]);
    if (hasIntercepted || !String(url).endsWith(`/${endpoint}`)) return originalFetch(url, options);
    hasIntercepted = true;
    if (error) return Response.json({ error }, { status: 500 });
    await new Promise((resolve) => {
      addEventListener("resume-request", resolve, { once: true });
      options?.signal?.addEventListener("abort", resolve);
    });
    return originalFetch(url, options);
  };
}

/**
 * Intercepts a request to a worker of the static site.
 * @param {Interception} interception
 */
export function interceptWorkerRequest({ endpoint, error, progress }) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (/** @type {{id: number, path: string}} */ request) {
    const forwardRequest = () => postMessage.call(this, request);
    if (!request.path.endsWith(`/${endpoint}`)) return forwardRequest();
    Worker.prototype.postMessage = postMessage;
    const data = error ? { status: 500, body: JSON.stringify({ error }) } : { progress };
    const event = new MessageEvent("message", { data: { id: request.id, ...data } });
    setTimeout(() => this.dispatchEvent(event));
    addEventListener("resume-request", forwardRequest, { once: true });
  };
}
