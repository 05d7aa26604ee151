import { fileURLToPath } from 'node:url';
import { installGradio } from './install';
import type { MockModel } from './mock-model';
import { startProgram } from './program';

export async function startGradio(model: MockModel) {
  const command = await installGradio();
  const script = fileURLToPath(new URL('gradio_chat.py', import.meta.url));
  const program = await startProgram((port) => ({
    command,
    args: [script, `${port}`, model.origin],
    env: { GRADIO_ANALYTICS_ENABLED: 'False', HF_HUB_OFFLINE: '1' },
  }));
  return { origin: `http://127.0.0.1:${program.port}`, close: program.close };
}
