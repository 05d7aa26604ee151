const SERVER_NAME_EXTENSION = 0;

export function isTlsHandshake(bytes: Buffer): boolean {
  return bytes[0] === 0x16;
}

export function hasWholeTlsRecord(bytes: Buffer): boolean {
  return bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt16BE(3);
}

/** The server name in a TLS ClientHello (RFC 8446, 4.1.2), or '' if it has none. */
export function serverName(hello: Buffer): string {
  try {
    let at = 43; // record header, handshake header, version and random
    at += 1 + hello.readUInt8(at); // session id
    at += 2 + hello.readUInt16BE(at); // cipher suites
    at += 1 + hello.readUInt8(at); // compression methods
    at += 2; // length of the extensions
    while (hello.readUInt16BE(at) !== SERVER_NAME_EXTENSION) at += 4 + hello.readUInt16BE(at + 2);
    return hello.toString('latin1', at + 9, at + 9 + hello.readUInt16BE(at + 7));
  } catch {
    return '';
  }
}
