// Lit's own `styleMap` writes a `style` attribute first, which a strict content security policy
// refuses. This directive only ever goes through the CSS object model.

import { nothing } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';

type Styles = Record<string, string>;

class Styled extends Directive {
  render(_styles: Styles): typeof nothing {
    return nothing;
  }

  override update(part: ElementPart, [styles]: [Styles]): typeof nothing {
    const { style } = part.element as HTMLElement;
    for (const [name, value] of Object.entries(styles)) style.setProperty(name, value);
    return nothing;
  }
}

/** Sets CSS properties on an element: `<div ${styled({ width: '3px' })}>`. */
export const styled = directive(Styled);
