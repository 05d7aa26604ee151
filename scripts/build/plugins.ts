import type { PluginOption } from 'vite';
import { profilesPlugin } from './profiles-plugin';
import { re2Plugin } from './re2-plugin';
import { rulesPlugin } from './rules-plugin';

/** The Vite plugins that every bundle of the engine needs: the extension, the command and the tests. */
export function enginePlugins(): PluginOption[] {
  return [re2Plugin(), rulesPlugin(), profilesPlugin()];
}
