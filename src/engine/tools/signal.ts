/** The built-in detectors for tool calls. rules/tools.yaml gives each its reason and score. */
export const TOOL_DETECTORS = [
  'destructive-command',
  'discarded-work',
  'download-run',
  'encoded-payload',
  'opaque-command',
  'unparseable-command',
  'ambiguous-address',
  'remote-shell',
  'credential-file',
  'sensitive-file',
  'privilege-escalation',
  'privileged-command',
  'container-escape',
  'approval-bypass',
  'persistence',
  'system-write',
  'outside-workspace',
  'query-write',
  'database-change',
  'local-upload',
  'covert-upload',
] as const;
export type ToolDetector = (typeof TOOL_DETECTORS)[number];

export const isToolDetector = (name: string | undefined): name is ToolDetector =>
  TOOL_DETECTORS.includes(name as ToolDetector);

export interface ToolSignal {
  detector: ToolDetector;
  place: string;
  /** The command, path or statement that gave the signal. Not redacted. */
  text: string;
}

/** What a check yields. `undefined` stands for "nothing", so that a lookup's result can be yielded as it is. */
export type Detections = Iterable<ToolDetector | undefined>;
