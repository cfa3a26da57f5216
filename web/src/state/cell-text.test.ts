import { expect, test } from 'vitest';
import { isLocation } from './cell-text.js';

test('paths and URLs are locations, and names that hold a slash are not', () => {
  const locations = ['src/a.h', 'C:\\Program Files (x86)\\um\\ole2.h', 'https://host/app.js?v=1'];
  const names = ['main', 'operator/', 'run /usr/bin/app', 'Fn<a/b>', '12.00 MB/s', 'a/b (c/d)'];
  expect([...locations, ...names].filter(isLocation)).toEqual(locations);
});
