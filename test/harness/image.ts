import { crc32, deflateSync } from 'node:zlib';

export const IMAGE_WIDTH = 96;
const IMAGE_HEIGHT = 64;

function chunk(type: string, data: Buffer): Buffer {
  const framed = Buffer.alloc(data.length + 12);
  framed.writeUInt32BE(data.length);
  framed.write(type, 4, 'latin1');
  data.copy(framed, 8);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

function gradient(): Buffer {
  const header = Buffer.from([0, 0, 0, IMAGE_WIDTH, 0, 0, 0, IMAGE_HEIGHT, 8, 2, 0, 0, 0]);
  const rows = Array.from({ length: IMAGE_HEIGHT }, (_, y) => [
    0,
    ...Array.from({ length: IMAGE_WIDTH }, (_, x) => [40 + x, 110 + y, 200]).flat(),
  ]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.from(rows.flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A real PNG, so that a test can tell a loaded image (`naturalWidth` is IMAGE_WIDTH) from a broken one. */
export const IMAGE = gradient();
