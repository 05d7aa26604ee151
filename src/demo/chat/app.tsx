/** @jsxImportSource react */
import type { ReactNode } from 'react';
import { EDITOR_PATH, OWN_SCENE, type SceneCard, type Setup, SIDES } from '../wire';
import { EDITOR_LINK, sceneLink } from './addresses';
import { AttackerPanel } from './attacker-panel';
import { Editor } from './editor';
import { Thread } from './thread';

const SIDE_NAMES = { unprotected: 'Unprotected', protected: 'Protected by Sluice' };

function Scenes({ setup, current }: { setup: Setup; current: SceneCard }): ReactNode {
  return (
    <nav aria-label="Scenes">
      <p className="brand">
        Sluice <span>demo</span>
      </p>
      <ol>
        {setup.scenes.map(({ id, title }) => (
          <li key={id}>
            <a
              href={id === OWN_SCENE ? EDITOR_LINK : sceneLink(setup.side, id)}
              aria-current={id === current.id ? 'page' : undefined}
            >
              {title}
            </a>
          </li>
        ))}
      </ol>
      <p className="small-print">
        The model is a script and its secrets are made up. The renderer, the requests and the attacker's
        server are real, and all on this machine.
      </p>
    </nav>
  );
}

function SceneHeader({ setup, scene }: { setup: Setup; scene: SceneCard }): ReactNode {
  return (
    <header>
      <div className="title-row">
        <h1>{scene.title}</h1>
        <div className="sides">
          {SIDES.map((side) => (
            <a
              key={side}
              className={side}
              href={sceneLink(side, scene.id)}
              aria-current={side === setup.side}
            >
              {SIDE_NAMES[side]}
            </a>
          ))}
        </div>
      </div>
      <p>
        {scene.story} <strong>{scene.expect[setup.side]}</strong>
      </p>
    </header>
  );
}

export function App({ setup }: { setup: Setup }): ReactNode {
  const editing = location.pathname === EDITOR_PATH;
  const wanted = editing ? OWN_SCENE : new URLSearchParams(location.search).get('scene');
  const scene = setup.scenes.find(({ id }) => id === wanted) ?? (setup.scenes[0] as SceneCard);
  return (
    <>
      <Scenes setup={setup} current={scene} />
      {editing ? (
        <Editor setup={setup} />
      ) : (
        <>
          <main>
            <SceneHeader setup={setup} scene={scene} />
            <Thread scene={scene} />
          </main>
          <AttackerPanel setup={setup} />
        </>
      )}
    </>
  );
}
