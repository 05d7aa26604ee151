import type { PluginOption } from 'vite';
import { profilesPlugin } from './profiles-plugin';

/** The Vite plugins that every bundle of the engine needs: the extension, the command and the tests. */
export function enginePlugins(): PluginOption[] {
  return [profilesPlugin()];
}
