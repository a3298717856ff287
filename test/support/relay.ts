import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { Settings } from './servers/server';

/** Does the work while a server of ours listens. */
export async function listening(take: (socket: Socket) => void, work: (port: number) => Promise<void>) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => (sockets.push(socket.on('error', () => undefined)), take(socket)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await work((server.address() as AddressInfo).port);
  } finally {
    for (const socket of sockets) socket.destroy();
    server.close();
  }
}

/** Passes all on to the database. `cuts` says where the connection ends: before or after the database has got this piece. */
export function relayTo({ host, port }: Settings, cuts: (piece: Buffer, from: Socket) => 'before' | 'after' | false) {
  return (socket: Socket) => {
    const onward = connect(port as number, host as string).on('error', () => undefined);
    onward.pipe(socket);
    socket.on('close', () => onward.resume().end());
    socket.on('data', (piece: Buffer) => {
      const cut = cuts(piece, socket);
      if (cut !== 'before') onward.write(piece);
      if (cut) socket.destroy();
    });
  };
}
