// A column's variant tree as a list of choices. Every choice names the variant that it leads to, so
// even a deeply nested one is a single click away.

import type { ColumnInfo, VariantInfo, VariantNode } from '../protocol/data-set.js';
import { TracepivotError } from '../protocol/errors.js';
import type { ViewResult } from '../protocol/results.js';
import type { Field, FullView } from '../protocol/view.js';
import { withVariant } from './formula-text.js';
import { changeField } from './view-edits.js';

export interface VariantChoice {
  kind: 'checkbox' | 'radio';
  label: string;
  description: string;
  /** How many choices it lies beneath. */
  depth: number;
  checked: boolean;
  /** The variant that choosing it makes active. Undefined is the column's default. */
  target: string | undefined;
}

/** Parents come before their children. */
export function variantsOf(node: VariantNode): VariantInfo[] {
  if (node.kind === 'null') return [];
  if (node.kind === 'modes') return node.modes.flatMap(variantsOf);
  return [...(node.kind === 'modesToggle' ? [] : [node.variant]), ...variantsOf(node.child)];
}

function defaultOf(node: VariantNode): string | undefined {
  const mode = node.kind === 'modes' ? node.modes[node.defaultIndex] : undefined;
  return mode?.kind === 'mode' ? mode.variant.name : undefined;
}

export function variantChoices(root: VariantNode, active: string | null): VariantChoice[] {
  const current = active ?? defaultOf(root);
  const visit = (node: VariantNode, depth: number, parent?: string): VariantChoice[] => {
    if (node.kind === 'null') return [];
    if (node.kind === 'modes') return node.modes.flatMap((mode) => visit(mode, depth, parent));
    const checked = variantsOf(node).some((variant) => variant.name === current);
    const { name, label, description } =
      node.kind === 'modesToggle'
        ? { name: defaultOf(node.child), label: node.label, description: '' }
        : node.variant;
    const kind = node.kind === 'mode' ? 'radio' : 'checkbox';
    const target = kind === 'checkbox' && checked ? parent : name;
    return [
      { kind, label, description, depth, checked, target },
      ...visit(node.child, depth + 1, name),
    ];
  };
  return visit(root, 0);
}

/** The label of the active variant, or an empty string for a plain base. */
export function variantLabel(root: VariantNode, active: string | null): string {
  const current = active ?? defaultOf(root);
  return variantsOf(root).find((variant) => variant.name === current)?.label ?? '';
}

/** The changes that switch a field. The old aggregation and unit may not suit the new type. */
export function variantChanges(
  field: Field,
  column: ColumnInfo,
  active: string | null,
  variant: string | undefined,
): Partial<Field> & { unit?: undefined } {
  const typeOf = (name: string | null | undefined) =>
    variantsOf(column.variants).find((info) => info.name === name)?.type ?? column.type;
  const spelled = withVariant(column.formula, active ?? '');
  const formula = field.formula.startsWith(spelled)
    ? column.formula + field.formula.slice(spelled.length)
    : field.formula;
  if (typeOf(active) === typeOf(variant)) return { formula, variant };
  return { formula, variant, aggregation: undefined, unit: undefined };
}

/** Switches a column wherever a view groups by it or shows it. `variant` is a name or a GUID. */
export function switchVariant(
  result: ViewResult,
  columns: ColumnInfo[],
  name: string,
  variant: string | null,
): FullView {
  const column = columns.findLast((candidate) => candidate.name === name);
  const uses = [
    ...result.keys.map((info) => ({ list: 'groups' as const, info })),
    ...result.columns.map((info) => ({ list: 'columns' as const, info })),
  ].filter(({ info }) => info.column === name);
  if (!column || uses.length === 0) {
    throw new TracepivotError('view', `The view neither groups by "${name}" nor shows it.`);
  }
  const known = variantsOf(column.variants);
  const target = known.find((info) => info.name === variant || info.guid === variant)?.name;
  if (variant !== null && target === undefined) {
    const names = known.map((info) => info.name).join(', ') || 'none';
    throw new TracepivotError('view', `"${name}" has no variant "${variant}". It has: ${names}.`);
  }
  return uses.reduce((view, { list, info }) => {
    const field = view[list][info.index];
    if (!field) return view;
    return changeField(view, list, info, variantChanges(field, column, info.variant, target));
  }, result.view);
}
