// Loading and querying a request log, beside DuckDB-wasm. Each query is timed on its first run.

import { checkAgreement, checkTotals } from '../harness/answers.js';
import { ensureDuckDb } from '../harness/peers.js';
import { sizeOf } from '../harness/report.js';
import { PAGE_LINES } from '../page/shared.js';
import { requestsCsv } from '../workloads/requests.js';

/** @import { Answer } from '../harness/answers.js' */
/** @import { Bench } from '../harness/bench.js' */
/** @import { Input } from '../harness/inputs.js' */
/** @import { Figure } from '../harness/report.js' */
/** @import { View } from '../../web/src/protocol/view.js' */

/**
 * @typedef {object} Query
 * @property {string} work
 * @property {number} goal
 * @property {Omit<View, 'version'>} view
 * @property {number} [skipped] Lines before the page.
 * @property {string} sql
 */

/** @typedef {{ ms: number, value: Answer }} Timing */

const MEASURES = ['sum(duration_ms)', 'count()', 'sum(cache_hits) / sum(cache_lookups)'];
const ROW_FIELDS = ['duration_ms', 'time', 'service', 'endpoint', 'user', 'status', 'bytes'];
const SQL_MEASURES =
  'sum(duration_ms) total, count(*), sum(cache_hits) / nullif(sum(cache_lookups), 0)';
const SQL_PAGE = `order by total desc limit ${PAGE_LINES}`;
const SQL_ROWS = `select '', ${ROW_FIELDS.map((name) => `"${name}"`).join(', ')} from log`;
const SQL_LOAD = `create table log as from read_csv('input.csv')`;
const SQL_TOTALS = `select service, count(*), round(sum(duration_ms) * 1000), sum(bytes)::double,
  sum(cache_hits)::double, sum(cache_lookups)::double from log group by 1`;

/**
 * A view that is sorted by its first column.
 * @param {string[]} groups
 * @param {string[]} columns
 */
function viewOf(groups, columns = MEASURES, descending = true) {
  return { table: 'rows', groups, columns, sort: [{ formula: columns[0] ?? '', descending }] };
}

/**
 * @param {number} rowCount
 * @returns {Query[]}
 */
function queriesFor(rowCount) {
  const middle = Math.floor(rowCount / 2);
  return [
    {
      work: 'Group by endpoint, with a ratio',
      goal: 8,
      view: viewOf(['endpoint']),
      sql: `select endpoint, ${SQL_MEASURES} from log group by 1 ${SQL_PAGE}`,
    },
    {
      work: 'Group by service > endpoint',
      goal: 8,
      view: { ...viewOf(['service', 'endpoint']), expansion: { depth: 2 } },
      sql: `select coalesce(endpoint::text, service::text), ${SQL_MEASURES} from log
        group by grouping sets ((service), (service, endpoint))
        order by max(total) over (partition by service) desc, total desc, endpoint nulls first
        limit ${PAGE_LINES}`,
    },
    {
      work: 'Group by user',
      goal: 4,
      view: viewOf(['user']),
      sql: `select "user", ${SQL_MEASURES} from log group by 1 ${SQL_PAGE}`,
    },
    {
      work: 'Filter + group',
      goal: 4,
      view: { ...viewOf(['endpoint']), filter: 'status >= 400' },
      sql: `select endpoint, ${SQL_MEASURES} from log where status >= 400 group by 1 ${SQL_PAGE}`,
    },
    {
      work: 'p95 by endpoint',
      goal: 3,
      view: viewOf(['endpoint'], ['p95(duration_ms)']),
      sql: `select endpoint, quantile_cont(duration_ms, 0.95) total from log
        group by 1 ${SQL_PAGE}`,
    },
    {
      work: 'Sort: first page',
      goal: 5,
      view: viewOf([], ROW_FIELDS),
      sql: `${SQL_ROWS} order by duration_ms desc limit ${PAGE_LINES}`,
    },
    {
      // The other direction, so that the sort above cannot serve it.
      work: 'Sort: a middle page',
      goal: 10,
      view: viewOf([], ROW_FIELDS, false),
      skipped: middle,
      sql: `${SQL_ROWS} order by duration_ms limit ${PAGE_LINES} offset ${middle}`,
    },
  ];
}

