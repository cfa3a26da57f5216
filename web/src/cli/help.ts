import { COMMANDS, FLAGS, type Command, type Flag } from './flags.js';
import { alignColumns } from './terminal.js';

function optionLines(command: Command): string[] {
  return alignColumns(
    Object.entries<Flag>(FLAGS)
      .filter(([, flag]) => flag.commands.includes(command))
      .map(([name, { short, value, repeats, help, lacksSql }]) => [
        `  ${short ? `-${short}, ` : ''}--${name}` +
          `${value ? ` ${value}` : ''}${repeats ? '...' : ''}`,
        command === 'sql' && lacksSql ? 'Cannot be written as SQL' : help,
      ]),
  );
}

export function helpText(command: Command): string {
  const shown = command === 'serve' ? Object.values(COMMANDS) : [COMMANDS[command]];
  return [
    'Usage:',
    ...alignColumns(shown.map(({ usage, help }) => [`  tracepivot ${usage}`, help])),
    '',
    command === 'serve' ? "Options (for a command's own, add --help to it):" : 'Options:',
    ...optionLines(command),
    '',
    'A FILE may be compressed, an archive or a folder. For tables, query and sql, - is standard input.',
    'Exit codes: 0 success, 1 failure, 2 wrong usage, 3 a --fail-if or --fail-on-new check failed.',
    '',
  ].join('\n');
}
