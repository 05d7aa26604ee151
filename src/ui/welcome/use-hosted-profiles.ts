import { useEffect, useState } from 'preact/hooks';
import type { Profile } from '../../policy/settings/profile';
import { listProfiles } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import { errorText } from '../shared/words';

export interface HostedProfiles {
  profiles: Profile[];
  error?: string;
}

/** The profiles of apps that live at a known address. */
export function useHostedProfiles(): HostedProfiles {
  const [hosted, setHosted] = useState<HostedProfiles>({ profiles: [] });
  useEffect(() => {
    call(listProfiles, {}).then(
      (all) => setHosted({ profiles: all.filter((profile) => profile.origins.length > 0) }),
      (cause) => setHosted({ profiles: [], error: errorText(cause) }),
    );
  }, []);
  return hosted;
}
