import type { FileProblem } from '../policy/conversation/conversation-event';

/** docs/rules.md states these. */
export const DOCUMENT_LIMITS = {
  fileBytes: 100 * 2 ** 20,
  /** Characters, of all the files that come at once. */
  text: 6_000_000,
  pages: 5000,
  /** All parts of an archive that are read, or one stream of a PDF. */
  inflatedBytes: 256 * 2 ** 20,
  milliseconds: 120_000,
} as const;

/** What was read of a file, and why that is not all of it. */
export interface Reading {
  text: string;
  problem?: FileProblem;
}

/** Ends a reading. The text so far is kept. */
export class Unreadable extends Error {
  constructor(readonly problem: FileProblem) {
    super(problem);
  }
}

/** Gathers a document's text, up to the limit. */
export class DocumentText {
  text = '';

  add(text: string): void {
    const room = DOCUMENT_LIMITS.text - this.text.length;
    this.text += text.slice(0, room);
    if (text.length > room) throw new Unreadable('too-long');
  }
}