/**
 * @template T
 * @param {Query[]} queries
 * @param {(query: Query) => Promise<T>} run
 */
async function runEach(queries, run) {
  const results = [];
  for (const query of queries) results.push(await run(query));
  return results;
}

/**
 * @param {Bench} bench
 * @param {Input} input
 * @param {Query[]} queries
 */
function measureTracepivot(bench, input, queries) {
  return bench.inTab('tracepivot', input, async ({ call, peakMiB }) => {
    const load = { ms: (await call.open()).ms, mib: peakMiB() };
    const timings = await runEach(queries, ({ view, skipped }) => call.show(view, skipped));
    checkTotals('Tracepivot', (await call.totals(input.expected)).value, input.expected);
    return { load, timings };
  });
}

/**
 * @param {Bench} bench
 * @param {Input} input
 * @param {Query[]} queries
 */
function measureDuckDb(bench, input, queries) {
  return bench.inTab('duckdb', input, async ({ call, peakMiB }) => {
    await call.start();
    const { ms } = await call.execute(SQL_LOAD);
    const load = { ms, mib: peakMiB() };
    const timings = await runEach(queries, ({ sql }) => call.select(sql));
    checkTotals('DuckDB', (await call.select(SQL_TOTALS)).value, input.expected);

    // DuckDB is quickest with enums as keys. Converting them is not timed.
    for (const key of ['service', 'endpoint', 'user']) {
      await call.execute(`create type ${key}_enum as enum (select distinct "${key}" from log);
        alter table log alter "${key}" type ${key}_enum`);
    }
    return { load, timings, enumTimings: await runEach(queries, ({ sql }) => call.select(sql)) };
  });
}

/**
 * @param {string} work
 * @param {Timing | undefined} ours
 * @param {Timing | undefined} theirs
 * @returns {Figure}
 */
function compare(work, ours, theirs) {
  checkAgreement(work, ours?.value ?? [], theirs?.value ?? []);
  return { work, unit: 'ms', ours: ours?.ms ?? NaN, against: ['DuckDB-wasm', theirs?.ms ?? NaN] };
}

/** @type {import('./case.js').Case} */
export const csv = {
  about: 'Load a 5M-row CSV and query it, beside DuckDB-wasm',
  setUp: ensureDuckDb,
  async run(bench) {
    const input = await bench.input(requestsCsv, 5_000_000);
    const queries = queriesFor(input.count);
    const ours = await measureTracepivot(bench, input, queries);
    const peer = await measureDuckDb(bench, input, queries);
    const load = `Load ${sizeOf(input, 'rows')}`;
    return [
      {
        work: load,
        unit: 'ms',
        ours: ours.load.ms,
        against: ['DuckDB-wasm', peer.load.ms],
        goal: 4,
      },
      {
        work: `${load}: peak memory`,
        unit: 'MiB',
        ours: ours.load.mib,
        against: ['DuckDB-wasm', peer.load.mib],
        goal: 2,
      },
      ...queries.map(({ work, goal }, i) => ({
        ...compare(work, ours.timings[i], peer.timings[i]),
        goal,
      })),
      ...queries.map(({ work }, i) => ({
        ...compare(`${work} (ENUM keys)`, ours.timings[i], peer.enumTimings[i]),
        goal: 1.5,
      })),
    ];
  },
};

/** @type {import('./case.js').Case} */
export const firstQuery = {
  about: 'The first query of a fresh process on a 2M-row CSV, beside DuckDB-wasm',
  setUp: ensureDuckDb,
  async run(bench) {
    const input = await bench.input(requestsCsv, 2_000_000);
    const queries = queriesFor(input.count).filter(
      ({ view }) => view.groups?.length && !view.filter,
    );
    return runEach(queries, async ({ work, goal, view, sql }) => {
      const ours = await bench.inTab('tracepivot', input, async ({ call }) => {
        await call.open();
        return call.show(view);
      });
      const peer = await bench.inTab('duckdb', input, async ({ call }) => {
        await call.start();
        await call.execute(SQL_LOAD);
        return call.select(sql);
      });
      return { ...compare(work, ours, peer), goal };
    });
  },
};
