import { Command } from 'commander';
import type { RuleEngine } from '../../engine/create-engine';
import { importGitleaks } from '../../engine/rules/gitleaks';
import type { Rule } from '../../engine/rules/rule';
import { RuleError } from '../../engine/rules/rule-error';
import { runExamples } from '../../engine/rules/run-examples';
import { loadEngine } from '../../library/load-engine';
import { visible, visibleJson } from '../../library/visible';
import { addEntries } from '../../policy/settings/rule-edits';
import { readRuleFiles } from '../check/rule-files';
import { readBytes } from '../read-input';

const ABOUT_CHECK = `
The files are laid over the shipped rules in order, as --rules does.

Exit status: 0 all is well, 1 an example failed, 2 wrong usage or a file that cannot be used.`;

const ABOUT_IMPORT = `
The rules go to standard output, and what could not be carried over to standard error.

  sluice rules import .gitleaks.toml > gitleaks.yaml

Exit status: 0 rules were written, 1 none could be carried over, 2 wrong usage or a file that cannot be used.`;

async function engineWith(files: string[]): Promise<RuleEngine> {
  return loadEngine({ ruleFiles: await readRuleFiles(files) });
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

async function checkFiles(files: string[]): Promise<boolean> {
  const engine = await engineWith(files);
  const rules = engine.rules.filter(({ source }) => source !== 'shipped');
  return reportExamples(engine, rules);
}

async function importFile(name: string): Promise<boolean> {
  const [engine, content] = await Promise.all([loadEngine(), readBytes(name)]);
  const { rules, omissions } = importGitleaks({ name, content }, (pattern) => engine.patternFault(pattern));
  if (rules.length > 0) {
    const yaml = addEntries(rules)('');
    // The result must load: its size and its number of rules have limits too.
    await loadEngine({ ruleFiles: [{ name: `the rules made from ${name}`, content: yaml }] });
    process.stdout.write(yaml);
  }
  for (const { subject, cause } of omissions) console.error(visible(`${name}: ${subject}: ${cause}`));
  console.error(`Imported ${counted(rules.length, 'rule')}.`);
  return rules.length > 0;
}

async function exitWith(outcome: Promise<boolean>): Promise<void> {
  try {
    process.exitCode = (await outcome) ? 0 : 1;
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
  const rules = new Command('rules').description('check and import rule files, and list the rules in force');
  rules
    .command('check')
    .description('find mistakes in rule files and run their examples')
    .argument('<file...>', 'rule files, in YAML or JSON')
    .addHelpText('after', ABOUT_CHECK)
    .action((files: string[]) => exitWith(checkFiles(files)));
  rules
    .command('import')
    .description('turn a gitleaks configuration into a rule file')
    .argument('<file>', 'a gitleaks configuration, in TOML')
    .addHelpText('after', ABOUT_IMPORT)
    .action((file: string) => exitWith(importFile(file)));
  rules
    .command('list')
    .description('list the rules in force')
    .argument('[file...]', 'rule files to lay over the shipped rules')
    .option('--json', 'print one JSON object a line')
    .action(listRules);
  return rules;
}
