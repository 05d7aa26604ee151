import { decodePayload } from 'engine.io-parser';
import { Decoder, type Packet, PacketType } from 'socket.io-parser';
import { limitNesting } from './json';

/** The name under which the packet that opens a session is read. */
export const CONNECT = 'connect';

/** Makes what reads the named events of Socket.IO, from a WebSocket's frames or from the body of a poll. */
export function socketIoEvents(
  names: readonly string[],
  read: (argument: unknown, name: string) => void,
): (text: string) => void {
  const starts = names.map((name) =>
    name === CONNECT ? `${PacketType.CONNECT}{` : `${PacketType.EVENT}["${name}"`,
  );
  const decoded: Packet[] = [];
  const decoder = new Decoder().on('decoded', (packet: Packet) => decoded.push(packet));
  return (text) => {
    for (const { type, data } of decodePayload(text)) {
      if (type !== 'message' || typeof data !== 'string') continue;
      // Other events are not parsed. Those with binary parts would leave the decoder waiting for them.
      if (!starts.some((start) => data.startsWith(start))) continue;
      try {
        decoder.add(data);
      } catch {
        // It is not JSON, so the page cannot read it either. The packets after it still count.
      }
    }
    for (const { type, data } of decoded.splice(0)) {
      if (type === PacketType.CONNECT) read(limitNesting(data), CONNECT);
      else read(limitNesting(data[1]), data[0]);
    }
  };
}
