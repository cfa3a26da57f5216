import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{web,scripts,bench}/**/*.test.{ts,js}'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
