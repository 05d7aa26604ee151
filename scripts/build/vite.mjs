import { run } from '../setup/run.mjs';

// Vite's own command, in the environment that `run` sets.
const vite = 'node_modules/vite/bin/vite.js';
process.exitCode = (await run(process.execPath, [vite, ...process.argv.slice(2)])).code;
