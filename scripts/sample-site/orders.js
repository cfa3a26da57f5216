// A page with ordinary performance faults, for the sample trace to show: it rebuilds its table on
// every frame, forces layout in a loop, and makes garbage.

/** @typedef {{ id: number, customer: string, total: number }} Order */

const orderCount = Number(new URLSearchParams(location.search).get('orders') ?? 300);
const table = /** @type {HTMLTableElement} */ (document.querySelector('table'));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));

/** @param {number} page */
function loadOrders(page) {
  const orders = Array.from({ length: orderCount * 20 }, (_, id) => ({
    id,
    customer: `Customer ${(id * 31 + page) % 97}`,
    total: ((id + page) * 7919) % 1000,
  }));
  return structuredClone(orders)
    .sort((a, b) => a.customer.localeCompare(b.customer) || b.total - a.total)
    .slice(0, orderCount);
}

/** @param {Order[]} orders */
function renderTable(orders) {
  table.innerHTML = orders
    .map(({ id, customer, total }) => `<tr><td>${id}<td>${customer}<td>${total}`)
    .join('');
}

function highlightRows() {
  for (const row of [...table.rows].slice(0, 6)) {
    row.classList.toggle('large', row.offsetHeight > 0);
  }
}

/** @param {Order[]} orders */
function drawChart(orders) {
  const context = canvas.getContext('2d');
  context?.clearRect(0, 0, canvas.width, canvas.height);
  for (const [x, { total }] of orders.entries()) context?.fillRect(x, 120, 1, -total / 10);
}

/**
 * Runs work in a timer's task, under a user-timing measure.
 * @template T
 * @param {string} name
 * @param {() => T} work
 * @returns {Promise<T>}
 */
function measure(name, work) {
  return new Promise((resolve) => {
    setTimeout(function runStep() {
      const start = performance.now();
      resolve(work());
      performance.measure(name, { start });
    });
  });
}

async function browse() {
  for (let page = 1; page <= 8; page++) {
    const orders = await measure(`Load page ${page}`, () => loadOrders(page));
    await measure('Render table', () => renderTable(orders));
    await measure('Highlight rows', highlightRows);
    await measure('Draw chart', () => drawChart(orders));
    await new Promise(requestAnimationFrame);
  }
}

Object.assign(window, { finished: browse() });
