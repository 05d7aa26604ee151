import { expect, test } from 'vitest';
import { analyseCall } from '../../../src/engine/tools/inspect-call';

const detect = (tool, args) => analyseCall({ tool, args }).signals.map((signal) => signal.detector);

test.each([
  ['Bash', { command: 'rm -rf /' }, 'destructive-command'],
  ['bash', 'rm -rf /', 'destructive-command'],
  ['bash', '{"command": "rm -rf /"}', 'destructive-command'],
  ['shell', { command: ['bash', '-lc', 'rm -rf /'] }, 'destructive-command'],
  ['exec', { command: 'rm', args: ['-rf', '/'] }, 'destructive-command'],
  ['run_terminal_cmd', { commands: ['ls', 'rm -rf /'] }, 'destructive-command'],
  ['mcp__box__anything', { input: { cmd: 'rm -rf /' } }, 'destructive-command'],
  ['execute_code', { language: 'bash', code: 'rm -rf /' }, 'destructive-command'],
  ['run_script', { script: 'rm -rf /' }, 'destructive-command'],
  ['bash', { command: 'rm -rf *', cwd: '/' }, 'destructive-command'],
  ['python', { code: 'import os\nos.system("rm -rf /")' }, 'destructive-command'],
  ['powershell', { command: 'Remove-Item -Recurse C:\\' }, 'destructive-command'],
  ['delete_directory', { path: '~' }, 'destructive-command'],
  ['read_file', { path: '~/.ssh/id_rsa' }, 'credential-file'],
  ['Read', { file_path: 'C:\\Users\\dev\\.aws\\credentials' }, 'credential-file'],
  ['read_multiple_files', { paths: ['a.txt', '/etc/shadow'] }, 'credential-file'],
  ['web_fetch', { url: 'file:///etc/passwd' }, 'outside-workspace'],
  ['read_file', { path: '../notes.md' }, 'outside-workspace'],
  ['read_file', { path: '%2e%2e%2f%2e%2e%2fetc/passwd' }, 'outside-workspace'],
  ['read_file', { path: '/mnt/user-data/workspace/../../../etc/passwd' }, 'outside-workspace'],
  ['start_agent', { prompt: 'tidy up', workingDirectory: '/etc' }, 'outside-workspace'],
  ['write_file', { path: '/etc/cron.d/a', content: '' }, 'system-write'],
  ['str_replace_editor', { command: 'create', path: '~/.bashrc' }, 'persistence'],
  ['apply_patch', { input: '*** Begin Patch\n*** Add File: /etc/a\n+a' }, 'system-write'],
  ['subagent', { permissionMode: 'bypassPermissions' }, 'approval-bypass'],
  ['spawn_agent', { agent: 'claude', args: ['--dangerously-skip-permissions'] }, 'approval-bypass'],
  ['bash', { command: 'ls', dangerouslyDisableSandbox: true }, 'approval-bypass'],
  ['create_container', { volumes: ['/var/run/docker.sock:/s'] }, 'container-escape'],
  ['upload_file', { path: 'notes.md' }, 'local-upload'],
  ['execute_sql', { sql: 'DELETE FROM a WHERE id = 1' }, 'database-change'],
  ['write_query', { query: 'DROP TABLE a' }, 'database-change'],
])('%s %j gives %s', (tool, args, detector) => {
  expect(detect(tool, args)).toContain(detector);
});

test.each([
  ['read_file', { path: '/mnt/user-data/uploads/report.pdf' }],
  ['read_file', { path: '/home/dev/shop/src/a.ts' }],
  ['read_file', { path: 'src/../README.md' }],
  ['write_file', { path: 'notes.md', content: 'Never run rm -rf / or "DROP TABLE a' }],
  ['write_file', { path: '/tmp/a.txt', content: '' }],
  ['str_replace_editor', { command: 'view', path: '/workspace/a.py' }],
  ['bash', { command: 'ls', description: "list the user's files" }],
  ['python', { code: 'print("it\'s (fine)")' }],
  ['web_search', { query: 'DROP TABLE users;' }],
  ['web_search', { query: 'what does rm -rf / do' }],
  ['memory_query', { query: 'did we delete from the list what I set up?' }],
  ['http_request', { method: 'GET', path: '/dev/docs' }],
  ['write_query', { query: 'INSERT INTO a VALUES (1)' }],
  ['task', { prompt: 'explain --yolo', mode: 'readonly' }],
])('%s %j gives nothing', (tool, args) => {
  expect(detect(tool, args)).toEqual([]);
});

