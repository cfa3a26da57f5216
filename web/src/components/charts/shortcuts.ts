// The charts' keys, for the sheet. They work while a chart has the focus.

export const CHART_SHORTCUTS: [keys: string, action: string][] = [
  ['↑ ↓ ← →', 'Move, and read the values'],
  ['Shift+← Shift+→', 'Brush a chart'],
  ['W S', 'Zoom time in, out'],
  ['A D', 'Pan the range'],
  ['R', 'Type the range'],
  ['M', 'The menu of a bar or a frame, and marks'],
  ['0', 'Clear the range, or the zoom'],
  ['Enter', "A bar's details, zoom to a frame, or filter to buckets"],
  ['Backspace', 'Zoom out of a frame'],
  ['Space', 'Fold a lane, or select a frame'],
  ['< >', "A frame's callers, callees"],
  ['/', 'Search the frames'],
];
