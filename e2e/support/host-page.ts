// Somebody else's page, on another origin than the widget and under the documented strict policy.

import type { Page } from '@playwright/test';
import type { Site } from '../../scripts/lib/static-server.js';
import type { TracePivotElement } from '../../web/src/widget/index.js';
import { docExample } from './doc-examples.js';
import { PivotPage } from './pivot-page.js';
import { test as base, expect } from './test.js';
import { twoProcesses } from './two-processes.js';

export const WIDGET = '<trace-pivot src="run.json" preset="By process"></trace-pivot>';
export const OWN_SCRIPT = '<script type="module" src="host.js"></script>';

/** Logs each of the widget's events as it reaches the document. */
export const EVENT_LOG = `
  const on = (type, describe) => document.addEventListener('tracepivot-' + type, ({ detail }) =>
    console.log(type + ': ' + describe(detail)));
  on('load', ({ info, view }) => info.files[0].name + ' ' + view.table);
  on('error', ({ code, message }) => code + ' ' + message);
  on('viewchange', ({ view }) => view.groups[0].formula);
  on('select', ({ path, cells }) => path + ' ' + cells[0].value);`;

export class HostPage extends PivotPage {
  /** What the page's scripts have logged. */
  readonly logs: string[] = [];
  /** What the policy has refused. */
  readonly violations: string[] = [];

  readonly #appUrl: string;
  readonly #serveSite: (site: Site) => Promise<string>;

  constructor(page: Page, appUrl: string, serveSite: (site: Site) => Promise<string>) {
    super(page);
    this.#appUrl = appUrl;
    this.#serveSite = serveSite;
    page.on('console', (message) => {
      const text = message.text();
      if (message.type() === 'log' || message.type() === 'warning') this.logs.push(text);
      else if (text.includes('Content Security Policy')) this.violations.push(text);
    });
  }

  get script(): string {
    return `<script type="module" src="${this.#appUrl}trace-pivot.js"></script>`;
  }

  /** An example of docs/embedding.md, pointed at the widget under test. */
  example(name: string): string {
    return docExample('embedding.md', name)
      .replaceAll('https://cdn.example.com/tracepivot/', this.#appUrl)
      .replaceAll('https://cdn.example.com', new URL(this.#appUrl).origin);
  }

  /** Serves a page with this body, next to run.json and any other routes, and goes to it. */
  async visit(
    body: string,
    routes: Site['routes'] = {},
    policy = this.example('policy.txt'),
  ): Promise<void> {
    const origin = await this.#serveSite({
      routes: {
        '/': `<!doctype html><html lang="en"><meta charset="utf-8">
          <title>Host</title><body>${body}`,
        '/run.json': twoProcesses(),
        ...routes,
      },
      headers: { 'Content-Security-Policy': policy.replace(/\s+/g, ' ') },
    });
    await this.page.goto(origin);
  }

  /** Goes to a page with an empty widget and a script of its own. */
  run(script: string, routes: Site['routes'] = {}): Promise<void> {
    const body = `${this.script}<trace-pivot></trace-pivot>${OWN_SCRIPT}`;
    return this.visit(body, { '/host.js': script, ...routes });
  }

  /** Runs in the page. */
  onWidget<Result>(act: (widget: TracePivotElement) => Result | Promise<Result>): Promise<Result> {
    return this.page.locator('trace-pivot').first().evaluate(act);
  }

  async expectWorkers(count: number): Promise<void> {
    await expect.poll(() => this.page.workers().length).toBe(count);
  }
}

/** Fails a test in which the policy refused anything. */
export const test = base.extend<{ host: HostPage }>({
  host: async ({ page, appUrl, serveSite }, use) => {
    const host = new HostPage(page, appUrl, serveSite);
    await use(host);
    expect(host.violations).toEqual([]);
  },
});

export { expect };
