// Runs in place of a `sluice run` that was killed before it could search the workspace.
import { json } from 'node:stream/consumers';
import { type Before, setAsideAll } from './set-aside';

setAsideAll((await json(process.stdin)) as Before);
