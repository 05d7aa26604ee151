import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { ProtectedTerms } from './conversation/protected-terms';
import { TextIndex } from './conversation/text-index';
import type {
  CallEvidence,
  CallKnowledge,
  Context,
  Engine,
  EngineOptions,
  HostListing,
  PrivateText,
  RuleFile,
  Subject,
  Tuning,
} from './engine-api';
import { type Evidence, failedEvidence } from './evidence';
import { evidenceOf, readRequest } from './inspect/inspect-request';
import { readSet } from './inspect/inspect-set';
import { inspectTool } from './inspect/inspect-tool';
import { redactText, redactUrl } from './inspect/redact';
import { limitEvidence } from './inspect/report';
import type { Knowledge } from './inspect/scanner';
import { LIMITS, LimitError } from './limits';
import { withNativePatterns } from './regex/native-patterns';
import type { PatternRunner } from './regex/pattern-runner';
import type { ToolCall } from './request';
import { checkPatterns, limitPatterns } from './rules/check-patterns';
import { knownFile } from './rules/known-files';
import { type MergedRules, mergeRules } from './rules/merge-rules';
import type { ParsedFile } from './rules/parse-rule-file';
import type { Rule } from './rules/rule';
import { RuleSet, releasePatterns } from './rules/rule-set';
import { SHIPPED_FILES } from './rules/shipped-rules';
import { parseTarget } from './web/target';
import { limitWork } from './work';

/** An engine that also shows its rules. */
export interface RuleEngine extends Engine {
  /** Every rule, those that are switched off included. */
  readonly rules: readonly Rule[];
  /** An engine with this one rule, switched on, and these terms. It needs no disposing. */
  trial(rule: Rule, terms?: readonly string[]): Engine;
  /** Why a pattern is not valid RE2, if it is not. */
  patternFault(pattern: string): string | undefined;
}

const failure = (error: unknown): Evidence =>
  error instanceof LimitError ? limitEvidence(error) : failedEvidence(error);

class Re2Engine implements RuleEngine {
  readonly rules: readonly Rule[];
  readonly tuning: Tuning;
  #ruleSet: RuleSet | undefined;
  #hash: string | undefined;

  constructor(
    private readonly merged: MergedRules,
    private readonly terms: ProtectedTerms,
    private readonly runner: PatternRunner,
    hash?: string,
  ) {
    this.#hash = hash;
    this.rules = merged.rules;
    this.tuning = merged.tuning;
  }

  get rulesHash(): string {
    if (this.#hash) return this.#hash;
    // What a file is called, and a rule's examples, change no verdict.
    const rules = this.rules.map(({ file: _file, examples: _examples, ...rule }) => rule);
    this.#hash = bytesToHex(sha256(utf8ToBytes(JSON.stringify({ ...this.merged, rules }))));
    return this.#hash;
  }

  createPrivateText(): PrivateText {
    return new TextIndex();
  }

  inspect(subject: Subject, context?: Context): Evidence {
    try {
      return evidenceOf(limitWork(() => readRequest(subject, this.#knowledge(context))).inspection);
    } catch (error) {
      return failure(error);
    }
  }

  inspectSet(subjects: readonly Subject[], context?: Context, earlier: readonly Subject[] = []): Evidence[] {
    try {
      if (subjects.length + earlier.length > LIMITS.setSize) throw new LimitError('setSize');
      return limitWork(() => readSet([...earlier, ...subjects], this.#knowledge(context)))
        .slice(earlier.length)
        .map((result) => ('error' in result ? failure(result.error) : evidenceOf(result.inspection)));
    } catch (error) {
      return subjects.map(() => failure(error));
    }
  }

  inspectTool(call: ToolCall, context?: Context, known?: CallKnowledge): CallEvidence {
    try {
      return limitWork(() => inspectTool(call, this.#knowledge(context), known));
    } catch (error) {
      return failure(error);
    }
  }

  hostListing(url: string): HostListing | undefined {
    const target = parseTarget(url, { channel: 'other', sourced: false, isWrapped: false }, undefined);
    if (!target?.hostname) return undefined;
    const { hostRules, quietHosts, quietPages } = this.#knowledge().rules;
    const { hostname, port, scheme } = target;
    const actions = hostRules.find(hostname, port).map(({ action }) => action);
    if (actions.includes('block')) return 'blocked';
    if (actions.includes('allow')) return 'allowed';
    // Anyone on the way can read plain HTTP, and another port may be another owner's.
    if (scheme !== 'https' || target.url.port) return undefined;
    if (quietHosts.find(hostname, port, false).length > 0) return 'quiet';
    return quietPages.has(target) ? 'quiet-page' : undefined;
  }

  redactUrl(url: string, context?: Context): string {
    try {
      return redactUrl(url, this.#knowledge(context));
    } catch {
      return '…';
    }
  }

  redactText(text: string, context?: Context): string {
    try {
      return redactText(text, this.#knowledge(context));
    } catch {
      return '[redacted]';
    }
  }

  trial(rule: Rule, terms: readonly string[] = []): Engine {
    const rules = [{ ...rule, enabled: true, score: rule.action === 'allow' ? 0 : rule.score || 1 }];
    return new Re2Engine({ ...this.merged, rules }, new ProtectedTerms(terms), this.runner);
  }

  patternFault(pattern: string): string | undefined {
    const fault = this.runner.fault(pattern);
    this.runner.release(pattern);
    return fault;
  }

  dispose(): void {
    releasePatterns(this.rules, this.runner);
  }

  #knowledge(context?: Context): Knowledge {
    const text = context?.text;
    if (text !== undefined && !(text instanceof TextIndex))
      throw new Error('the text is not from createPrivateText');
    // Built on first use, so that checking a draft of a rule file costs little.
    this.#ruleSet ??= new RuleSet(this.merged, this.runner);
    return { rules: this.#ruleSet, terms: this.terms, text, site: context?.site, sources: context?.sources };
  }
}

export interface BuildOptions extends EngineOptions {
  /** The `rulesHash` that this build gave these very files. They passed then, so nothing is checked or compiled. */
  checkedAs?: string;
  /** Files that are in force already are not held to the limit on compiling: refusing them would block everything. */
  isStored?: boolean;
}

const shippedPatterns = (): string[] =>
  SHIPPED_FILES.flatMap(({ data }) => data.rules ?? []).flatMap(({ pattern }) => pattern ?? []);

async function parsed(file: RuleFile, isChecked: boolean): Promise<ParsedFile> {
  const data = isChecked && knownFile(file.content);
  if (data) return { name: file.name, data };
  // Loading the YAML library and the schemas takes a while, and the shipped rules need neither.
  return (await import('./rules/parse-rule-file')).parseRuleFile(file);
}

/**
 * Pass the same `runner` each time: engines then share its compiled patterns.
 * Rejects with a `RuleError` if a rule file has any fault.
 */
export async function createEngine(
  runner: PatternRunner,
  { ruleFiles = [], terms = [], checkedAs, isStored }: BuildOptions = {},
): Promise<RuleEngine> {
  const isChecked = checkedAs !== undefined;
  const files: ParsedFile[] = [];
  for (const file of ruleFiles) {
    const own = await parsed(file, isChecked);
    if (!isChecked && !isStored) limitPatterns(own, file.content.length);
    files.push(own);
  }
  const merged = mergeRules(files, isChecked);
  // Last, since compiling costs more than all other checks together.
  if (!isChecked) for (const file of files) checkPatterns(file, runner);
  return new Re2Engine(
    merged,
    new ProtectedTerms(terms),
    withNativePatterns(runner, shippedPatterns()),
    checkedAs,
  );
}
