import { readFileSync } from 'node:fs';

/** The `host:port` of every request to the resolver in a Chromium network log, which may still be growing. */
export function lookupsInNetLog(path: string): string[] {
  const [head = '', ...events] = readFileSync(path, 'utf8').split('\n');
  const type = JSON.parse(`${head.replace(/,\s*$/, '')}}`).constants.logEventTypes
    .HOST_RESOLVER_MANAGER_REQUEST;
  return events
    .filter((line) => line.includes(`"type":${type}}`))
    .flatMap((line) => /"host":"(?:\w+:\/\/)?([^"]+)"/.exec(line)?.[1] ?? []);
}

/** For Firefox's privileged context: from now on, collect every name that is looked up in `sluiceLookups`. */
export const RECORD_FIREFOX_LOOKUPS = `(() => {
  window.sluiceLookups = [];
  Services.obs.addObserver((_subject, _topic, name) => window.sluiceLookups.push(name), 'dns-resolution-request');
})()`;
