import { decodePayload } from 'engine.io-parser';
import { Decoder, type Packet, PacketType } from 'socket.io-parser';
import type { Connection } from '../common/stream-reader';

/** Reads the named events of a Socket.IO connection, from a WebSocket's frames or from the reply to a poll. */
export function socketIoEvents(names: readonly string[], read: (argument: unknown) => void): Connection {
  const decoder = new Decoder().on('decoded', ({ type, data }: Packet) => {
    if (type === PacketType.EVENT && names.includes(data[0])) read(data[1]);
  });
  return {
    received(text) {
      for (const { type, data } of decodePayload(text)) {
        if (type !== 'message' || typeof data !== 'string') continue;
        // Other events are not parsed. Those with binary parts would leave the decoder waiting for them.
        if (names.some((name) => data.startsWith(`${PacketType.EVENT}["${name}"`))) decoder.add(data);
      }
    },
  };
}
