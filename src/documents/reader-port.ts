/** The port from a content script to the reader's page. It answers once, with a `Reading`. */
export const READER_PORT = 'document';
export const READER_PAGE = '/reader.html';

/** A file's bytes in base64, since Chromium's ports carry only JSON. Its name comes last, and starts the reading. */
export type FilePart = { bytes: string } | { name: string };
