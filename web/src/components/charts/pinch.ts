// Follows two fingers on a touch screen. A pinch on a touchpad arrives as a wheel event instead.

export interface Pinch {
  /** The middle between the fingers, from the element's left edge: where it began, and is now. */
  from: number;
  to: number;
  /** The distance between them, as a multiple of what it was at first. */
  spread: number;
  isOver: boolean;
}

/** `begin` is called when a second finger lands, and returns the listener for that pinch. */
export function watchPinches(element: HTMLElement, begin: () => (pinch: Pinch) => void): void {
  const fingers = new Map<number, PointerEvent>();
  let follow: ((isOver: boolean) => void) | null = null;

  const measure = () => {
    const [a, b] = [...fingers.values()] as [PointerEvent, PointerEvent];
    return {
      middle: (a.clientX + b.clientX) / 2 - element.getBoundingClientRect().left,
      distance: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1),
    };
  };
  element.addEventListener('pointerdown', (event) => {
    if (event.pointerType !== 'touch' || follow) return;
    if (fingers.set(event.pointerId, event).size < 2) return;
    const [first, tell] = [measure(), begin()];
    follow = (isOver) => {
      const { middle, distance } = measure();
      tell({ from: first.middle, to: middle, spread: distance / first.distance, isOver });
    };
  });
  element.addEventListener('pointermove', (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.set(event.pointerId, event);
    follow?.(false);
  });
  const lift = ({ pointerId }: PointerEvent) => {
    if (!fingers.has(pointerId)) return;
    follow?.(true);
    follow = null;
    fingers.delete(pointerId);
  };
  element.addEventListener('pointerup', lift);
  element.addEventListener('pointercancel', lift);
}
