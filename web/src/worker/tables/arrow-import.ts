// Reads Arrow IPC as the columns of a table definition.

import { tableFromIPC, Type, type Column, type DataType } from '@uwdata/flechette';
import type { CellInput, TableColumn } from '../../protocol/table-definition.js';
import { bigintsAsDigits } from '../arguments.js';
import { optionalList, within } from './checks.js';

/** By Arrow's TimeUnit. */
const NANOSECONDS = [1_000_000_000n, 1_000_000n, 1000n, 1n];

function isText(type: DataType): boolean {
  if (type.typeId === Type.Dictionary) return isText(type.dictionary);
  return [Type.Utf8, Type.LargeUtf8, Type.Utf8View].some((id) => id === type.typeId);
}

function asJson(value: unknown): string | null {
  const plain = (key: string, part: unknown) =>
    ArrayBuffer.isView(part) ? Array.from(part as Uint8Array) : bigintsAsDigits(key, part);
  return value === null ? null : JSON.stringify(value, plain);
}

function valuesOf(column: Column<unknown>, type: DataType): Omit<TableColumn, 'name'> {
  const values = column.toArray() as ArrayLike<CellInput>;
  switch (type.typeId) {
    case Type.Dictionary:
      return valuesOf(column, type.dictionary);
    case Type.Timestamp:
    case Type.Duration:
    case Type.Time: {
      const scale = NANOSECONDS[type.unit] ?? 1n;
      const scaled = (time: CellInput) => (time === null ? null : BigInt(time as bigint) * scale);
      const isInstant = type.typeId === Type.Timestamp;
      return { type: isInstant ? 'datetime' : 'duration', values: Array.from(values, scaled) };
    }
    case Type.Float:
    case Type.Decimal:
      return { type: 'real', values };
    case Type.List:
    case Type.LargeList:
      if (isText(type.children[0].type)) return { type: 'path', values };
      break;
    case Type.Int:
    case Type.Bool:
    case Type.Date:
    case Type.Null:
      return { values };
    default:
  }
  return { type: 'text', values: isText(type) ? values : Array.from(values, asJson) };
}

/** A column for each field, refined by the given one of its name, and then the other given ones. */
export function withArrowColumns(bytes: Uint8Array, given?: TableColumn[]): TableColumn[] {
  const options = { useBigInt: true, useBigIntTimestamp: true, useDate: true };
  const table = within('its Arrow data cannot be read', () => tableFromIPC(bytes, options));
  const rest = new Map(optionalList(given, '`columns`').map((column) => [column.name, column]));
  const columns = table.schema.fields.map(({ name, type }, index) => {
    const refinement = rest.get(name);
    rest.delete(name);
    return { name, ...valuesOf(table.getChildAt(index), type), ...refinement };
  });
  return [...columns, ...rest.values()];
}
