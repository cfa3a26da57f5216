import type { ColumnInfo, DataSetInfo, TableInfo, VariantNode } from '../protocol/data-set.js';
import { bigintsAsDigits } from '../worker/arguments.js';
import type { Arguments } from './arguments.js';
import { ExitCode } from './flags.js';
import { openFiles } from './inputs.js';
import { alignColumns, print, printable, warnOfDiagnostics } from './terminal.js';

/** Toggles as check boxes and modes as radio buttons, nested as in the page's menu. */
function variantRows(node: VariantNode, indent: string, isDefault = false): string[][] {
  if (node.kind === 'null') return [];
  if (node.kind === 'modes') {
    return node.modes.flatMap((mode, at) => variantRows(mode, indent, at === node.defaultIndex));
  }
  const beneath = variantRows(node.child, `${indent}  `);
  if (node.kind === 'modesToggle') return [[`${indent}[ ] ${node.label}`], ...beneath];
  const mark = node.kind === 'toggle' ? '[ ]' : `(${isDefault ? '*' : ' '})`;
  const { name, type, label } = node.variant;
  return [[`${indent}${mark} @${name}`, type, '', label], ...beneath];
}

function columnRows({ formula, type, aggregation, label, variants }: ColumnInfo): string[][] {
  return [
    [`  ${formula}`, type, aggregation ?? 'composed', label],
    ...variantRows(variants, '    '),
  ];
}

function tableLines({ id, rowCount, description, columns, presets }: TableInfo): string[] {
  const rows = `${rowCount.toLocaleString('en')} ${rowCount === 1 ? 'row' : 'rows'}`;
  return [
    `${id} (${rows})${description && `: ${description}`}`,
    ...alignColumns(columns.flatMap(columnRows)),
    '  Presets:',
    ...alignColumns(presets.map((preset) => [`    ${preset.name}`, preset.description])),
    '',
  ];
}

function optionLines({ files, formats }: DataSetInfo): string[] {
  const used = new Set(files.map((file) => file.format));
  const options = formats.flatMap((format) => (used.has(format.id) ? format.options : []));
  return alignColumns([
    [`  format=${formats.map(({ id }) => id).join('|')}`, 'In place of detection'],
    ...options.map(({ name, choices, label }) => [
      `  ${name}=${choices.join('|') || '...'}`,
      label,
    ]),
  ]);
}

function textLines(info: DataSetInfo): string[] {
  return [...info.tables.flatMap(tableLines), 'Options for --import:', ...optionLines(info)];
}

function jsonLines(info: DataSetInfo): string[] {
  return JSON.stringify(info, bigintsAsDigits, 2).split('\n');
}

export async function tables(args: Arguments): Promise<number> {
  const linesOf = args.choice('format', ['table', 'json']) === 'json' ? jsonLines : textLines;
  const { info } = await openFiles(args);
  warnOfDiagnostics(info.diagnostics);
  await print(`${linesOf(info).map(printable).join('\n')}\n`);
  return ExitCode.success;
}
