const EDGE_GAP = 6;

/** Shows a popover next to a box, on whichever side keeps it inside the window. */
export function placePopover(popover: HTMLElement, box: DOMRect, side: 'below' | 'beside'): void {
  if (!popover.isConnected) return;
  popover.togglePopover(true);
  const { width, height } = popover.getBoundingClientRect();
  const maxLeft = document.documentElement.clientWidth - width - EDGE_GAP;
  const maxTop = window.innerHeight - height - EDGE_GAP;
  let left = side === 'below' ? box.left : box.right;
  let top = side === 'below' ? box.bottom + 3 : box.top - 5;
  if (side === 'beside' && left > maxLeft) left = box.left - width;
  if (side === 'below' && top > maxTop && box.top > height + EDGE_GAP) top = box.top - height - 3;
  popover.style.setProperty('left', `${Math.max(Math.min(left, maxLeft), EDGE_GAP)}px`);
  popover.style.setProperty('top', `${Math.max(Math.min(top, maxTop), EDGE_GAP)}px`);
}
