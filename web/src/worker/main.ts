// The worker's script.

import type { Reply, Request } from '../protocol/messages.js';
import { Server } from './server.js';

function post(reply: Reply, transfer: Transferable[] = []): void {
  postMessage(reply, { transfer });
}

const server = new Server(post);
addEventListener('message', ({ data }: MessageEvent<Request>) => void server.receive(data));
addEventListener('messageerror', () => post({ kind: 'dead', message: 'A request was lost.' }));
post({ kind: 'ready' });
