// Declares planned columns through the engine's builders, the same that C++ plugins use.

import type * as Wasm from '#wasm';
import type { PlannedChain, PlannedColumn, PlannedModes, PlannedValues } from './plan.js';

export class Declaration {
  readonly #wasm: Wasm.MainModule;
  readonly #table: Wasm.HostTable;
  /** Builders are immutable values, so each call gives another handle. */
  readonly #handles: Wasm.ClassHandle[] = [];

  constructor(wasm: Wasm.MainModule, table: Wasm.HostTable) {
    this.#wasm = wasm;
    this.#table = table;
  }

  addColumn(builder: Wasm.TableBuilder, column: PlannedColumn): void {
    if (column.hasTimeModes) return this.#table.addStartColumn(builder, column.configuration);
    builder.addColumn(column.configuration, this.#values(column.values), (root) => {
      const [base, ...modes] = column.modes;
      if (!base) return this.#buildChain(root, column);
      const first = this.#own(root).withModes(base.name, (chain) => this.#buildChain(chain, base));
      this.#buildModes(first, { modes, defaultMode: column.defaultMode });
    });
  }

  delete(): void {
    for (const handle of this.#handles) handle.delete();
  }

  #buildChain(start: Wasm.ChainBuilder, { toggles, toggledModes }: PlannedChain): void {
    let chain = this.#own(start);
    for (const { name, values } of toggles) {
      chain = this.#own(chain.withToggle(name, this.#values(values)));
    }
    if (!toggledModes) return chain.build();
    const addModes = (modes: Wasm.ModesBuilder) => this.#buildModes(modes, toggledModes);
    this.#own(chain.withToggledModes(toggledModes.label, addModes)).build();
  }

  #buildModes(start: Wasm.ModesBuilder, { modes, defaultMode }: PlannedModes): void {
    let builder = this.#own(start);
    for (const mode of modes) {
      const addChain = (chain: Wasm.ChainBuilder) => this.#buildChain(chain, mode);
      builder = this.#own(builder.withMode(mode.name, this.#values(mode.values), addChain));
    }
    (defaultMode ? this.#own(builder.withDefaultMode(defaultMode)) : builder).build();
  }

  #values(values: PlannedValues): Wasm.ColumnValues {
    if (values === 'clipped') return this.#own(this.#table.clippedDurations());
    if ('key' in values) return this.#own(this.#table.values(values.key));
    return this.#own(this.#wasm.composedValues(values.composition));
  }

  #own<Handle extends Wasm.ClassHandle>(handle: Handle): Handle {
    this.#handles.push(handle);
    return handle;
  }
}
