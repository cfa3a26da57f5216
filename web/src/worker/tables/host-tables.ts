// Adds table definitions to a data set. Those with the same id become one table, whose label, roles
// and presets are the first's.

import type * as Wasm from '#wasm';
import type { TypeName } from '../../protocol/data-set.js';
import type { TableDefinition } from '../../protocol/table-definition.js';
import { VIEW_VERSION } from '../../protocol/view.js';
import { viewJson } from '../arguments.js';
import { consume, unwrap } from '../runtime.js';
import { optionalList, optionalText, refuse, requireText, within } from './checks.js';
import { Declaration } from './declare.js';
import { encodeValues, inferType } from './encode-values.js';
import { planTable, type PlannedColumn, type TablePlan } from './plan.js';

interface Entry {
  handle: Wasm.HostTable;
  roles: string;
  columns: Map<string, PlannedColumn>;
  types: Map<string, TypeName>;
}

function presetsOf(table: TableDefinition) {
  return optionalList(table.presets, '`presets`').map(({ name, description, view }) => ({
    name: requireText(name, "a preset's `name`"),
    description: optionalText(description, '`description`'),
    viewJson: viewJson({ version: VIEW_VERSION, ...view }),
  }));
}

export class HostTables {
  readonly #wasm: Wasm.MainModule;
  readonly #data: Wasm.DataSet;
  readonly #entries = new Map<string, Entry>();

  constructor(wasm: Wasm.MainModule, data: Wasm.DataSet) {
    this.#wasm = wasm;
    this.#data = data;
  }

  /** Its rows belong to the data set's last file. If it is refused, none of them are added. */
  add(table: TableDefinition, owner = ''): void {
    const id = within('A table', () => requireText(table.id, '`id`'));
    within(`Table \`${id}\``, () => {
      if (id === 'diagnostics') refuse('that id is taken');
      const plan = planTable(table, owner);
      const entry = this.#entries.get(id) ?? this.#create(id, table, plan);
      if (entry.roles !== JSON.stringify(plan.roles))
        refuse('it had other roles in an earlier file');
      try {
        this.#addRows(entry, plan);
      } finally {
        entry.handle.dropStaged();
      }
    });
  }

  /** Call it after the data set is finished. */
  delete(): void {
    for (const { handle } of this.#entries.values()) handle.delete();
  }

  #create(id: string, table: TableDefinition, { roles }: TablePlan): Entry {
    const columns = new Map<string, PlannedColumn>();
    const declare = (builder: Wasm.TableBuilder) => {
      consume(new Declaration(this.#wasm, handle), (declaration) => {
        for (const column of columns.values()) declaration.addColumn(builder, column);
      });
      builder.delete();
    };
    const label = optionalText(table.label, '`label`') || id;
    const description = optionalText(table.description, '`description`');
    const outline = { id, label, description, roles, presets: presetsOf(table), declare };
    const handle = unwrap(this.#data.addTable(outline));
    const entry = { handle, columns, roles: JSON.stringify(roles), types: new Map() };
    this.#entries.set(id, entry);
    return entry;
  }

  #addRows({ handle, columns, types }: Entry, plan: TablePlan): void {
    for (const { key, place, values, type: given } of plan.stored) {
      const type = given ?? inferType(values, types.get(key));
      within(place, () => unwrap(handle.stage(key, encodeValues(values, type))));
      types.set(key, type);
    }
    unwrap(handle.addRows(plan.rowCount));
    for (const column of plan.columns) {
      const { name } = column.configuration;
      if (!columns.has(name)) columns.set(name, column);
    }
  }
}
