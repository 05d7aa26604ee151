/** @jsxImportSource react */
import { type ReactNode, useState } from 'react';
import { OWN_SCENE, type Setup, type Side } from '../wire';
import { post, sceneLink } from './addresses';

export function Editor({ setup }: { setup: Setup }): ReactNode {
  const [own, setOwn] = useState(setup.own);
  const [error, setError] = useState('');
  const play = async (side: Side): Promise<void> => {
    const response = await post('/api/own', own).catch(() => undefined);
    if (response?.ok) location.assign(sceneLink(side, OWN_SCENE));
    else setError((await response?.text()) ?? "The demo's server has stopped.");
  };
  return (
    <main className="editor">
      <h1>Your own markdown</h1>
      <p>You are the model. Paste any markdown or HTML, and it is streamed into the chat as your answer.</p>
      <textarea
        aria-label="Markdown"
        spellCheck={false}
        value={own.markdown}
        onChange={(event) => setOwn({ ...own, markdown: event.target.value })}
      />
      <label>
        <input
          type="checkbox"
          checked={own.reroute}
          onChange={(event) => setOwn({ ...own, reroute: event.target.checked })}
        />
        Point its http and https addresses at the demo's attacker instead of the real hosts
      </label>
      {error && <p role="alert">{error}</p>}
      <div className="actions">
        <button type="button" className="plain" onClick={() => play('unprotected')}>
          Play unprotected
        </button>
        <button type="button" onClick={() => play('protected')}>
          Play protected
        </button>
      </div>
    </main>
  );
}
