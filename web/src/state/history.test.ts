import { expect, test } from 'vitest';
import { History } from './history.js';

test('a new change after an undo discards what could be redone', () => {
  const history = new History<string>();
  history.record('a');
  history.record('b');
  history.wentBack('c');
  expect([history.previous, history.next]).toEqual(['a', 'c']);
  history.record('b');
  expect([history.previous, history.next]).toEqual(['b', undefined]);
});

test('the changes of one gesture are one step, until the user pauses', () => {
  const history = new History<string>();
  history.record('a', 'zoom', 0);
  history.record('b', 'zoom', 400);
  history.record('c', 'zoom', 800);
  expect(history.previous).toBe('a');
  history.record('d', 'zoom', 2000);
  expect(history.previous).toBe('d');
});
