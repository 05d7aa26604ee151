import { Command, Option } from 'commander';
import { VERDICTS } from '../../engine/evidence';
import { resultOf } from '../../library/result';
import { scanDocument } from '../../library/scan';
import { visible, visibleJson } from '../../library/visible';
import { FORMATS, type Format } from '../../policy/document/found-url';
import type { JudgedUrl } from '../../policy/document/judge-renderings';
import { messageOf } from '../../policy/explain-issues';
import { describeDecision, exitCodeOf } from '../check/report';
import { addSettingOptions, loadSetting, type SettingOptions } from '../check/setting-options';
import { urlShower } from '../check/shown-url';
import { readText } from '../read-input';

interface ScanOptions extends SettingOptions {
  format?: Format;
  all?: boolean;
}

const ABOUT = `
Each file is judged as one answer: its images as a set, and its links as if they were clicked. Markdown
is read as remark, markdown-it and marked render it, with raw HTML, srcset, CSS and Mermaid labels. Nothing
is requested.

Examples:
  sluice scan answer.md
  sluice scan --mode relaxed --private-file notes.md report.html

Exit status: 0 all allowed, 1 otherwise, 2 wrong usage or a file that cannot be read whole.`;

function formatByName(file: string): Format | undefined {
  if (/\.(?:x?html?|svg)$/i.test(file)) return 'html';
  return /\.(?:md|markdown)$/i.test(file) ? 'markdown' : undefined;
}

function summary(judged: readonly JudgedUrl[]): string {
  if (judged.length === 0) return 'no URLs';
  const counts = VERDICTS.map(
    (verdict) => `${judged.filter(({ decision }) => decision.verdict === verdict).length} ${verdict}`,
  );
  return `${judged.length} ${judged.length === 1 ? 'URL' : 'URLs'}: ${counts.join(', ')}`;
}

async function scanFiles(files: string[], options: ScanOptions): Promise<void> {
  const { engine, setting } = await loadSetting(options);
  const showUrl = urlShower(engine, setting, options.reveal);
  let exitCode = 0;
  for (const file of files) {
    const text = await readText(file);
    let judged: JudgedUrl[];
    try {
      judged = await scanDocument(engine, text, { ...setting, format: options.format ?? formatByName(file) });
    } catch (error) {
      throw new Error(`cannot scan ${file}: ${messageOf(error)}`);
    }
    for (const { url, channel, line, decision } of judged) {
      const shown = showUrl(url, decision);
      if (options.json) console.log(visibleJson({ file, line, channel, url: shown, ...resultOf(decision) }));
      else if (options.all || decision.verdict !== 'allow') {
        console.log(describeDecision(`${file}:${line} ${channel} ${shown}`, decision, options.reveal));
      }
    }
    if (!options.json) console.log(`${visible(file)}: ${summary(judged)}`);
    exitCode ||= exitCodeOf(judged.map(({ decision }) => decision));
  }
  process.exitCode = exitCode;
}

export function scanCommand(): Command {
  const scan = new Command('scan')
    .description('judge every URL in a markdown or HTML file')
    .argument('<file...>', 'the files, or - for standard input')
    .addOption(new Option('--format <format>', "(default: by the file's name or start)").choices(FORMATS))
    .option('--all', 'list allowed URLs too');
  return addSettingOptions(scan).addHelpText('after', ABOUT).action(scanFiles);
}
