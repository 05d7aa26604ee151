import { decodePayload } from 'engine.io-parser';
import { Decoder, type Packet, PacketType } from 'socket.io-parser';
import { limitNesting } from '../common/json';
import type { Connection } from '../common/stream-reader';

/** Reads the named events of a Socket.IO connection, from a WebSocket's frames or from the reply to a poll. */
export function socketIoEvents(names: readonly string[], read: (argument: unknown) => void): Connection {
  const decoded: Packet[] = [];
  const decoder = new Decoder().on('decoded', (packet: Packet) => decoded.push(packet));
  return {
    received(text) {
      for (const { type, data } of decodePayload(text)) {
        if (type !== 'message' || typeof data !== 'string') continue;
        // Other events are not parsed. Those with binary parts would leave the decoder waiting for them.
        if (!names.some((name) => data.startsWith(`${PacketType.EVENT}["${name}"`))) continue;
        try {
          decoder.add(data);
        } catch {
          // It is not JSON, so the page cannot read it either. The packets after it still count.
        }
      }
      for (const { data } of decoded.splice(0)) read(limitNesting(data[1]));
    },
  };
}
