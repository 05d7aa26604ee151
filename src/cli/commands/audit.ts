import { verify } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { visible } from '../../library/visible';
import { keyFingerprint, sealedText } from '../../policy/audit/audit-chain';
import { AuditFault, AuditVerifier, type VerifiedChain } from '../../policy/audit/audit-verifier';
import { messageOf } from '../../policy/explain-issues';
import { readLines } from '../check/lines';

interface Expectations {
  fingerprint?: string;
  includes?: string;
}

const ABOUT = `
Exit status: 0 intact, 1 not intact, 2 wrong usage or an unreadable file.

Whoever can write a file can also rebuild its chain, and sign it with a key of their own. To rule that
out, give the fingerprint that the options page shows, or a record's hash that you noted earlier.`;

export function auditCommand(): Command {
  const audit = new Command('audit').description('work with audit logs');
  audit
    .command('verify')
    .description('find an edited, removed or reordered record')
    .argument('<file>', "the extension's JSON Lines export, or the gate's audit file")
    .option('--fingerprint <hex>', 'require a signature by this key', hexOfLength(32))
    .option('--includes <hash>', 'require the chain to pass through this record', hexOfLength(64))
    .addHelpText('after', ABOUT)
    .action(async (file: string, expected: Expectations) => {
      try {
        console.log(describe(await verifyFile(file, expected), expected).join('\n'));
      } catch (error) {
        if (!(error instanceof AuditFault)) throw new Error(`cannot read ${file}: ${messageOf(error)}`);
        console.log(`FAILED: ${visible(error.message)}`);
        process.exitCode = 1;
      }
    });
  return audit;
}

function hexOfLength(length: number): (text: string) => string {
  return (text) => {
    const hex = bareHex(text);
    if (hex.length === length && /^[0-9a-f]+$/.test(hex)) return hex;
    throw new InvalidArgumentError(`Expected ${length} hexadecimal digits.`);
  };
}

function bareHex(text: string): string {
  return text.replace(/[\s:-]/g, '').toLowerCase();
}

async function verifyFile(file: string, expected: Expectations): Promise<VerifiedChain> {
  const verifier = new AuditVerifier();
  let included = expected.includes === undefined;
  for await (const lines of readLines(createReadStream(file))) {
    for (const line of lines) {
      // What is not text is not JSON either, and the verifier says where.
      verifier.push(String(line));
      included ||= verifier.head.hash === expected.includes;
    }
  }
  const chain = verifier.finish();
  const signer = signerOf(chain);
  if (chain.seal && !isSignatureValid(chain)) {
    throw new AuditFault('the signature is wrong: the file was rewritten after it was signed');
  }
  if (expected.fingerprint && expected.fingerprint !== bareHex(signer ?? '')) {
    throw new AuditFault(signer ? `the file was signed by another key, ${signer}` : 'the file is not signed');
  }
  // Anyone can write a header that names the record as the last one pruned.
  if (!included || chain.header.after.hash === expected.includes)
    throw new AuditFault('no record has that hash: the file was cut short, rewritten or pruned');
  return chain;
}

function signerOf({ header }: VerifiedChain): string | undefined {
  return header.key === undefined ? undefined : keyFingerprint(Buffer.from(header.key, 'base64'));
}

function isSignatureValid({ header, seal }: VerifiedChain): boolean {
  if (!seal || !header.key) return false;
  const key = Buffer.from(header.key, 'base64');
  try {
    return verify(
      'sha256',
      Buffer.from(sealedText(header, seal)),
      { key, format: 'der', type: 'spki', dsaEncoding: 'ieee-p1363' },
      Buffer.from(seal.signature, 'base64'),
    );
  } catch {
    return false;
  }
}

function describe(chain: VerifiedChain, expected: Expectations): string[] {
  const { header, head, seal } = chain;
  const count = head.seq - header.after.seq;
  const range = count > 0 ? ` (${header.after.seq + 1} to ${head.seq})` : '';
  const lines = [
    `OK: ${count} ${count === 1 ? 'record' : 'records'}${range}, none edited, removed or reordered`,
  ];
  if (header.after.seq > 0) lines.push(`Pruned:    records up to ${header.after.seq}, ${header.after.hash}`);
  lines.push(`Last hash: ${head.hash}`);
  if (!seal) return [...lines, 'Not signed: a rebuilt chain or a cut end shows only with --includes.'];
  lines.push(`Signed:    ${visible(seal.at)} by key ${signerOf(chain)}`);
  if (!expected.fingerprint) lines.push('Compare that key with the fingerprint on the options page.');
  return lines;
}
