import { outputOf } from '../../policy/conversation/conversation-event';
import { type Fields, plainText, string } from '../common/json';
import type { ThreadLog } from '../common/thread-log';

/** Their output is what a model wrote, or else the app's own text. A `run` only holds other steps. */
const WORDS = /^((assistant|system)_message|llm|run)$/;

/** The steps of one Chainlit thread. An app's author makes a step of whatever they like, under any name. */
export class Steps {
  /** Those whose output came word by word, as a model's reasoning does. */
  private readonly streamed = new Set<string>();

  constructor(readonly log: ThreadLog) {}

  readToken({ id, token, isSequence, isInput }: Fields): void {
    const voice = `${string(id)} ${isInput === true}`;
    if (!isInput) this.streamed.add(string(id));
    if (isSequence) this.log.modelSoFar(voice, string(token));
    else this.log.transcript.modelPiece(voice, string(token));
  }

  /** A step that starts to stream has its first words already. */
  readStart({ id, input, output }: Fields): void {
    this.readToken({ id, token: input, isInput: true });
    if (output) this.readToken({ id, token: output });
  }

  read({ id, type, name, input, output, end, isError }: Fields): void {
    const { log } = this;
    if (type === 'user_message') {
      log.steering(string(output));
    } else if (WORDS.test(string(type)) || (type !== 'tool' && this.streamed.has(string(id)))) {
      log.model(string(output));
    } else if (!string(type)) {
      log.transcript.notUnderstood();
    } else if (input) {
      log.call(string(id), string(name), input);
      if (end || output) log.result(string(id), output, isError === true);
    } else {
      // With its input hidden, there is no telling a finding from an echo.
      log.private(plainText(output), outputOf(string(name)));
    }
  }
}
