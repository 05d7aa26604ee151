import { existsSync } from 'node:fs';
import { importBundled } from '../setup/import-bundled.mjs';
import { importSource } from '../setup/run.mjs';

let engineWake;

/** Two parts show it, and a run of both measures it once. */
function benchEngineWake() {
  engineWake ??= importBundled('scripts/bench/engine-wake-process.ts').then(async (bundle) =>
    (await importSource('scripts/bench/engine-wake.ts')).benchEngineWake(bundle),
  );
  return engineWake;
}

const PARTS = {
  engine: async (corpusFiles) => {
    await (await importBundled('scripts/bench/engine.ts')).benchEngine(corpusFiles);
    await benchEngineWake();
  },
  wake: async () => {
    await benchEngineWake();
    await (await importSource('scripts/bench/browser-wake.ts')).benchBrowserWake();
  },
  command: async (corpusFiles) => (await importBundled('scripts/bench/command.ts')).benchCommand(corpusFiles),
  limits: async () => {
    await (await importBundled('scripts/bench/limits.ts')).benchLimits();
    await (await importBundled('scripts/bench/limits-readers.ts')).benchReaderLimits();
  },
  documents: async () => (await importBundled('scripts/bench/documents.ts')).benchDocuments(),
  gate: async () => (await importSource('scripts/bench/gate.ts')).benchGate(),
  proxy: async () => (await importSource('scripts/bench/gate-proxy.ts')).benchProxy(),
  browser: async () => (await importSource('scripts/bench/browser.ts')).benchBrowser(browserChoices),
  activity: async () => (await importSource('scripts/bench/activity.ts')).benchActivity(),
  soak: async () => (await importSource('scripts/bench/soak.ts')).benchSoak(),
  'open-webui': async () => (await importSource('scripts/bench/open-webui.ts')).benchOpenWebUi(),
};
/** It installs the app first. */
const ONLY_IF_NAMED = ['open-webui'];

const USAGE = `Usage: npm run bench -- [${Object.keys(PARTS).join('] [')}] [CORPUS.jsonl ...]

Runs the parts named, or all but open-webui. All but engine, limits and documents need "npm run build" first.
The engine and command parts time the URLs in the corpus files, or generated ones. No URL is requested.
"browser:A,B" narrows that part to workloads (page-load, streaming, links, sourced-images, allowed-images),
to a browser (chromium, firefox) or to pairs=N, as in browser:allowed-images,chromium,pairs=5.`;

const given = process.argv.slice(2);
const browserChoices = given.flatMap((arg) => /^browser:(.*)/.exec(arg)?.[1].split(',') ?? []);
const args = [...new Set(given.map((arg) => arg.replace(/^browser:.*/, 'browser')))];
const named = args.filter((arg) => Object.hasOwn(PARTS, arg));
const corpusFiles = args.filter((arg) => !named.includes(arg));
const unknown = corpusFiles.find((file) => !existsSync(file));

if (args.includes('--help')) console.log(USAGE);
else if (unknown) {
  console.error(`"${unknown}" is neither a part nor a file.\n\n${USAGE}`);
  process.exitCode = 2;
} else {
  for (const part of named.length > 0
    ? named
    : Object.keys(PARTS).filter((name) => !ONLY_IF_NAMED.includes(name))) {
    console.log(`\n== ${part} ==`);
    try {
      await PARTS[part](corpusFiles);
    } catch (error) {
      console.error(`The ${part} part failed: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
