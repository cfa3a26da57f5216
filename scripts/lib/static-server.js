// A loopback file server for tests, benchmarks and recordings. It stands for "any static host", so
// it shares nothing with the server that the package ships.

import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, sep } from 'node:path';

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * @typedef {object} Site
 * @property {Record<string, string>} [folders] Folders by URL prefix, such as `/` or `/tools/`.
 * @property {Record<string, string | import('node:http').RequestListener>} [routes] By exact path:
 *   the body to send, or a handler. Routes come before folders.
 * @property {Record<string, string>} [headers] Sent with every response.
 */

/** @typedef {{ origin: string, close: () => Promise<void> }} StaticServer */

/**
 * @param {Record<string, string>} folders
 * @param {string} urlPath
 */
function findFile(folders, urlPath) {
  for (const [prefix, folder] of Object.entries(folders)) {
    if (!urlPath.startsWith(prefix)) continue;
    const path = join(
      folder,
      urlPath.slice(prefix.length),
      urlPath.endsWith('/') ? 'index.html' : '',
    );
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && path.startsWith(join(folder, sep))) return { path, size: stats.size };
  }
  return undefined;
}

/** @param {string} path */
function contentTypeOf(path) {
  return CONTENT_TYPES[extname(path) || '.html'] ?? 'application/octet-stream';
}

/**
 * Serves a site on a free port. Two calls give two origins.
 * @param {Site} site
 * @returns {Promise<StaticServer>}
 */
export async function serve({ folders = {}, routes = {}, headers = {} }) {
  const server = createServer((request, response) => {
    const urlPath = decodeURIComponent(new URL(request.url ?? '/', 'http://127.0.0.1').pathname);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);

    const route = routes[urlPath];
    if (typeof route === 'function') return route(request, response);
    if (route !== undefined) {
      return void response.writeHead(200, { 'Content-Type': contentTypeOf(urlPath) }).end(route);
    }
    const file = findFile(folders, urlPath);
    if (!file) return void response.writeHead(urlPath === '/favicon.ico' ? 204 : 404).end();
    response.writeHead(200, {
      'Content-Type': contentTypeOf(file.path),
      'Content-Length': file.size,
    });
    createReadStream(file.path).pipe(response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(undefined)));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    origin: `http://127.0.0.1:${port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