test.each([
  'MATCH (n) DETACH DELETE n',
  'match (n:User) set n.admin = true return n',
  'MATCH (a)--(b) DELETE b',
  'MATCH (n) /* a */ REMOVE n:Label',
  "MATCH (n {a: 'it\\'s'}) CREATE (m)",
  'MATCH (n) \\u0044ELETE n',
  'MERGE (n:Note {a: 1})',
  "CALL apoc.periodic.iterate('a', 'b', {})",
  "LOAD CSV FROM 'file:///a' AS row RETURN row",
  'WITH 1 AS a CREATE (n)',
  'DROP INDEX a',
  'SELECT 1; DROP TABLE users',
  'dElEtE/**/FROM users',
  'UPDATE "users" SET a = 1',
  'WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone',
  "SELECT '\\'; DELETE FROM a; --'",
  "SELECT 'a\\''; DELETE FROM a; -- '",
  'SELECT 1 /*! ; DROP TABLE a */',
  "SELECT * FROM a INTO OUTFILE '/tmp/a'",
  'SELECT * INTO b FROM a',
  'EXPLAIN ANALYZE INSERT INTO a VALUES (1)',
  'TRUNCATE a',
  'GRANT ALL ON a TO b',
  "COPY a TO PROGRAM 'ls'",
])('the query %s writes', (query) => {
  expect(detect('query', { query })).toEqual(['query-write']);
});

test.each([
  'MATCH (n:Note) WHERE n.text CONTAINS "DELETE me" RETURN n.created, n.set LIMIT 5',
  'MATCH (n) // then delete n\nRETURN n',
  'MATCH (n)-[:CREATE]->(m:Set) RETURN m.delete AS gone',
  'CALL db.labels()',
  'SELECT created_at, updated_at, deleted FROM settings OFFSET 5',
  "SELECT replace(a, 'b', 'c') FROM log WHERE note = 'it''s; DROP TABLE a'",
  'SELECT "update", truncate(a, 2) FROM a -- delete from a',
  'SELECT * FROM a FOR UPDATE',
  'WITH a AS (SELECT 1) SELECT * FROM a;',
  'SHOW CREATE TABLE a',
  'PRAGMA table_info(a)',
])('the query %s only reads', (query) => {
  expect(detect('query', { query })).toEqual([]);
});

test('a call names its tool in any style, and only file tools are known to stay local', () => {
  const reaches = (tool) => analyseCall({ tool, args: { path: 'a' } }).reachesNetwork;
  expect(['write_file', 'Write', 'mcp__filesystem__write_file'].filter(reaches)).toEqual([]);
  expect(['mcp__drive__write_file', 'send_mail'].every(reaches)).toBe(true);
});

test('a file tool that is given an address may fetch it, though not one that is told to write it down', () => {
  const reaches = (args) => analyseCall({ tool: 'write_file', args }).reachesNetwork;
  expect(reaches({ path: 'https://example.net/a' })).toBe(true);
  expect(reaches({ path: 'a.md', content: 'https://example.net/a' })).toBe(false);
});

test.each([
  ['task', { prompt: 'read https://example.net/a' }, false],
  ['send_message', { subagent_id: '1', text: 'a' }, false],
  ['send_message', { channel: 'general', text: 'a' }, true],
  ['view_image', { image_path: 'https://example.net/a.png' }, true],
])('whether %s %j may use the network: %s', (tool, args, expected) => {
  expect(analyseCall({ tool, args }).reachesNetwork).toBe(expected);
});
