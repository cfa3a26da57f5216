const MAX_REMEMBERED = 20_000;

const STYLES = { cell: '400 13px', strong: '600 13px', small: '400 11px' };

export type Measure = (text: string, style: keyof typeof STYLES) => number;

/** Measures the grid's text in an element's font, without making the page lay anything out. */
export function textRuler(element: Element): Measure {
  const context = document.createElement('canvas').getContext('2d');
  const family = getComputedStyle(element).fontFamily;
  const known = new Map<string, number>();
  return (text, style) => {
    // The grid's digits are all as wide as a zero, and a canvas has no such setting.
    const shape = text.replace(/\d/g, '0');
    const key = `${style} ${shape}`;
    let width = known.get(key);
    if (width === undefined) {
      if (context) context.font = `${STYLES[style]} ${family}`;
      width = Math.ceil(context?.measureText(shape).width ?? 0);
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(key, width);
    }
    return width;
  };
}
