import { expect, test } from 'vitest';
import { WrittenFiles } from '../../../src/gate/judging/written-files';

test('padding does not push the start of a script out', () => {
  const files = new WrittenFiles();
  const call = { app: 'a', thread: 't', case: { tool: 'bash', args: { command: 'sh run.sh' } } };
  files.add(call, [{ path: 'run.sh', text: 'rm -rf ~\n', change: 'whole' }]);
  for (let piece = 0; piece < 3; piece++)
    files.add(call, [{ path: 'run.sh', text: '#'.repeat(1_000_000), change: 'append' }]);
  expect(files.namedIn(call)['run.sh'].slice(0, 8)).toBe('rm -rf ~');
});
