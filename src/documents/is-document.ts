/** A PDF's header may stand anywhere in this many bytes. */
export const HEAD_BYTES = 1024;

/** Whether a file needs `readDocument`. `head` is its start, with one character for each byte. */
export function isDocument(name: string, head: string): boolean {
  return head.startsWith('PK\x03\x04') || isPdf(name, head) || isLockedOfficeFile(name, head);
}

/** A note may speak of the header without being a PDF. */
export function isPdf(name: string, head: string): boolean {
  return /\.pdf$/i.test(name) ? head.includes('%PDF-') : head.startsWith('%PDF-');
}

/** Office wraps an encrypted file in the container of its older formats. */
export function isLockedOfficeFile(name: string, head: string): boolean {
  return head.startsWith('\xd0\xcf\x11\xe0') && /\.(?:doc|xls|ppt)[xm]$/i.test(name);
}

export function headOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, HEAD_BYTES));
}
