// A static server on this computer only.

import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/**
 * Serves a folder under a path, to any origin. Port 0 picks a free one.
 * @param {string} folder
 * @param {{ port?: number, path?: string }} options
 */
export async function serve(folder, { port = 0, path = "/" } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(path)) return void response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    files(request, response.setHeader("Access-Control-Allow-Origin", "*"));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}${path}`, close };
}
