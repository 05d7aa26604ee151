import type { PluginOption } from 'vite';
import { profilesPlugin } from './profiles-plugin';
import { re2Plugin } from './re2-plugin';
import { ruleReaderPlugin } from './rule-reader-plugin';
import { rulesPlugin } from './rules-plugin';

/** Vite turns each top-level `const` into a `var`, which V8 must load and check again in every turn of a loop. */
const keepConstants: PluginOption = {
  name: 'sluice:keep-constants',
  outputOptions: (options) => ({ ...options, topLevelVar: false }),
};

const characterMaps: PluginOption = {
  name: 'sluice:character-maps',
  config: () => ({ assetsInclude: ['**/*.bcmap'] }),
};

/** The Vite plugins that every bundle of the engine needs: the extension, the command and the tests. */
export function enginePlugins(): PluginOption[] {
  return [re2Plugin(), rulesPlugin(), ruleReaderPlugin(), profilesPlugin(), characterMaps, keepConstants];
}
