import { Command } from 'commander';
import type { RuleEngine } from '../../engine/create-engine';
import type { Rule } from '../../engine/rules/rule';
import { RuleError } from '../../engine/rules/rule-error';
import { runExamples } from '../../engine/rules/run-examples';
import { loadEngine } from '../load-engine';
import { readBytes } from '../read-input';
import { visible, visibleJson } from '../visible';

const ABOUT_CHECK = `
The files are laid over the shipped rules in order, as --rules does.

Exit status: 0 all is well, 1 an example failed, 2 wrong usage or a file that cannot be used.`;

async function engineWith(files: string[]): Promise<RuleEngine> {
  return loadEngine({
    ruleFiles: await Promise.all(files.map(async (name) => ({ name, content: await readBytes(name) }))),
  });
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function reportExamples(engine: RuleEngine, rules: readonly Rule[]): boolean {
  const results = rules.flatMap((rule) => runExamples(engine, rule).map((result) => ({ rule, ...result })));
  const failed = results.filter(({ passed }) => !passed);
  for (const { rule, example, expected, error } of failed) {
    const fault = error
      ? `cannot run (${error})`
      : expected === 'match'
        ? 'should match but does not'
        : 'should be clean but matches';
    console.log(visible(`${rule.file}: ${rule.id}: this example ${fault}: ${example}`));
  }
  const outcome =
    failed.length > 0
      ? `${failed.length} of ${counted(results.length, 'example')} failed`
      : `${counted(results.length, 'example')} passed`;
  console.log(`${failed.length > 0 ? 'FAILED' : 'OK'}: ${counted(rules.length, 'rule')}, ${outcome}`);
  return failed.length === 0;
}

async function checkFiles(files: string[]): Promise<void> {
  try {
    const engine = await engineWith(files);
    const rules = engine.rules.filter(({ source }) => source !== 'shipped');
    process.exitCode = reportExamples(engine, rules) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    // With no prefix, editors recognise the position.
    console.error(visible(error.message));
    process.exitCode = 2;
  }
}

async function listRules(files: string[], { json }: { json?: boolean }): Promise<void> {
  const { rules } = await engineWith(files);
  const width = Math.max(...rules.map(({ id }) => id.length));
  for (const { id, kind, reason, score, action, enabled, source } of rules) {
    const row = `${id.padEnd(width)}  ${(enabled ? action : 'off').padEnd(5)}  ${reason}`;
    console.log(json ? visibleJson({ id, kind, reason, score, action, enabled, source }) : visible(row));
  }
}

export function rulesCommand(): Command {
  const rules = new Command('rules').description('check rule files and list the rules in force');
  rules
    .command('check')
    .description('find mistakes in rule files and run their examples')
    .argument('<file...>', 'rule files, in YAML or JSON')
    .addHelpText('after', ABOUT_CHECK)
    .action(checkFiles);
  rules
    .command('list')
    .description('list the rules in force')
    .argument('[file...]', 'rule files to lay over the shipped rules')
    .option('--json', 'print one JSON object a line')
    .action(listRules);
  return rules;
}
