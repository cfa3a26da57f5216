// The commands and their flags. Parsing and `--help` both follow this table.

export type Command = 'serve' | 'tables' | 'query' | 'report' | 'export' | 'sql';

export interface Flag {
  commands: Command[];
  /** What the value is called in the help. A flag without it takes none. */
  value?: string;
  repeats?: boolean;
  short?: string;
  help: string;
  /** `sql` takes it only to say why it has no SQL and what to do instead. */
  lacksSql?: boolean;
}

export const COMMANDS: Record<Command, { usage: string; help: string }> = {
  serve: { usage: '[FILE...]', help: 'Serve the app on this machine, and open the files in it' },
  tables: { usage: 'tables FILE...', help: 'List the tables, columns, variants and presets' },
  query: { usage: 'query FILE...', help: 'Print a pivot table; by default, the best preset' },
  report: { usage: 'report FILE... -o PAGE', help: 'Write one interactive page, data included' },
  export: { usage: 'export FILE... --to DIR', help: "Write each trace's tables as Parquet" },
  sql: { usage: 'sql FILE... --from EXPR', help: 'Print a view as SQL for ClickHouse' },
};

const all: Command[] = ['serve', 'tables', 'query', 'report', 'export', 'sql'];
const views: Command[] = ['query', 'report', 'sql'];
const viewsWithoutSql = { commands: views, lacksSql: true };

export const FLAGS = {
  table: { commands: views, value: 'ID', help: 'The table to read' },
  group: { commands: views, value: 'EXPR', repeats: true, help: 'A group key, outermost first' },
  select: { commands: views, value: 'EXPR', repeats: true, help: 'A column' },
  where: { commands: views, value: 'EXPR', repeats: true, help: 'Keep the rows where it is true' },
  having: { commands: views, value: 'EXPR', repeats: true, help: 'Keep groups where it is true' },
  range: { commands: views, value: 'FROM..TO', help: 'A time range, such as 50us..90us' },
  during: {
    ...viewsWithoutSql,
    value: 'EXPR',
    repeats: true,
    help: 'Keep to the times of the rows where it is true',
  },
  'during-table': {
    ...viewsWithoutSql,
    value: 'ID',
    help: 'The table of those rows; by default slices',
  },
  'during-on': {
    ...viewsWithoutSql,
    value: 'thread|process',
    help: 'Keep to the same thread or process as well',
  },
  spread: { ...viewsWithoutSql, value: 'EXPR', help: 'A key whose values become columns' },
  sort: { commands: views, value: 'EXPR[:desc]', repeats: true, help: 'A sort key' },
  preset: { commands: views, value: 'NAME', help: 'Start from a preset' },
  view: { commands: views, value: 'FILE', help: 'Start from a saved view' },
  board: { commands: ['serve', 'report'], value: 'FILE', help: 'Show a saved board' },
  baseline: {
    commands: ['serve', ...views],
    lacksSql: true,
    value: 'FILE',
    repeats: true,
    help: 'A file or folder to compare with',
  },
  'baseline-range': { ...viewsWithoutSql, value: 'FROM..TO', help: "The baseline's time range" },
  run: { commands: views, value: 'EXPR', help: 'The key that tells repeated runs apart' },
  lookup: {
    ...viewsWithoutSql,
    value: 'FILE',
    repeats: true,
    help: 'A small table whose columns to add, as STEM.COLUMN',
  },
  on: {
    ...viewsWithoutSql,
    value: 'KEY',
    repeats: true,
    help: "Its key: a column of both, or 'FORMULA = COLUMN'",
  },
  limit: { commands: ['query', 'sql'], value: 'N', help: 'Print at most this many lines' },
  'fail-if': {
    commands: ['query'],
    value: 'EXPR',
    help: 'List the groups where it is true, and exit with 3 if there are any',
  },
  'fail-on-new': { commands: ['query'], help: 'Exit with 3 if a group is not in the baseline' },
  'as-shown': {
    commands: ['query'],
    help: 'Write the lines that the page would show, as it exports them',
  },
  timing: { commands: ['query'], help: 'Add how long opening and the query took' },
  format: {
    commands: ['tables', 'query'],
    value: 'FORMAT',
    help: 'table or json; for query also csv, markdown, arrow or parquet',
  },
  output: { commands: ['report'], value: 'PAGE', short: 'o', help: 'The HTML file to write, or -' },
  to: { commands: ['export'], value: 'DIR', help: 'The folder for DIR/TABLE/NAME.parquet' },
  from: {
    commands: ['sql'],
    value: 'EXPR',
    help: "The exported rows: a table, or such as file('DIR/slices/*.parquet')",
  },
  port: { commands: ['serve'], value: 'N', help: 'The port to listen on; 0 takes any free one' },
  'no-open': { commands: ['serve'], help: 'Do not open a browser' },
  import: {
    commands: all,
    value: 'NAME=VALUE',
    repeats: true,
    help: 'An import option; `tables` lists those of the files',
  },
  plugin: { commands: all, value: 'MODULE', repeats: true, help: 'Load a JavaScript plugin' },
  'memory-budget': {
    commands: ['tables', 'query', 'export', 'sql'],
    value: 'MB',
    help: 'Use at most this much',
  },
  help: { commands: all, short: 'h', help: 'Print this help' },
  version: { commands: all, help: 'Print the version' },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export const ExitCode = { success: 0, failure: 1, usage: 2, checkFailed: 3 } as const;
