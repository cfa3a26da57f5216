// A table that a host or a run-time plugin hands to the engine.

import type { TypeName } from './data-set.js';
import type { Aggregation, View } from './view.js';

/** Times are nanoseconds. A path is its frames, outermost first. */
export type CellInput =
  number | bigint | string | boolean | Date | readonly string[] | null | undefined;

/** A numeric column of the same table. By default it takes its configured aggregation. */
export type Dependency = string | { column: string; aggregation?: Aggregation; variant?: string };

/**
 * Gets an array for each dependency, with that dependency's aggregate in each of a batch of groups,
 * and returns a value for each group. NaN stands for null.
 */
export type ComposeFunction = (...inputs: Float64Array[]) => ArrayLike<number>;

/** Give `values`, or `formula`, or `dependsOn` with `compose`. */
export interface ValuesDefinition {
  /** By default it follows from the values or the formula. */
  type?: TypeName;
  /** One for each row. */
  values?: ArrayLike<CellInput>;
  formula?: string;
  dependsOn?: Dependency[];
  compose?: ComposeFunction;
}

export interface VariantName {
  name: string;
  label?: string;
  description?: string;
  /** Replaces the column's label while the variant is active. */
  header?: string;
  /** By default it is derived from the name. */
  guid?: string;
}

export interface TableToggle extends VariantName, ValuesDefinition {}

/** Toggles nest in order, and may end in a toggle that opens a set of modes. */
export interface TableChain {
  toggles?: TableToggle[];
  toggledModes?: { label: string; modes: TableMode[]; defaultMode?: string };
}

export interface TableMode extends TableToggle, TableChain {}

/** It has a chain or `modes`. The first mode has the column's values, and only names them. */
export interface TableColumn extends ValuesDefinition, TableChain {
  name: string;
  label?: string;
  description?: string;
  /** By default: sum for amounts, min for times, and for the rest the value if all rows agree. */
  aggregation?: Aggregation;
  modes?: TableMode[];
  defaultMode?: string;
}

/** The names of the columns that place rows in time. */
export interface TableRoles {
  /** A `timestamp` or `datetime` column. It gets the usual time variants. */
  start?: string;
  /** A `duration` column. It gets the toggle `clipped`. */
  duration?: string;
  /** The thread, CPU or stream on which rows nest. */
  lane?: string;
  /** The text on a row's bar. */
  label?: string;
}

export interface TableDefinition {
  id: string;
  label?: string;
  description?: string;
  /** Arrow IPC, as a stream or a file. An entry of `columns` with a field's name refines it. */
  arrow?: Uint8Array;
  columns?: TableColumn[];
  roles?: TableRoles;
  /** Best first. */
  presets?: { name: string; description?: string; view: Omit<View, 'version' | 'table'> }[];
}
