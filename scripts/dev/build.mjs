// Builds one part into a folder: `node build.mjs chrome|firefox|chat FOLDER`.
// Each build has a process of its own, so that it also sees changes to the build's own code.

const [part, outDir] = process.argv.slice(2);
const readable = { minify: false, sourcemap: true };

try {
  if (part === 'chat') {
    const { build } = await import('vite');
    await build({ configFile: 'scripts/build/demo.config.ts', build: { outDir } });
  } else {
    // Not WXT's own dev mode, which changes the manifest's permissions and how content scripts are registered.
    const { build } = await import('wxt');
    const levels = ['debug', 'log', 'info', 'warn', 'error', 'fatal', 'success'];
    const logger = Object.fromEntries(levels.map((level) => [level, console.error]));
    await build({ browser: part, outDir, outDirTemplate: '.', logger, vite: () => ({ build: readable }) });
  }
} catch (error) {
  // Standard error is left to WXT's spinner and the bundler's stack traces, which would bury the cause.
  const { message } = error.cause instanceof Error ? error.cause : error;
  console.log(message.split(/\n {4}at /)[0]);
  process.exitCode = 1;
}
