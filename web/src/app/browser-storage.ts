import type { ViewStorage } from '../widget/index.js';

/** Where storage is disabled, even naming `localStorage` throws; this defers that to a call. */
export const browserStorage: ViewStorage = {
  get length() {
    return localStorage.length;
  },
  key: (index) => localStorage.key(index),
  getItem: (key) => localStorage.getItem(key),
  setItem: (key, value) => localStorage.setItem(key, value),
  removeItem: (key) => localStorage.removeItem(key),
};
