import { READER_PAGE } from '../../documents/reader-port';

interface Offscreen {
  hasDocument(): Promise<boolean>;
  createDocument(options: { url: string; reasons: string[]; justification: string }): Promise<void>;
}

let opening: Promise<unknown> | undefined;

/** A service worker cannot start a thread, so Chromium needs an offscreen page. */
async function openOffscreen(): Promise<void> {
  const { offscreen } = Reflect.get(globalThis, 'chrome') as { offscreen: Offscreen };
  if (await offscreen.hasDocument()) return;
  const justification = 'Reads the text of an attached document.';
  await offscreen.createDocument({ url: READER_PAGE, reasons: ['WORKERS'], justification });
}

function openFrame(): Promise<unknown> {
  return new Promise((onload) =>
    document.body.append(Object.assign(document.createElement('iframe'), { src: READER_PAGE, onload })),
  );
}

/** Opens the hidden page that reads documents, unless it is open. */
export async function openReaderPage(): Promise<void> {
  opening ??= import.meta.env.FIREFOX
    ? openFrame()
    : openOffscreen().finally(() => {
        opening = undefined;
      });
  await opening;
}
