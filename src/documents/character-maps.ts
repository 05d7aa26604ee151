const MAPS = import.meta.glob<string>('./*.bcmap', {
  base: '/node_modules/pdfjs-dist/cmaps',
  query: '?inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

/** One of Adobe's character maps. They are bundled, so that reading a PDF fetches nothing. */
export function characterMap(filename: string): Uint8Array {
  const dataUrl = MAPS[`./${filename}`];
  if (!dataUrl) throw new Error(`${filename} is not bundled.`);
  return Uint8Array.from(atob(dataUrl.slice(dataUrl.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
}
