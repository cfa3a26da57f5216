// DuckDB-wasm's default build (one thread, native exceptions), in its worker, in memory.

import { inputFile, load, toAnswer } from './shared.js';

/**
 * The part of DuckDB-wasm's API that is used here.
 * @typedef {{ toArray(): (string | number | bigint | null)[] }} Row
 * @typedef {{ query(sql: string): Promise<{ toArray(): Row[] }> }} Connection
 * @typedef {{
 *   instantiate(url: string): Promise<void>,
 *   connect(): Promise<Connection>,
 *   registerFileHandle(name: string, file: File, protocol: number, direct: boolean): Promise<void>,
 * }} Database
 * @typedef {{
 *   AsyncDuckDB: new (logger: object, worker: Worker) => Database,
 *   VoidLogger: new () => object,
 *   DuckDBDataProtocol: { BROWSER_FILEREADER: number },
 * }} DuckDb
 */

/** @type {Connection} */
let connection;

export async function start() {
  const duckdb = /** @type {DuckDb} */ (await load('/peers/duckdb.js'));
  const worker = new Worker('/peers/duckdb-browser-eh.worker.js');
  const database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), worker);
  await database.instantiate(new URL('/peers/duckdb-eh.wasm', location.href).href);
  const protocol = duckdb.DuckDBDataProtocol.BROWSER_FILEREADER;
  await database.registerFileHandle('input.csv', inputFile(), protocol, true);
  connection = await database.connect();
  await execute('set autoinstall_known_extensions = false; set autoload_known_extensions = false');
}

/** @param {string} sql */
export async function execute(sql) {
  await connection.query(sql);
}

/** @param {string} sql */
export async function select(sql) {
  return toAnswer((await connection.query(sql)).toArray().map((row) => row.toArray()));
}
