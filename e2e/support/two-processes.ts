// A trace of one second that is small enough to work out by hand.
//
//   ms       0    100  200  300  400  500  600  700  800  900  1000
//   Browser  [Load              ]     [Frame             ]
//              [Parse        ]          [Layout][Paint]
//                                          [Parse]
//   GPU                                      [Raster]       [Raster]
//
// Self times: Parse 320, Frame 200, Layout 130, Load 100, Raster 100 and Paint 50 ms.

type Slice = [name: string, startMs: number, endMs: number, cpuMs: number];

const BROWSER: Slice[] = [
  ['Load', 0, 400, 400],
  ['Parse', 50, 350, 300],
  ['Frame', 500, 900, 200],
  ['Layout', 550, 700, 75],
  ['Parse', 600, 620, 20],
  ['Paint', 700, 750, 5],
];
const GPU: Slice[] = [
  ['Raster', 650, 700, 10],
  ['Raster', 950, 1000, 10],
];

/** The options plant changes for a comparison to find. */
export function twoProcesses({
  loadEndMs = 400,
  paintEndMs = 750,
  paintName = 'Paint',
} = {}): string {
  const ends: Partial<Record<string, number>> = { Load: loadEndMs, Paint: paintEndMs };
  const eventsOf = (pid: number, process: string, thread: string, slices: Slice[]) => [
    { ph: 'M', pid, tid: pid, name: 'process_name', args: { name: process } },
    { ph: 'M', pid, tid: pid, name: 'thread_name', args: { name: thread } },
    ...slices.map(([name, start, end, cpu]) => ({
      ph: 'X',
      pid,
      tid: pid,
      name: name === 'Paint' ? paintName : name,
      ts: start * 1000,
      dur: ((ends[name] ?? end) - start) * 1000,
      tdur: cpu * 1000,
    })),
  ];
  return JSON.stringify([
    ...eventsOf(1, 'Browser', 'Main', BROWSER),
    ...eventsOf(2, 'GPU', 'Worker', GPU),
  ]);
}
