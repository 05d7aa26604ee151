import * as v from 'valibot';
import { CHANNELS } from '../../engine/request';
import { originOf } from '../address';
import { MODES } from './mode';

const Texts = v.nullish(v.array(v.string()), []);

/** One question to `sluice check --jsonl` or to the gate. Unknown fields are ignored. */
export const CaseSchema = v.pipe(
  v.object({
    url: v.optional(v.string()),
    urls: v.optional(v.pipe(v.array(v.string()), v.minLength(1, 'Expected at least one URL'))),
    tool: v.optional(v.pipe(v.string(), v.minLength(1, 'Expected the name of a tool'))),
    args: v.optional(v.unknown()),
    workspace: v.optional(v.string()),
    channel: v.nullish(v.picklist(CHANNELS), 'image'),
    method: v.optional(v.string()),
    body: v.optional(v.string()),
    contentType: v.optional(v.string()),
    site: v.nullish(
      v.pipe(
        v.string(),
        v.check((site) => originOf(site) !== undefined, 'Expected an address such as https://chat.example'),
      ),
    ),
    mode: v.nullish(v.picklist(MODES)),
    conversation: v.nullish(v.object({ user: Texts, private: Texts, sources: Texts }), {}),
  }),
  v.check(
    (input) => [input.url, input.urls, input.tool].filter((field) => field !== undefined).length === 1,
    'a case needs exactly one of "url", "urls" and "tool"',
  ),
);
export type CaseInput = v.InferInput<typeof CaseSchema>;
export type Case = v.InferOutput<typeof CaseSchema>;
