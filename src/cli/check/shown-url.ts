import type { Engine } from '../../engine/engine-api';
import { parseOrExplain } from '../../policy/explain-issues';
import { CaseSchema } from '../../policy/verdict/case';
import { contextOf } from '../../policy/verdict/context';
import type { Decision } from '../../policy/verdict/decision';
import { caseContext } from '../../policy/verdict/judge-case';
import type { Setting } from './setting-options';

/** Output ends up in build logs, so a URL with evidence in it is printed redacted unless that is turned off. */
export function urlShower(
  engine: Engine,
  setting: Setting,
  reveal = false,
): (url: string, decision: Decision) => string {
  const context = privateTextOf(engine, setting);
  return (url, { findings, error }) => {
    if (reveal || (findings.length === 0 && error === undefined)) return url;
    return URL.canParse(url) ? engine.redactUrl(url, context) : engine.redactText(url, context);
  };
}

/** A command may hold a secret that it sends nowhere, so it is redacted whether or not there is evidence. */
export function shownCommand(engine: Engine, setting: Setting, command: string, reveal = false): string {
  return reveal ? command : engine.redactText(command, privateTextOf(engine, setting));
}

function privateTextOf(engine: Engine, setting: Setting): ReturnType<typeof contextOf> {
  return contextOf(caseContext(engine, parseOrExplain(CaseSchema, { ...setting, url: '' })));
}
