import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { hasDisplay } from '../../src/demo/demo-browser';
import { SCENES } from '../../src/demo/scenes';
import { messageOf } from '../../src/policy/explain-issues';
import { buildPart, type Part, partOf, WATCHED } from './parts';
import { LaunchError, Preview, type PreviewOptions } from './preview';

/** "Save all" and a change of branch write many files in a row. */
const SETTLE_MS = 150;

export function checkOptions({ scene, headless }: PreviewOptions): void {
  const scenes = SCENES.map(({ id }) => id);
  if (!scenes.includes(scene)) throw new Error(`--scene is "${scene}"; use one of ${scenes.join(', ')}.`);
  if (!headless && !hasDisplay()) {
    throw new Error(
      'There is no display to show a browser on. "npm run dev -- --headless" runs without one.',
    );
  }
}

/** Builds, shows and rebuilds until the browser is closed or the process is told to end. */
export async function develop(options: PreviewOptions): Promise<void> {
  const ending = new AbortController();
  const { signal } = ending;
  const end = (): void => ending.abort();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, end);

  const changed = new Set<Part>(['extension', 'demo']);
  const saves = new EventEmitter();
  const watcher = watch(WATCHED, { ignoreInitial: true })
    .on('error', (error) => console.error(`Some changes will be missed: ${messageOf(error)}`))
    .on('all', (_event, path) => {
      const part = partOf(path);
      if (!part) return;
      changed.add(part);
      saves.emit('save');
    });
  const preview = new Preview(options, end);
  /** Parts that the browser does not show yet, because a build or a reload failed. */
  const due = new Set<Part>();
  let opened = false;

  async function update(): Promise<void> {
    for (const part of changed) due.add(part);
    changed.clear();
    console.log(`Building the ${[...due].join(' and the ')}…`);
    const builds = await Promise.allSettled([...due].map((part) => buildPart(part, options.browser, signal)));
    const faults = builds.flatMap((build) => (build.status === 'rejected' ? messageOf(build.reason) : []));
    if (signal.aborted) return;
    if (faults.length === 0) {
      await preview.show(due).catch((error) => {
        // No saved file will mend a browser that does not start.
        if (error instanceof LaunchError) throw error;
        faults.push(`Could not reload: ${messageOf(error)}`);
      });
    }
    if (signal.aborted) return;
    if (faults.length > 0) return console.error(`${faults.join('\n')}\nSave a file to try again.`);
    due.clear();
    console.log(
      opened ? 'Reloaded.' : 'Ready. Save a file to reload. Close the browser, or press Ctrl+C, to end.',
    );
    opened = true;
  }

  // A reload can wait half a minute for a background that does not start. Closing the browser ends that wait.
  signal.addEventListener('abort', () => void preview.close());
  try {
    await once(watcher, 'ready');
    while (!signal.aborted) {
      if (changed.size === 0) await once(saves, 'save', { signal }).catch(() => {});
      await sleep(SETTLE_MS);
      if (!signal.aborted) await update();
    }
  } finally {
    await Promise.all([watcher.close(), preview.close()]);
  }
}
